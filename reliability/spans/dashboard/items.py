"""The Items page of a span question: the disputed documents, and the phrases at fault."""

from functools import partial

import streamlit as st

from reliability.analysis.results import Analysis
from reliability.analysis.tables import runs as run_tables
from reliability.dashboard import controls, display, shell
from reliability.dashboard.text import say
from reliability.dashboard.workspace import current
from reliability.notices.wording import counted, shorten
from reliability.presentation import answers
from reliability.presentation.glossary import explained
from reliability.spans.analysis import documents, tables
from reliability.spans.dashboard.document import document_view
from reliability.spans.presentation import words

DOCUMENTS_LISTED = 200


def items_page(analysis: Analysis) -> None:
    say(words.disputed_documents(analysis), "answer")
    views = {
        "Disputed documents": _documents,
        "Inconsistent phrases": _phrases,
        "Spread": _spread,
    }
    controls.tabs("items", {title: partial(view, analysis) for title, view in views.items()})


def _documents(analysis: Analysis) -> None:
    question, focus = analysis.question, current().focus
    labels = question.scale.labels
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = controls.entry(
            st.text_input, "Search", "search", "", placeholder="A name or some words", width=260
        )
        label = controls.pick(
            "Disputed on the label",
            ["", *labels],
            "document label",
            format_func=lambda each: shorten(each) or "Any",
            width=200,
        )
        ties = controls.entry(st.checkbox, "Only ties", "only ties", False)
    found = documents.find_documents(analysis, search, labels.index(label) if label else None, only_ties=ties)
    if not len(found):
        say("No document matches.")
        return
    listed = found[:DOCUMENTS_LISTED]
    rank = {document: nth for nth, document in enumerate(listed.tolist(), start=1)}
    name = f"document of {question.name} {search} {label} {ties}"
    chosen = controls.pick(
        "Document, most disputed first",
        list(rank),
        name,
        format_func=lambda document: f"{rank.get(document)}. {shorten(question.items[document], 90)}",
    )
    document_view(analysis, chosen)
    shell.link("decide", "Settle the disputed documents on the Decide page")
    say(f"The {counted(len(listed), 'most disputed document')} of {len(found):,}", "heading")
    table = tables.documents(analysis, listed)
    shown = table.assign(item=table["item"].map(shorten)).drop(
        columns=["text", *["run"] * (not analysis.pairs)]
    )
    display.table(
        shown.reset_index(drop=True),
        "documents",
        on_click=lambda row: focus.update({name: int(table.index[row])}),
        whole=lambda: tables.documents(analysis),
    )
    say("Click a row to open its document above. A single document’s numbers have no interval.", "note")


def _phrases(analysis: Analysis) -> None:
    found, focus = documents.inconsistent_phrases(analysis), current().focus
    if not found:
        say("No phrase is marked inconsistently within a run.")
        return
    say(
        "A phrase near the top deserves a line of its own in the guidelines. Click one to see a case.", "note"
    )
    display.table(
        tables.phrases(analysis), "inconsistent phrases", on_click=lambda row: focus.update(phrase=row)
    )
    say(explained("marked_as"), "note")
    nth = controls.pick(
        "A case of", range(len(found)), "phrase", format_func=lambda row: shorten(found[row].text), width=460
    )
    document_view(analysis, found[nth].example)


def _spread(analysis: Analysis) -> None:
    say(answers.contested(analysis))
    display.table(
        run_tables.runs(analysis), "variability", "run variability_mean variability_sd variability ties"
    )
