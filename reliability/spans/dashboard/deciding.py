"""Settling one document: which of the disputed spans stand."""

from collections.abc import Callable

import streamlit as st

from reliability.analysis.results import Analysis
from reliability.dashboard import display
from reliability.dashboard.text import literal, say
from reliability.spans.analysis.documents import text_of
from reliability.spans.analysis.final import vote
from reliability.spans.analysis.results import SpanRun
from reliability.spans.dashboard.document import lanes_of, show_lanes
from reliability.spans.export import final_spans
from reliability.spans.presentation import words
from reliability.spans.study.decided import as_label


def choose_spans(run: SpanRun, document: int, key: str, *, can_edit: bool) -> str:
    """The decision as it is ticked. It starts from the vote, and spans that every rater marked stand."""
    analysis, found, text = (
        Analysis(run.study, run.settings),
        vote(run, document),
        text_of(run.question, document),
    )
    chosen = [span for span, backers in found.backers.items() if backers == found.raters]
    left, right = st.columns([5, 2])
    with right, st.container(gap="xxsmall"):
        say("Tick the disputed spans that stand", "note")
        for span in sorted({*found.backers, *found.spans} - set(chosen)):
            label = literal(words.candidate(span, text, found))
            if st.checkbox(
                label, span in found.spans, key=f"{key}-{as_label([span])}", disabled=not can_edit
            ):
                chosen.append(span)
    with left:
        show_lanes(analysis, document, lanes_of(analysis, document, run.index), {"Your decision": chosen})
    return as_label(chosen)


def decide_button(label: str, key: str, decide: Callable[[str], None]) -> None:
    st.button("Decide", key=f"as-{key}", shortcut="D", type="primary", on_click=decide, args=(label,))


def final_span_files(analysis: Analysis) -> None:
    say(words.FINAL_SPANS)
    display.download(
        "Final spans as JSON Lines", "final spans.jsonl", lambda: final_spans.to_json_lines(analysis)
    )
    say("A line for each document, with its text and every final span.", "note")
    display.download("Final spans as CoNLL", "final spans.conll", lambda: final_spans.to_conll(analysis).text)
    say(
        "A token a line, with a BIO tag. Of two spans that overlap only the longer fits, and a span "
        "that ends inside a token takes all of it.",
        "note",
    )
