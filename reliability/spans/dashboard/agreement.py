"""The Agreement page of a span question: the kinds of disagreement, and the labels that suffer from them."""

import streamlit as st

from reliability.analysis.results import Analysis
from reliability.dashboard import controls, display, shell
from reliability.dashboard.text import say
from reliability.presentation.glossary import explained
from reliability.spans.analysis import tables
from reliability.spans.analysis.scored import unit_name
from reliability.spans.analysis.split import split
from reliability.spans.presentation import charts, words
from reliability.spans.presentation.sections import of_few_runs


def disagreement(analysis: Analysis) -> None:
    say(words.disagreement(analysis))
    if not split(analysis).causes:
        return
    display.chart(charts.kinds_of_disagreement(analysis), "kinds of disagreement")
    display.table(tables.disagreement(analysis), "disagreement by label")
    say(words.HOW_SPLIT, "note")
    shell.link("items", "See the disputed documents and phrases")


def by_label(analysis: Analysis) -> None:
    table = tables.labels(analysis).sort_values("exact_f1", kind="stable").reset_index(drop=True)
    display.table(of_few_runs(analysis, table), "labels")
    say(f"Lowest exact F1 first. {explained('exact_f1', 'overlap_f1')}", "note")


def by_run(analysis: Analysis) -> None:
    with st.container():
        controls.reading_option("unit", guess=unit_name(analysis.question), width=260)
    display.chart(charts.three_measures(analysis), "alpha and F1")
    display.table(tables.runs(analysis), "runs")
    say(
        f"{explained('exact_f1', 'overlap_f1')} Percent agreement and the kappas are not given, as they "
        "would "
        "mostly count the text that nobody marked.",
        "note",
    )
