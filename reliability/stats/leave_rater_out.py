"""Alpha without each rater in turn, in one pass over the ratings."""

import numpy as np

from reliability.stats.arrays import Floats, divide, sum_by
from reliability.stats.counts import Counts
from reliability.stats.jackknife import ROUNDING
from reliability.stats.metric import Metric
from reliability.stats.ratings import Ratings


def alpha_without_each_rater(ratings: Ratings, metric: Metric) -> Floats:
    """NaN where nothing would be left to compare. Ordinal ranks stay those of the whole run."""
    ratings = ratings.pairable()
    counts = ratings.counts
    distance = metric.distance_in(counts)
    reach = distance.reach(counts, counts)
    within = counts.per_item(counts.count * reach)
    observed = divide(within, counts.sizes - 1, 0)
    after = divide(within[counts.item] - 2 * reach, counts.sizes[counts.item] - 2, 0)
    lost = sum_by(ratings.rater, (observed[counts.item] - after)[ratings.cell], ratings.n_raters)
    removed = _removed_values(ratings)
    spread = distance.spread_to(counts)
    everything = counts.totals @ spread
    expected = everything - 2 * removed.dot(spread) + distance.within(removed)
    n = counts.totals.sum() - removed.sizes
    left = (n > 1) & (expected > ROUNDING * everything) & (np.count_nonzero(counts.totals) > 1)
    return 1 - divide((n - 1) * np.maximum(observed.sum() - lost, 0), np.where(left, expected, 0))


def _removed_values(ratings: Ratings) -> Counts:
    """The values that go with each rater: their own, and a partner's where the item had only two."""
    counts = ratings.counts
    if not (counts.sizes == 2).any():
        return ratings.by_rater
    in_pair = (counts.sizes == 2)[ratings.item]
    code_sums = counts.dot(np.arange(ratings.n_values, dtype=np.float64)).astype(np.int64)
    partner = code_sums[ratings.item[in_pair]] - ratings.value[in_pair]
    rater = np.concatenate([ratings.rater, ratings.rater[in_pair]])
    return Counts.tally(rater, np.concatenate([ratings.value, partner]), ratings.n_raters, ratings.n_values)
