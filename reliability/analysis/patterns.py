"""The patterns among the results that the scorecard's advice reads."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis import verdicts
from reliability.analysis.memo import remembered
from reliability.analysis.pair_results import PairResults
from reliability.analysis.raters import out_of_line
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import ItemRun, RunResults
from reliability.stats.alpha import alpha
from reliability.stats.estimate import Estimate, finite
from reliability.stats.kinds import INTERVAL, Aggregate
from reliability.stats.label_shares import spearman_brown
from reliability.stats.measurement import Offsets, steady_offsets
from reliability.stats.metric import Metric

MANY_RATINGS = 7
FEW_ITEMS = 0.25
HIGH_PERCENT_AGREEMENT, DOMINANT_SHARE = 0.75, 0.75
WORTH_A_MENTION, OFFSET_SHARE, CLEARLY_BETTER = 0.05, 0.25, 0.08


def is_subjective_but_reproducible(analysis: Analysis) -> bool:
    """Whether raters agree little, and yet independent runs give much the same results."""
    found = verdicts.scorecard(analysis)
    reproducible = all(
        found[key].verdict in ("high", "medium to high") for key in ("stability", "replicability")
    )
    independent = not any(pair.is_dependent for pair in analysis.pairs)
    independent &= not any(pair.has_noisy_ratio for pair in analysis.pairs)
    return reproducible and independent and found["agreement"].verdict == "low"


def weak_runs(analysis: Analysis) -> list[tuple[RunResults, list[RunResults]]]:
    """Runs shown to be below at least half of the others, lowest first, each with those others."""
    found = []
    for run in sorted(
        (run for run in analysis.runs if run.alpha.value is not None), key=lambda run: run.alpha.number
    ):
        higher = [other for other in analysis.runs if other.alpha.number > run.alpha.number]
        better = [other for other in higher if analysis.pair(run.index, other.index).difference.is_shown]
        if better and 2 * len(better) >= len(analysis.runs) - 1:
            found.append((run, better))
    return found


def variable_despite_many_raters(analysis: Analysis) -> list[RunResults]:
    """The runs whose variability is high although their items have many ratings."""
    return [
        run
        for run in analysis.runs
        if run.data.typical_ratings >= MANY_RATINGS and verdicts.variability(run).verdict == "high"
    ]


def pair_with_moving_items(analysis: Analysis) -> PairResults | None:
    """The pair with the most changed items, among those in which most items held still."""
    pairs = [
        pair
        for pair in analysis.successive_pairs
        if 0 < len(pair.item_changes.changed) <= FEW_ITEMS * pair.items
    ]
    return max(pairs, key=lambda pair: len(pair.item_changes.changed), default=None)


@remembered()
def alpha_without_flagged(run: RunResults) -> float | None:
    """A run's alpha without the raters who are out of line."""
    ratings, flagged = run.data.ratings, set(out_of_line(run))
    if ratings is None or not flagged:
        return run.alpha.value
    kept = np.array([name not in flagged for name in run.question.raters])
    return finite(run.alpha_among(kept))


def flagged_raters_matter(analysis: Analysis) -> bool:
    """Whether some run's alpha would be notably higher without the raters who are out of line."""
    return any(
        (alpha_without_flagged(run) or 0) - run.alpha.number >= WORTH_A_MENTION for run in analysis.runs
    )


@remembered()
def offsets(run: ItemRun) -> Offsets | None:
    """The raters' steady offsets, where those are a good part of the disagreement."""
    if run.data.ratings is None or not run.metric.kind.ordered or not run.alpha.number < 1:
        return None
    found = steady_offsets(run.data.ratings, run.metric.numbers)
    return found if found.share >= OFFSET_SHARE else None


def alpha_without_offsets(run: RunResults, found: Offsets) -> float | None:
    """Roughly what alpha would be without the raters' steady offsets. None at chance.

    The offsets' share leaves the disagreement within items, and so the total.
    """
    within = 1 - run.alpha.number
    return 1 - within * (1 - found.share) / (1 - within * found.share) if within < 1 else None


@dataclass(frozen=True)
class BetterAggregate:
    """Another aggregate, and the ground-truth alphas now and with it: measured, or else forecast."""

    aggregate: Aggregate
    now: list[float]
    then: list[float]
    is_forecast: bool


def better_aggregate(analysis: Analysis) -> BetterAggregate | None:
    """On a scale, another aggregate whose final labels repeat clearly better in every comparison."""
    question, pairs = analysis.question, [pair for pair in analysis.successive_pairs if pair.items]
    if not question.kind.ordered:
        return None
    found = []
    for other in ("mean", "median"):
        if pairs:
            both = [(pair.ground_truth.alpha, pair.ground_truth_by(other)) for pair in pairs]
        else:
            both = [(run.forecast_now, _mean_now(run)) for run in analysis.item_runs if other == "mean"]
        values = [(now.number, then.number) for now, then in both if then and (then.low or -1) > now.number]
        if values and len(values) == len(both) and all(then - now >= CLEARLY_BETTER for now, then in values):
            found.append(BetterAggregate(other, [x for x, _ in values], [x for _, x in values], not pairs))
    return max(found, key=lambda each: min(each.then), default=None)


@remembered()
def _mean_now(run: ItemRun) -> Estimate:
    return spearman_brown(alpha(run.counts, Metric(INTERVAL, run.metric.numbers)), run.data.typical_ratings)


def is_lopsided(run: ItemRun) -> bool:
    """Whether percent agreement is high and alpha is not, because one label is so common."""
    if (
        run.metric.kind.of_sets
        or run.question.scale.is_measurement
        or max((each.share for each in run.categories), default=0) < DOMINANT_SHARE
    ):
        return False
    return verdicts.agreement(run).verdict == "low" and run.percent_agreement.number >= HIGH_PERCENT_AGREEMENT
