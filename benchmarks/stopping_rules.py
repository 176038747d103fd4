"""Rules that rate an item until its votes look a certain way, worked out exactly over all orders of dealing.

A run is a dense table of votes. A rule says, for the votes so far, whether the item gets another rating.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations

import numpy as np
from scipy.special import comb

from reliability.stats import kinds
from reliability.stats.arrays import Floats
from reliability.stats.counts import Counts
from reliability.stats.ground_truth import between_votes
from reliability.stats.metric import Metric

START, MOST = 3, 27
Votes = tuple[int, ...]
Rule = Callable[[Votes], bool]


def even(size: int, votes: Votes) -> bool:
    return sum(votes) < size


def lead_by_three(votes: Votes) -> bool:
    *_, second, first = sorted(votes)
    return first - second < 3


def one_top_up(votes: Votes) -> bool:
    """Six more for the items whose first three ratings differ."""
    return max(votes) < sum(votes) < START + 6


def between(labels: list[Floats]) -> float:
    """Ground-truth alpha between runs, given each item's chance of ending with each label."""
    tables = [Counts.tally(*np.nonzero(each), *each.shape, each[each > 0]) for each in labels]
    return np.mean([between_votes(a, b, Metric(kinds.NOMINAL)).values[0] for a, b in combinations(tables, 2)])


def _winners(votes: Votes) -> Floats:
    leads = np.array(votes) == max(votes)
    return leads / leads.sum()


def _next(run: Floats, votes: Votes) -> Iterator[tuple[Votes, Floats]]:
    """What the votes can become, with each item's chance of it."""
    left = np.maximum(run.sum(axis=1) - sum(votes), 1)
    for label, count in enumerate(votes):
        yield (*votes[:label], count + 1, *votes[label + 1 :]), np.maximum(run[:, label] - count, 0) / left


def _follow(run: Floats, rule: Rule) -> tuple[Floats, float]:
    reached, labels, ratings = {(0,) * run.shape[1]: np.ones(len(run))}, np.zeros(run.shape), 0.0
    for size in range(MOST + 1):
        ahead = defaultdict(float)
        for votes, chance in reached.items():
            going = chance * (run.sum(axis=1) > size) * (size < START or (size < MOST and rule(votes)))
            labels += np.outer(chance - going, _winners(votes))
            ratings += going.mean()
            for then, share in _next(run, votes) if going.any() else ():
                ahead[then] += going * share
        reached = ahead
    return labels, ratings


def outcome(runs: list[Floats], rule: Rule) -> tuple[float, float]:
    """Ratings an item, and the alpha between the runs."""
    labels, ratings = zip(*(_follow(run, rule) for run in runs), strict=True)
    return np.mean(ratings), between(labels)


def even_curve(runs: list[Floats], sizes: range) -> list[float]:
    return [outcome(runs, partial(even, size))[1] for size in sizes]


def _best_reply(runs: list[Floats], labels: list[Floats], price: float) -> Rule:
    """By backward induction: the rule that agrees best with the other runs' labels, at a price a rating."""
    every, theirs = np.vstack(runs), np.vstack([(sum(labels) - own) / (len(labels) - 1) for own in labels])
    worth, sizes, goes_on = theirs - (1 - between(labels)) * theirs.mean(axis=0), every.sum(axis=1), {}

    @cache
    def value(votes: Votes) -> Floats:
        stop, size = worth @ _winners(votes), sum(votes)
        chance = comb(every, votes).prod(axis=1) / np.maximum(comb(sizes, size), 1) * (sizes > size)
        if size == MOST or not chance.any():
            return stop
        go = np.where(
            sizes > size, sum(share * value(then) for then, share in _next(every, votes)) - price, stop
        )
        goes_on[votes] = size < START or chance @ (go - stop) > 0
        return go if goes_on[votes] else stop

    value((0,) * every.shape[1])
    return lambda votes: goes_on.get(votes, False)


def with_hindsight(runs: list[Floats]) -> Iterator[tuple[float, float]]:
    """Outcomes of rules that are tuned on the very runs that they are measured on, by falling price."""
    labels = [_follow(run, lead_by_three)[0] for run in runs]
    for price in np.geomspace(0.04, 0.0005, 14):
        for _ in range(2):
            rule = _best_reply(runs, labels, price)
            labels = [_follow(run, rule)[0] for run in runs]
        yield outcome(runs, rule)
