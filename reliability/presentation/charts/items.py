"""Charts of how contested the items are."""

from itertools import pairwise

from reliability.analysis.results import Analysis
from reliability.analysis.run_results import ItemRun
from reliability.analysis.shapes import mean_against_sd, variability_histograms
from reliability.notices.wording import span_of
from reliability.presentation.blocks import (
    Chart,
    Curve,
    Distribution,
    Estimates,
    Intervals,
    Line,
    Matrix,
    Shares,
)
from reliability.presentation.charts.common import cut_off_lines, matrix_of, run_numbers
from reliability.presentation.formats import measure, percent
from reliability.presentation.glossary import TERMS
from reliability.stats.estimate import Estimate

MOST_BARS = 3


def variability_by_run(analysis: Analysis) -> Intervals:
    found = [run.variability for run in analysis.runs]
    cut_offs = getattr(analysis.settings.thresholds, found[0].measure)
    return Intervals(
        "Variability by run",
        f"Variability as a share of the most possible: {span_of(each.relative for each in found)}.",
        analysis.study.run_names,
        [Estimates("Variability", [Estimate(each.relative) for each in found], styles=range(len(found)))],
        "Share of the most possible" if found[0].measure == "iqv" else "SD as a share of the range",
        cut_off_lines(cut_offs),
        (0, 1 if found[0].measure == "iqv" else 0.5),
        short_rows=run_numbers(analysis),
    )


def variability_distribution(analysis: Analysis) -> Chart:
    edges, shares = variability_histograms(analysis)
    name, runs = TERMS[analysis.runs[0].variability.measure].title, analysis.study.run_names
    unit = "labels picked for an item" if analysis.question.kind.of_sets else "items"
    bins = [f"{measure(low)}–{measure(high)}" for low, high in pairwise(edges.tolist())]
    title, alt = (
        f"How the {name} is spread over the {unit}",
        f"Share of {unit} in ten bands of {name}, for each run.",
    )
    if len(runs) <= MOST_BARS:
        series = [
            Shares(run, row, style)
            for style, (run, row) in enumerate(zip(runs, shares.tolist(), strict=True))
        ]
        return Distribution(title, alt, bins, series, f"Share of {unit}", name)
    values = shares.tolist()
    return Matrix(
        title,
        alt,
        runs,
        bins,
        values,
        matrix_of(values, percent),
        "Run",
        name,
        (0, max(map(max, values)) or 1),
    )


def mean_and_sd(run: ItemRun) -> Curve:
    points = mean_against_sd(run)
    line = Line(
        run.name, points.x.tolist(), points.y.tolist(), run.index, "points", weights=points.items.tolist()
    )
    return Curve(
        "Mean against SD",
        "Each item’s mean rating against the SD of its ratings.",
        [line],
        "Item’s mean rating",
        "SD of its ratings",
        note="Larger points stand for more items.",
    )
