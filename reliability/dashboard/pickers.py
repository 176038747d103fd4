"""Choosing a question, a run, or two runs. The choice is the same on every page."""

import streamlit as st

from reliability.analysis.pair_results import PairResults
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import RunResults
from reliability.dashboard import controls
from reliability.dashboard.data.proposal import open_question
from reliability.dashboard.workspace import current
from reliability.notices.wording import shorten

ALL_QUESTIONS = "All questions"
# The pages that have something to say about all questions at once.
_WITH_ALL = ("Data", "Scorecard", "Report")


def question_picker(analysis: Analysis | None, page: str) -> None:
    """The Data page also lists the questions that could not be scored, so that they can be mended."""
    dataset = current()
    known = (
        list(dataset.outcome.questions) if page == "Data" else analysis.study.questions if analysis else []
    )
    if len(known) < 2 or open_question(dataset):
        return
    options = [*[""] * (page in _WITH_ALL), *known]
    is_fixed = page == "Report"
    controls.bound(
        st.selectbox,
        "Question",
        dataset.question if dataset.question in known and not is_fixed else options[0],
        controls.remember("question"),
        name="question picker",
        options=options,
        format_func=lambda name: shorten(name, 80) or ALL_QUESTIONS,
        disabled=is_fixed,
        label_visibility="collapsed",
        width=300,
    )


def picked(analysis: Analysis) -> Analysis:
    """The picked question's results; the main one's while none is."""
    name = current().question
    return analysis.of(name) if name and name in analysis.study.by_name else analysis


def one_run(analysis: Analysis, *, last: bool = False) -> RunResults:
    """With `last`, a choice of its own that starts at the last run."""
    names = analysis.study.run_names
    kept, default = ("latest run", names[-1]) if last else ("run", None)
    return analysis.runs[
        names.index(controls.pick("Run", names, kept, default, width=340)) if names[1:] else 0
    ]


def two_runs(analysis: Analysis) -> PairResults:
    """In the order chosen, so that "before" and "after" are the user's."""
    names = analysis.study.run_names
    with st.container(horizontal=True):
        first = controls.pick("First run", names, "first run", width=260)
        second = controls.pick(
            "Second run", [name for name in names if name != first], "second run", width=260
        )
    runs = (analysis.runs[names.index(name)] for name in (first, second))
    return analysis.pair_of(*runs)
