"""Where the pages show spans unlike a label for a whole item."""

from functools import partial

from reliability.analysis.results import Analysis
from reliability.dashboard import controls, deciding, display, parts
from reliability.dashboard.parts import Tabs, View
from reliability.dashboard.text import say
from reliability.notices.wording import counted
from reliability.presentation.charts.raters import weakest_raters
from reliability.spans.analysis import tables
from reliability.spans.analysis.results import SpanRun
from reliability.spans.analysis.scored import unit_name
from reliability.spans.dashboard import agreement
from reliability.spans.dashboard.deciding import choose_spans, decide_button, final_span_files
from reliability.spans.dashboard.items import items_page
from reliability.spans.presentation import words
from reliability.spans.study.decided import spans_of_label
from reliability.stats.kinds.dispatch import instead_of


@instead_of(parts.label_options)
def _label_options(analysis: Analysis, _: View) -> None:
    controls.reading_option("unit", guess=unit_name(analysis.question))
    controls.reading_option("skip_misfits")


@instead_of(parts.agreement_tabs)
def _agreement_tabs(analysis: Analysis, usual: Tabs) -> Tabs:
    return {
        "Kinds of disagreement": partial(agreement.disagreement, analysis),
        "By label": partial(agreement.by_label, analysis),
        "By run": partial(agreement.by_run, analysis),
        **{title: view for title, view in usual.items() if title in ("What if", "By slice")},
    }


@instead_of(parts.items_page)
def _items_page(analysis: Analysis, _: View) -> None:
    items_page(analysis)


@instead_of(parts.raters)
def _raters(run: SpanRun, _: View) -> None:
    analysis = Analysis(run.study, run.settings)
    display.chart(weakest_raters(run), "raters")
    display.table(tables.raters(analysis, [run]).drop(columns="run"), "raters")
    say("Pairs of raters", "heading")
    display.table(tables.rater_pairs(analysis, [run]).drop(columns="run"), "pairs of raters")


@instead_of(parts.stability)
def _stability(analysis: Analysis, _: View) -> None:
    say(words.stability_basis(analysis))
    say(words.ACROSS_RUNS, "heading")
    display.table(tables.run_pairs(analysis), "spans between runs")


@instead_of(parts.decide_tabs)
def _decide_tabs(analysis: Analysis, usual: Tabs) -> Tabs:
    def in_a_spreadsheet() -> None:
        usual["In a spreadsheet"]()
        say('Write a document’s spans as [[0, 3, "PER"], [14, 18, "LOC"]], or [] for none.', "note")

    kept = {title: view for title, view in usual.items() if title != "Other formats"}
    return kept | {"In a spreadsheet": in_a_spreadsheet, "Final spans": partial(final_span_files, analysis)}


@instead_of(deciding.shown_choices)
def _choices(run: SpanRun, document: int, key: str, can_edit: bool) -> deciding.Choices:
    return partial(decide_button, choose_spans(run, document, key, can_edit=can_edit))


@instead_of(deciding.outcome)
def _outcome(_: SpanRun, label: str) -> str:
    """A decision may date from before the question was read as spans."""
    return (
        f"has {counted(len(spans_of_label(label)), 'span')}"
        if label.startswith("[")
        else "has no spans given"
    )
