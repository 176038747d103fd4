"""Which batches' alphas differ from the others' by more than new items and new raters explain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from reliability.stats import fdr, reasons
from reliability.stats.alpha import alpha_terms
from reliability.stats.arrays import Floats, Mask, divide
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate
from reliability.stats.jackknife import Rows
from reliability.stats.leave_rater_out import alpha_without_each_rater
from reliability.stats.metric import Metric
from reliability.stats.ratings import Ratings

FEWEST_ITEMS, MOST_DEGREES = 5, 40


@dataclass(frozen=True)
class BatchAlpha:
    """With its variances over items and over raters, and its disagreement as observed and by chance."""

    alpha: Estimate
    items: int = 0
    raters: int = 0
    over_items: float = np.nan
    over_raters: float = np.nan
    observed: float = np.nan
    expected: float = np.nan


def batch_alpha(counts: Counts, ratings: Ratings | None, metric: Metric) -> BatchAlpha:
    counts = counts.pairable()
    if not counts.n_items:
        return BatchAlpha(Estimate.undefined(reasons.NO_PAIRS))
    terms = alpha_terms(counts, metric.distance_in(counts))
    raters, over_raters = 0, np.nan
    if ratings is not None:
        without = alpha_without_each_rater(ratings, metric)[ratings.pairable().workloads > 0]
        raters, over_raters = len(without), Rows.single(len(without)).variance(without)[0][0]
    # Ranks grow with the batch, so they are put on one scale.
    unit = counts.totals.sum() ** 2 if metric.kind.ranked else 1
    over_items = terms.rows.variance(terms.values_without)[0][0]
    found = terms.estimate(reasons.NO_VARIATION)
    return BatchAlpha(
        found,
        counts.n_items,
        raters,
        over_items,
        over_raters,
        terms.observed[0] / unit,
        terms.expected[0] / unit,
    )


def unusual(batches: Sequence[BatchAlpha]) -> tuple[Mask, Mask]:
    """Which are unusual, and for which of those a changed mix of labels is the cause.

    The furthest out is tested against the rest, with Bonferroni, and then set aside for the next.
    """
    alpha, items, raters, over_items, over_raters, observed, expected = np.array(
        [
            (b.alpha.number, b.items, b.raters, b.over_items, b.over_raters, b.observed, b.expected)
            for b in batches
        ]
    ).T
    usual = np.isfinite(alpha) & (items >= FEWEST_ITEMS)
    flagged, by_mix = np.zeros(len(alpha), dtype=bool), np.zeros(len(alpha), dtype=bool)
    if usual.sum() < 2:
        return flagged, by_mix
    # A batch's own variances are unsteady, and a careless rater would inflate them and so hide.
    variance = np.fmax(over_items, _typical(over_items, items, usual)) + _typical(over_raters, raters, usual)
    limit = stdtrit(np.minimum(np.maximum(items - 1, 1), MOST_DEGREES), 1 - fdr.LEVEL / (2 * usual.sum()))
    weight = np.where(usual, items, 0)
    while np.count_nonzero(weight) > 1:
        rest = weight.sum() - weight
        others, by_chance = (divide(np.nansum(weight * x) - weight * x, rest) for x in (alpha, expected))
        margin = limit * np.sqrt(
            variance + divide(np.nansum(weight**2 * variance) - weight**2 * variance, rest**2)
        )
        excess = np.where(weight > 0, divide(np.abs(alpha - others), margin + 1e-9, 0), 0).round(9)
        worst = np.lexsort((-np.nan_to_num(alpha), excess))[-1]
        if not excess[worst] > 1:
            break
        at_usual_mix = 1 - observed[worst] / by_chance[worst]
        flagged[worst], weight[worst] = True, 0
        by_mix[worst] = abs(at_usual_mix - others[worst]) < abs(alpha[worst] - others[worst]) / 2
    return flagged, by_mix


def _typical(variances: Floats, sizes: Floats, usual: Mask) -> Floats:
    """What the median batch's variance would be at each size; 0 where it is unknown."""
    known = (variances * sizes)[usual & np.isfinite(variances)]
    return divide(np.median(known) if len(known) else 0, sizes, 0)
