"""Tables with a row per category."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from reliability.analysis import categories as across
from reliability.analysis.categories import helpful_merges
from reliability.analysis.frame import RUN_NUMBER, frame
from reliability.analysis.pair_results import PairResults
from reliability.analysis.results import Analysis


def categories(analysis: Analysis) -> pd.DataFrame:
    """A row for each category and run, with its share, alpha and variability."""
    return frame(
        "label run share alpha~ label_sd note",
        (
            (each.label, run.name, each.share, each.alpha, spread, each.alpha.reason)
            for run in analysis.runs
            for each, spread in zip(run.categories, run.label_variability, strict=False)
        ),
    )


def category_overview(analysis: Analysis) -> pd.DataFrame:
    """A row for each category, in the scale's order, with means over the runs."""
    found = across.overview(analysis)
    labels = analysis.question.scale.categories
    if len(analysis.runs) == 1:
        return frame(
            "label share alpha~ note",
            ((c.label, c.share, c.alpha, c.alpha.reason) for c in analysis.runs[0].categories),
        )
    return frame(
        "label share mean_alpha mean_xrr",
        zip(labels, found.share, found.alpha, across.mean_xrr(analysis), strict=True),
    )


def alphas_by_run(analysis: Analysis) -> pd.DataFrame:
    """The overview, with each run's own alpha where there are several."""
    own = alphas_of_runs(analysis).drop(columns="label")
    return (
        pd.concat([category_overview(analysis), own], axis=1)
        if analysis.pairs
        else category_overview(analysis)
    )


def alphas_of_runs(analysis: Analysis) -> pd.DataFrame:
    """A row for each category, with a column of alphas for each run."""
    own = {f"{RUN_NUMBER}alpha:{run.name}": [c.alpha.number for c in run.categories] for run in analysis.runs}
    return pd.DataFrame({"label": analysis.question.scale.categories, **own})


def shares_by_run(analysis: Analysis, *, final: bool = False) -> pd.DataFrame:
    """A row for each category, with its share of each run's ratings or `final` labels."""
    own = {
        f"{RUN_NUMBER}share:{run.name}": run.final_shares
        if final
        else [each.share for each in run.categories]
        for run in analysis.runs
    }
    return pd.DataFrame({"label": analysis.question.scale.categories, **own})


def label_counts(analysis: Analysis) -> pd.DataFrame:
    """A row for each label, with how often each run gave it."""
    own = {f"{RUN_NUMBER}count:{run.name}": run.label_counts for run in analysis.runs}
    return pd.DataFrame({"label": analysis.question.scale.labels, **own})


def category_pairs(
    analysis: Analysis, only: int | None = None, pairs: list[PairResults] | None = None
) -> pd.DataFrame:
    """A row for each category and pair of runs, with how well the category repeated."""
    labels = analysis.question.scale.categories
    return frame(
        "label first_run second_run xrr~ normalized_xrr~ spearman ground_truth~",
        (
            (
                labels[i],
                *pair.names,
                each.xrr,
                each.normalized_xrr,
                pair.category_stabilities[i].value,
                each.ground_truth,
            )
            for pair in pairs or (analysis.pairs if only is None else analysis.successive_pairs)
            for i, each in enumerate(pair.categories)
            if only in (None, i)
        ),
    )


def confusions(analysis: Analysis, only: int | None = None) -> pd.DataFrame:
    """What a second rater of the same item said instead, over all runs."""
    labels = analysis.question.scale.categories

    def rows(label: int) -> Iterator[tuple[object, ...]]:
        found = across.pooled_confusions(analysis, label)
        for other in np.argsort(-found.observed, kind="stable")[: np.count_nonzero(found.observed)].tolist():
            seen, chance = found.observed[other], found.by_chance[other]
            yield (
                labels[label],
                labels[other],
                seen,
                seen / found.own_ratings,
                chance / found.own_ratings,
                seen / chance,
            )

    chosen = range(len(labels)) if only is None else [only]
    return frame(
        "label other_label coincidences observed_share chance_share times_chance",
        (row for label in chosen for row in rows(label)),
    )


def merges(analysis: Analysis) -> pd.DataFrame:
    """A row for each merge of two labels that would raise alpha."""
    return frame(
        "label other_label merged_alpha gain",
        ((*each.labels, each.alpha, each.gain) for each in helpful_merges(analysis)),
    )
