"""The study and question in the page's address, so that Refresh, Back and bookmarks work."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from reliability.dashboard import entrance, visitors
from reliability.dashboard.bundle import demos
from reliability.dashboard.workspace import Workspace

_KEYS = ("study", "demo", "question")
# What a link to a study carries, so that it is followed even on the page that is showing.
LINK = "open"
_HELD_IN_MEMORY = (
    "That study is not here. This server holds a study only until its tab is closed or refreshed, or the "
    "server stops."
)


def follow(space: Workspace, page: str) -> None:
    """Only when the visitor went somewhere. An input on a page may carry an address that is out of date."""
    earlier, context = st.session_state["address"], get_script_run_ctx()
    linked = st.query_params.get(LINK)
    if earlier == page and not linked and not (context and context.is_history_navigation):
        return
    study, demo, question = (st.query_params.get(key) for key in _KEYS)
    study = linked or study
    start_files = visitors.start_files() if earlier is None and not entrance.is_guest() else {}
    st.session_state["address"] = page
    if earlier != page:
        space.refusals, space.remarks, space.current.journal.news = [], [], []
        space.current.journal.refusal = ""
    if study:
        space.open(study)
        if space.current.id != study and not space.shelf.folder and earlier is None:
            space.refusals = []
            space.open_files(start_files)
            space.remarks = [] if entrance.is_guest() else [_HELD_IN_MEMORY]
    elif demo and demo in demos():
        tried = next((each for each in reversed(space.datasets) if each.recipe.demo == demo), None)
        space.open(tried.id) if tried else space.open_demo(demo)
    else:
        space.open_files(start_files)
    if (study or demo or question) and not linked:
        space.current.focus["question"] = question or ""


def write(space: Workspace) -> None:
    dataset = space.current
    if dataset.journal.is_trial:
        wanted = {"demo": dataset.recipe.demo}
    else:
        wanted = {"study": dataset.id} if dataset.journal.history else {}
    if wanted and dataset.focus.get("question"):
        wanted["question"] = dataset.focus["question"]
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
