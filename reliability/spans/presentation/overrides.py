"""Where the sentences, advice and reports of spans differ from those of a label for a whole item."""

from collections.abc import Iterator
from inspect import unwrap

import pandas as pd

from reliability.analysis.results import Analysis
from reliability.analysis.verdicts import displayed
from reliability.notices.wording import counted, span_of
from reliability.presentation import advice, cards, remarks, report, sections
from reliability.presentation.advice import between_runs, plans, within_runs
from reliability.presentation.blocks import Block, Text
from reliability.presentation.formats import with_interval
from reliability.presentation.methods_text import reported
from reliability.presentation.tables import printed
from reliability.spans.analysis import tables
from reliability.spans.analysis.results import span_runs
from reliability.spans.analysis.scored import unit_name
from reliability.spans.presentation import causes, words
from reliability.spans.presentation.sections import BUILDERS
from reliability.spans.stats.matching import F1s
from reliability.stats.kinds.dispatch import instead_of
from reliability.study.question import Question

# These take each item to have one label from each rater.
_NOT_OF_SPANS = {plans.another_round, within_runs.prevalence, between_runs.subjective_task}


def _f1s(analysis: Analysis) -> list[F1s]:
    return [run.f1s for run in span_runs(analysis.runs) if run.f1s.exact.value is not None]


@instead_of(remarks.beside_alpha)
def _beside_alpha(analysis: Analysis) -> str:
    """Alpha alone would hide raters who find the same things and cut them differently."""
    if not (found := _f1s(analysis)):
        return ""
    return (
        f" Agreement is counted over {unit_name(analysis.question)}. Whole spans match at an F1 of "
        f"{span_of(each.exact.value for each in found)} if both ends must be the same, and "
        f"{span_of(each.overlap.value for each in found)} if an overlap will do."
    )


@instead_of(remarks.limit_of_use)
def _limit_of_use(analysis: Analysis) -> str:
    cut_off = analysis.settings.thresholds.alpha.high
    if not any(displayed(each.exact.number) < cut_off for each in _f1s(analysis)):
        return ""
    return (
        f"It holds for the labels of {unit_name(analysis.question)}, and not for a use that needs each "
        "span’s exact ends."
    )


@instead_of(remarks.on_variability)
def _on_variability(analysis: Analysis) -> str:
    units = unit_name(analysis.question)
    return (
        f"It is the SD of “this label or not”, over the {units} to which someone gave the label. Unmarked "
        f"{units} are left out, so that they cannot make it look low."
    )


@instead_of(remarks.on_cards)
def _on_cards(analysis: Analysis) -> dict[str, tuple[str, ...]]:
    found, units = _f1s(analysis), unit_name(analysis.question)
    f1s = {"Exact": [each.exact for each in found], "Overlap": [each.overlap for each in found]}
    return {
        "agreement": tuple(
            f"{name} F1 {with_interval(own[0]) if len(own) == 1 else span_of(each.value for each in own)}"
            for name, own in f1s.items()
            if own
        ),
        "variability": (f"Over marked {units} only",),
        "stability": (f"Unmarked {units} count for half at most",),
    }


@instead_of(remarks.in_the_methods)
def _in_the_methods(analysis: Analysis) -> list[str]:
    runs, units = span_runs(analysis.runs), unit_name(analysis.question)
    return [
        "The items were documents, in which the raters marked "
        f"{counted(sum(run.n_spans for run in runs), 'span')}.",
        f"Alpha was computed over {units}, each taking the set of labels of the spans that touch it.",
        f"Averaged over pairs of raters, the F1 of spans was {reported([run.f1s.exact for run in runs])} for "
        f"exact matches and {reported([run.f1s.overlap for run in runs])} for overlaps with the same label.",
    ]


@instead_of(cards.aggregate_text)
def _aggregate_text(question: Question) -> str:
    return f"a majority per {unit_name(question).removesuffix('s')} and label, with half a vote for a tie"


@instead_of(advice.rules)
def _rules(analysis: Analysis) -> list[advice.Rule]:
    return [
        causes.findings if rule is within_runs.weak_categories else rule
        for rule in unwrap(advice.rules)(analysis)
        if rule not in _NOT_OF_SPANS
    ]


@instead_of(report.builders)
def _builders(_: Analysis) -> report.Builders:
    return sections.BUILDERS | BUILDERS


@instead_of(sections.behind_stability)
def _behind_stability(analysis: Analysis) -> Iterator[Block]:
    yield Text(words.stability_basis(analysis), "note")
    yield printed(words.ACROSS_RUNS, tables.run_pairs(analysis), most=sections.MOST_PAIRS)


@instead_of(sections.table_of_raters)
def _raters(analysis: Analysis, _: object) -> pd.DataFrame:
    return tables.raters(analysis)
