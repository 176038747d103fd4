"""Which raters the evidence shows to be out of line, and in what way."""

from typing import Literal

import numpy as np
from scipy.special import bdtrc, chdtrc

from reliability.stats.arrays import Floats, Ints, Mask
from reliability.stats.counts import Counts
from reliability.stats.estimates import Estimates
from reliability.stats.metric import Metric
from reliability.stats.raters import label_use
from reliability.stats.ratings import Ratings

Flag = Literal["in line", "too few", "constant", "random", "minority", "unclear"]
FEWEST_RATINGS = 20
CONSTANT_SHARE = 0.95
EVIDENCE = 0.01
# When the typical rater agrees less than this, honest answers look like random ones.
LOWEST_TYPICAL_AGREEMENT = 0.1
LABELS_EXAMINED = 6


def rater_flags(ratings: Ratings, metric: Metric, agreement: Estimates) -> list[Flag]:
    """A rater is out of line below half the typical agreement, with an interval that stays under it.

    Among those, answers that still follow the items, or each other, are a minority view and not noise.
    """
    ratings = ratings.pairable()
    values, highs = agreement.values, np.where(agreement.bounded, agreement.highs, np.nan)
    judged = (ratings.workloads >= FEWEST_RATINGS) & ~np.isnan(values)
    flags: list[Flag] = ["in line" if enough else "too few" for enough in judged]
    if not judged.any():
        return flags
    typical = max(np.median(values[judged]), np.nansum(values * ratings.workloads) / len(ratings.item))
    # With two raters, disagreement cannot be laid at either one's door.
    comparable = typical >= LOWEST_TYPICAL_AGREEMENT and np.count_nonzero(ratings.workloads) > 2
    low = judged & (values < typical / 2)
    constant = judged & _is_constant(ratings) & (low | (not comparable))
    suspects = low & (highs < typical) & comparable & ~constant
    suspected = ratings.where(suspects[ratings.rater])
    by_rater, ends = np.argsort(suspected.rater, kind="stable"), np.cumsum(suspected.workloads)
    for rater in np.flatnonzero(judged).tolist():
        if constant[rater]:
            flags[rater] = "constant"
        elif suspects[rater]:
            own = by_rater[ends[rater] - suspected.workloads[rater] : ends[rater]]
            item, value = suspected.item[own], suspected.value[own]
            follows = any(
                _follows(item, value, peers, metric) for peers in (ratings.counts, suspected.counts)
            )
            flags[rater] = "minority" if follows else "random"
        elif low[rater] or not comparable:
            flags[rater] = "unclear"
    return flags


def _is_constant(ratings: Ratings) -> Mask:
    """Nearly always one answer, far more often than peers gave it on the same items."""
    own = ratings.by_rater
    dominant = np.flatnonzero(own.count >= CONSTANT_SHARE * own.sizes[own.item])
    result = np.zeros(ratings.n_raters, dtype=bool)
    if len(dominant):
        rater, given = own.item[dominant], own.count[dominant].astype(np.int64)
        peers = label_use(ratings, ratings.counts, None)[1].at(rater, own.value[dominant])
        total = ratings.workloads[rater]
        result[rater] = bdtrc(given - 1, total, np.minimum(peers / total, 1)) < EVIDENCE
    return result


def _follows(item: Ints, value: Ints, everyone: Counts, metric: Metric) -> bool:
    """Whether these ratings depend, in any direction, on what the others said: Pillai's trace."""
    shared = everyone.sizes[item] >= 2
    n = int(shared.sum())
    if n < FEWEST_RATINGS:
        return False
    own = Counts(np.arange(n), value[shared], np.ones(n), n, everyone.n_values)
    group = everyone.take(item[shared])
    if metric.kind.ordered:
        mine, theirs = own.dot(metric.numbers)[:, None], group.dot(metric.numbers)[:, None]
    else:
        own, group = metric.picks(own), metric.picks(group)
        labels = np.argsort(-group.totals, kind="stable")[:LABELS_EXAMINED]
        rows, columns = np.repeat(np.arange(n), len(labels)), np.tile(labels, n)
        mine, theirs = (table.at(rows, columns).reshape(n, -1) for table in (own, group))
    a, b = _basis(mine), _basis((theirs - mine) / (everyone.sizes[item[shared], None] - 1))
    degrees = a.shape[1] * b.shape[1]
    return bool(degrees and chdtrc(degrees, (n - 1) * ((a.T @ b) ** 2).sum()) < EVIDENCE)


def _basis(columns: Floats) -> Floats:
    directions, strengths, _ = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    return directions[:, strengths > 1e-9 * np.abs(columns).max()]
