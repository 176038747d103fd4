"""The difference between two runs' alphas, with an interval over new items and new raters."""

from dataclasses import dataclass

import numpy as np

from reliability.stats import reasons
from reliability.stats.alpha import alpha_terms
from reliability.stats.arrays import Floats, Mask
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate
from reliability.stats.jackknife import Rows, t_quantile
from reliability.stats.leave_rater_out import alpha_without_each_rater
from reliability.stats.metric import Metric
from reliability.stats.ratings import Ratings


@dataclass(frozen=True, eq=False)
class AlphaSpread:
    """A run's alpha, what it is without each item, and its variance over raters (NaN when unknown)."""

    alpha: Estimate
    without_item: Floats
    pairable: Mask
    rater_variance: float = np.nan
    rater_degrees: float = np.nan
    without_rater: Floats | None = None


@dataclass(frozen=True)
class Difference:
    """First run minus second. Only an interval that `allows_for_raters` can show one run to be worse."""

    estimate: Estimate
    allows_for_raters: bool = False

    @property
    def change(self) -> Estimate:
        """Second run minus first."""
        found = self.estimate
        value, low, high = (None if x is None else -x for x in (found.value, found.high, found.low))
        return Estimate(value, low, high, found.reason, found.thin)

    @property
    def is_shown(self) -> bool:
        return self.allows_for_raters and self.estimate.excludes_zero


def alpha_spread(counts: Counts, ratings: Ratings | None, metric: Metric) -> AlphaSpread:
    pairable = counts.sizes >= 2
    if not pairable.any():
        return AlphaSpread(Estimate.undefined(reasons.NO_PAIRS), np.zeros(0), pairable)
    used = counts.pairable()
    terms = alpha_terms(used, metric.distance_in(used))
    without_item = np.full(counts.n_items, terms.values[0])
    without_item[pairable] = terms.values_without
    variance, degrees, without_rater = np.nan, np.nan, None
    if ratings is not None:
        without_rater = alpha_without_each_rater(ratings, metric)
        without = without_rater[ratings.pairable().workloads > 0]
        variance, degrees = (float(part[0]) for part in Rows.single(len(without)).variance(without))
    return AlphaSpread(
        terms.estimate(reasons.NO_VARIATION), without_item, pairable, variance, degrees, without_rater
    )


def alpha_difference(first: AlphaSpread, second: AlphaSpread) -> Difference:
    """A shared item is left out of both runs at once. The runs' raters count as separate samples."""
    a, b = first.alpha, second.alpha
    if a.value is None or b.value is None:
        return Difference(Estimate.undefined("It needs an alpha for both runs."))
    value = a.value - b.value
    if a.low is None or b.low is None or a.high is None or b.high is None:
        return Difference(Estimate(value, reason=reasons.TOO_FEW_ITEMS, thin=True))
    without = (first.without_item - second.without_item)[first.pairable | second.pairable]
    parts = [tuple(float(part[0]) for part in Rows.single(len(without)).variance(without))]
    raters = [(run.rater_variance, run.rater_degrees) for run in (first, second)]
    allows_for_raters = all(np.isfinite(variance) for variance, _ in raters)
    variances, degrees = np.array(parts + (raters if allows_for_raters else [])).T
    if variances[0] > 1e-20 and max(a.value, b.value) < 1:
        # Satterthwaite's degrees of freedom for a sum of variances.
        margin = t_quantile(variances.sum() ** 2 / (variances**2 / degrees).sum()) * np.sqrt(variances.sum())
        below = above = float(margin)
    else:
        # The jackknife sees no spread in a perfect run, so the runs' own intervals are joined.
        from_raters = float((t_quantile(degrees[1:]) ** 2 * variances[1:]).sum())
        below = float(np.sqrt((a.value - a.low) ** 2 + (b.high - b.value) ** 2 + from_raters))
        above = float(np.sqrt((a.high - a.value) ** 2 + (b.value - b.low) ** 2 + from_raters))
    interval = max(value - below, -2.0), min(value + above, 2.0)
    return Difference(Estimate(value, *interval, thin=a.thin or b.thin), allows_for_raters)
