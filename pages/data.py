"""Were my files read correctly?"""

from functools import partial

import streamlit as st

from reliability.analysis.notices import reading_notices
from reliability.dashboard import controls, navigation, shell
from reliability.dashboard.data import loading, screen, status
from reliability.dashboard.data.labels import labels_tab
from reliability.dashboard.data.proposal import open_question, results_of
from reliability.dashboard.data.rows import command_tab, rows_tab
from reliability.dashboard.data.runs import runs_tab
from reliability.dashboard.data.tables import files_tab
from reliability.dashboard.studies.whereabouts import where_data_is_kept
from reliability.dashboard.text import say
from reliability.dashboard.workspace import current

dataset = current()
analysis = results_of(dataset)
notices = reading_notices(analysis) if analysis else []


def more_options() -> None:
    views = {"Files": files_tab}
    if not open_question(dataset):
        views |= {"Labels": labels_tab, "Runs": runs_tab, "Rows used": rows_tab, "Command line": command_tab}
    controls.tabs("data", {title: partial(view, dataset) for title, view in views.items()})


say("Data" if dataset.files else "Can you trust your labels?", "title")
with st.container():
    if dataset.files:
        screen.summary(dataset)
        status.warnings(dataset, notices)
        screen.reading(dataset)
        status.saved_choices(dataset)
        st.html('<hr class="rel-rule">')
    else:
        say(
            "Upload the ratings of one or more runs of an annotation task, and see whether raters agree, "
            "whether a rerun gives the same labels, and what to fix.",
            "answer",
        )

upload, actions = st.columns([3, 2], vertical_alignment="bottom", gap="medium")
with upload:
    loading.upload_box()
with actions, st.container(horizontal=True, gap="xsmall"):
    loading.paste_box()
    loading.new_study_button()

if dataset.files:
    loading.file_list()
    controls.on_request("More options", more_options)
    status.all_notes(dataset, notices)
else:
    say(
        "A sheet with a row per rating or per item works as it is, and so do exports of MTurk, Appen, "
        "Toloka, Label Studio, Prodigy, Argilla, doccano, brat, Qualtrics, Google Forms and Microsoft Forms.",
        "note",
    )
if not dataset.journal.is_trial:
    with st.container(horizontal=True, vertical_alignment="center"):
        where_data_is_kept()
        if dataset.files and not navigation.is_listed("studies"):
            shell.link("studies", "Rename or delete this study")
if not dataset.files:
    loading.recent_studies()
if not dataset.files or dataset.is_demo:
    loading.demo_buttons()
