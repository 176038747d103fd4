"""What the JSON result, the terminal and the tables for a paper add for spans."""

from typing import TYPE_CHECKING

from reliability.analysis.results import Analysis
from reliability.export import additions
from reliability.export.json_result import Json, f1s_of
from reliability.presentation.formats import whole, with_interval
from reliability.spans.analysis.results import SpanPair, SpanRun, span_runs
from reliability.spans.analysis.scored import unit_name
from reliability.spans.presentation import words
from reliability.stats.kinds.dispatch import instead_of

if TYPE_CHECKING:
    import pandas as pd


@instead_of(additions.to_a_run)
def _run(run: SpanRun) -> Json:
    def outcomes(row: list[float]) -> Json:
        return {
            "disagreement": dict(zip(("same", "boundary", "label", "missed"), map(int, row), strict=True))
        }

    labels = zip(
        run.question.scale.labels, run.label_counts, run.label_f1s, run.outcomes.tolist(), strict=True
    )
    raters = zip(run.question.raters, run.rater_f1s, strict=True)
    spans = {
        "unit": unit_name(run.question),
        "count": run.n_spans,
        **f1s_of(run.f1s),
        **outcomes(run.outcomes.sum(axis=0).tolist()),
        "categories": [
            {"label": label, "count": int(n)} | f1s_of(f1s) | outcomes(row) for label, n, f1s, row in labels
        ],
        "raters": [{"rater": name} | f1s_of(f1s) for name, f1s in raters if f1s.exact.value is not None],
    }
    return {"spans": spans}


@instead_of(additions.to_a_pair)
def _pair(pair: SpanPair) -> Json:
    return {"spans": f1s_of(pair.f1s)}


@instead_of(additions.to_the_terminal)
def _terminal(analysis: Analysis) -> list[additions.Printed]:
    rows = [
        (each.label, run.name, whole(count), *map(with_interval, (each.alpha, f1s.exact, f1s.overlap)))
        for run in span_runs(analysis.runs)
        for each, count, f1s in zip(run.categories, run.label_counts, run.label_f1s, strict=True)
    ]
    return [("label run spans alpha exact_f1 overlap_f1", rows, words.disagreement(analysis))]


@instead_of(additions.to_a_paper)
def _paper(analysis: Analysis) -> "dict[str, pd.DataFrame]":
    from reliability.spans.analysis import tables as spans

    return {"Spans": spans.runs(analysis).filter(regex="^(run|spans)$|_f1")}


@instead_of(additions.to_a_card)
def _card(analysis: Analysis) -> "dict[str, pd.DataFrame]":
    from reliability.spans.analysis import tables as spans

    return {"Spans by label": spans.labels(analysis), "Disagreement by label": spans.disagreement(analysis)}
