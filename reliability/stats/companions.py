"""Percent agreement, Fleiss' kappa, Gwet's AC and Cohen's kappa, for reviewers who ask.

Fleiss' kappa and the AC take Gwet's form (Handbook of Inter-Rater Reliability, 2014), which allows
missing ratings: agreement over items with two ratings or more, label shares averaged over all items.
"""

import numpy as np

from reliability.stats import reasons
from reliability.stats.alpha import chance_of_differing
from reliability.stats.arrays import Floats, divide
from reliability.stats.counts import Counts, shared_items
from reliability.stats.distances.base import Distance
from reliability.stats.distances.interval import Interval
from reliability.stats.distances.linear import Linear
from reliability.stats.distances.nominal import Nominal
from reliability.stats.estimate import Estimate
from reliability.stats.jackknife import Disagreement, Rows
from reliability.stats.metric import Metric
from reliability.stats.ratings import Ratings
from reliability.stats.xrr import xrr, xrr_terms


def percent_agreement(counts: Counts) -> Estimate:
    """The share of an item's rating pairs that are equal, averaged over items."""
    counts = counts.pairable()
    found = corrected(counts, Nominal(), 1.0, np.ones(counts.n_items), differ=np.ones(1))
    if found.low is None:
        return found
    return Estimate(found.value, max(found.low, 0), found.high)


def fleiss_kappa(counts: Counts) -> Estimate:
    counts = counts.select(counts.sizes > 0)
    return corrected(counts, Nominal(), *_gini(counts), chance_of_differing(counts.totals, counts.totals))


def gwet_ac(counts: Counts, metric: Metric) -> Estimate:
    """AC1 for nominal labels; otherwise AC2, with weights 1 - distance / largest distance."""
    counts = counts.select(counts.sizes > 0)
    labels = counts.n_values
    if labels < 2:
        return Estimate.undefined(reasons.NO_VARIATION)
    distance = metric.distance_in(counts.pairable())
    largest = float(distance.pairwise(np.array([0]), np.array([labels - 1]))[0])
    if not largest:
        return Estimate.undefined(reasons.NO_PAIRS)
    all_weights = labels**2 - distance.spread(np.ones(labels)).sum() / largest
    whole, without = (largest * (1 - all_weights / (labels * (labels - 1)) * gini) for gini in _gini(counts))
    return corrected(counts, distance, whole, np.asarray(without), differ=np.array([1 - 1 / labels]))


def cohen_kappa(ratings: Ratings, metric: Metric) -> Estimate:
    """For exactly two raters, weighted by the level's distance. It is their xRR as two runs of one."""
    first = ratings.rater == ratings.rater.min()
    return xrr(ratings.where(first).counts, ratings.where(~first).counts, metric)


def weighted_kappas(first: Counts, second: Counts, numbers: Floats) -> dict[str, Estimate]:
    """Cohen's kappa of two raters on a scale, under each of the usual weights."""
    first, second = shared_items(first, second)
    distances = {"unweighted": Nominal(), "linear": Linear(numbers), "quadratic": Interval(numbers)}
    return {
        f"cohen_kappa_{name}": xrr_terms(first, second, distance).estimate(reasons.NO_VARIATION)
        if first.n_items
        else Estimate.undefined(reasons.NO_PAIRS)
        for name, distance in distances.items()
    }


def _gini(counts: Counts) -> tuple[float, Floats]:
    """1 - the sum of squared label shares, and the same without each item."""
    shares = counts.with_counts(counts.count / counts.sizes[counts.item])
    totals, items = shares.totals, counts.n_items
    squares_without = totals @ totals - 2 * shares.dot(totals) + shares.per_item(shares.count**2)
    return float(1 - divide(totals @ totals, items**2)), 1 - divide(squares_without, (items - 1) ** 2)


def corrected(
    counts: Counts, distance: Distance, expected: float | Floats, expected_without: Floats, differ: Floats
) -> Estimate:
    pairable = counts.sizes >= 2
    if not pairable.any():
        return Estimate.undefined(reasons.NO_PAIRS)
    disagreement = divide(distance.within(counts), counts.sizes * (counts.sizes - 1), 0)
    return Disagreement(
        Rows.single(counts.n_items),
        observed=np.array([disagreement.sum() / pairable.sum()]),
        expected=np.atleast_1d(expected),
        observed_without=divide(disagreement.sum() - disagreement, pairable.sum() - pairable),
        expected_without=expected_without,
        raters=np.array([counts.sizes[pairable].mean()]),
        differ=differ,
    ).estimate(reasons.NO_VARIATION)
