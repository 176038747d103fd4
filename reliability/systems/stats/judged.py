"""A model judge's scores against people's: whom it favours, and what its extra ratings add."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from reliability.stats.arrays import Floats, divide, sum_by
from reliability.systems.stats.bradley_terry import Compared
from reliability.systems.stats.fit import SIGNIFICANCE, Fit, holm, resolution, two_sided_p
from reliability.systems.stats.means import Rated
from reliability.systems.stats.ranking import order_of
from reliability.systems.stats.reruns import order_agreement

Judgments = TypeVar("Judgments", Rated, Compared)
# With fewer systems, a judge's wider or narrower use of the scale cannot be told from favour.
FEWEST_FOR_A_SLOPE = 4
SPLITS = 20


@dataclass(frozen=True, eq=False)
class Corrected:
    """`weights` say how far the judge was trusted for each system, from 0 to 1."""

    scores: Floats
    variances: Floats
    freedom: Floats
    weights: Floats


def corrected(people: Judgments, judge: Judgments) -> Corrected | None:
    """PPI++: the people's scores, moved by how the judge's differ between the other items and theirs.

    None unless the judge rated items that people did not.
    """
    is_shared = np.isin(judge.item, people.item)
    if is_shared.all() or not is_shared.any():
        return None
    own, sample, rest = people.fit, judge.take(is_shared).fit, judge.take(~is_shared).fit
    along = np.diag(own.covariance_with(sample) - own.covariance_with(rest))
    noise = sample.variances + rest.variances - 2 * np.diag(sample.covariance_with(rest))
    if isinstance(people, Rated):
        weights = _tuned_weights(people, judge)
    else:
        # Strengths are centred, so they compare only between fits of the same systems.
        is_alike = all(np.array_equal(np.isnan(each.scores), np.isnan(own.scores)) for each in (sample, rest))
        usable = ~np.isnan(noise)
        weights = np.full(len(along), divide(along[usable].sum(), noise[usable].sum(), 0) * is_alike)
    weights = np.clip(weights, 0, 1)
    variances = own.variances - 2 * weights * along + weights**2 * noise
    # Tuning the weight uses up one degree of freedom.
    variances = np.maximum(variances, 0) * divide(own.inputs - 1, own.inputs - 2)
    helps = (weights > 0) & (variances * divide(own.inputs, own.inputs - 1) < own.variances)
    return Corrected(
        np.where(helps, own.scores + weights * (rest.scores - sample.scores), own.scores),
        np.where(helps, variances, own.variances),
        own.inputs - 1,
        np.where(helps, weights, 0),
    )


def _tuned_weights(people: Rated, judge: Rated) -> Floats:
    size, items = people.n_systems, int(max(people.item.max(), judge.item.max())) + 1
    theirs, its = (sum_by(each.item, each.share_of_item * each.value, items) for each in (people, judge))
    system = np.zeros(items, dtype=np.int64)
    system[judge.item] = judge.system
    is_judged = sum_by(judge.item, None, items) > 0
    both = is_judged & (sum_by(people.item, None, items) > 0)
    sampled = sum_by(system[both], None, size)

    def centred(values: Floats) -> Floats:
        return values[both] - divide(sum_by(system[both], values[both], size), sampled)[system[both]]

    covariance = divide(sum_by(system[both], centred(theirs) * centred(its), size), sampled)
    squares = sum_by(system[is_judged], (its - judge.fit.scores[system])[is_judged] ** 2, size)
    return divide(covariance * (judge.items - sampled), judge.items * divide(squares, judge.items - 1), 0)


def favour(people: Judgments, judge: Judgments) -> Floats:
    """1 for each system that the judge clearly overrates and ranks higher than people do; -1 for the reverse.

    Both are taken on the items that both rated, and a judge's level and use of the scale are allowed for.
    """
    found = np.zeros(people.n_systems)
    if not np.isin(people.item, judge.item).any():
        return found
    theirs: Fit = people.take(np.isin(people.item, judge.item)).fit
    its: Fit = judge.take(np.isin(judge.item, people.item)).fit
    both = np.flatnonzero(~np.isnan(theirs.variances + its.variances))
    if len(both) < 2:
        return found
    centring, part = np.eye(len(both)) - 1 / len(both), np.ix_(both, both)
    x, y = centring @ theirs.scores[both], centring @ its.scores[both]
    slope = max(float(divide(x @ y, x @ x, 1)), 0) if len(both) >= FEWEST_FOR_A_SLOPE else 1.0
    cross = its.covariance_with(theirs)[part]
    covariance = its.covariance[part] - slope * (cross + cross.T) + slope**2 * theirs.covariance[part]
    excess = y - slope * x
    excess[np.abs(excess) <= resolution(its.scores)] = 0
    p_values = holm(two_sided_p(excess, np.diag(centring @ covariance @ centring), theirs.inputs[both] - 1))
    moved = np.sign(order_of(y).sum(axis=1) - order_of(x).sum(axis=1))
    found[both] = np.where((p_values < SIGNIFICANCE) & (np.sign(excess) == moved), moved, 0)
    return found


def between_halves(people: Judgments, seed: int) -> tuple[float | None, float | None]:
    """Kendall's tau-b and the share of pairs ordered alike, between random halves of each item's raters."""
    rows = np.repeat(np.arange(len(people.item)), people.weight.astype(np.int64))
    rows = rows[np.lexsort((people.value[rows], people.item[rows]))]
    single = replace(people.take(rows), weight=np.ones(len(rows)))
    rater = np.arange(len(rows)) if single.rater is None else single.rater
    first, last = np.searchsorted(single.item, single.item), np.searchsorted(single.item, single.item + 1)
    random, found = np.random.default_rng(seed), []
    for _ in range(SPLITS):
        turn = random.permutation(int(rater.max()) + 1)[rater]
        order = np.lexsort((turn, single.item))
        # A rater who judged both orders of a pair stays in one half.
        seat = np.cumsum(np.append(True, (np.diff(single.item[order]) != 0) | (np.diff(turn[order]) != 0)))
        raters = seat[last - 1] - seat[first] + 1
        is_first = seat - seat[first] < raters // 2
        if not is_first.any():
            return None, None
        halves = (single.take(order[(raters > 1) & half]).fit.scores for half in (is_first, ~is_first))
        agreement = order_agreement(*map(order_of, halves))
        found += [(agreement.kendall, agreement.same_order)] * (agreement.kendall is not None)
    kendall, same_order = (
        np.mean(np.array(found, dtype=np.float64), axis=0).tolist() if found else (None, None)
    )
    return kendall, same_order
