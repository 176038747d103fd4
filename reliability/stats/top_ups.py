"""Whether further ratings went to the items on which raters disagreed."""

import math

import numpy as np

from reliability.stats.arrays import Mask
from reliability.stats.counts import Counts
from reliability.stats.distances import Nominal

FEWEST_ITEMS, EVIDENCE, AT_MOST = 8, 4, 0.4
# How seldom chance may pick exactly the contested items.
BY_CHANCE = 0.002


def are_the_contested(counts: Counts, chosen: Mask) -> bool:
    """Whether the other items drew far less disagreement, beyond doubt."""
    pairable = counts.sizes >= 2
    counts, chosen = counts.pairable(), chosen[pairable]
    split = Nominal().within(counts) / (counts.sizes * (counts.sizes - 1))
    own, others = split[chosen], split[~chosen]
    if len(own) > 1 and own.all() and not others.any():
        return math.comb(min(len(split), 1000), min(len(own), len(others), 10)) > 1 / BY_CHANCE
    if min(len(own), len(others)) < FEWEST_ITEMS or others.mean() >= AT_MOST * own.mean():
        return False
    return bool(own.mean() - others.mean() > EVIDENCE * split.std() * np.sqrt(1 / len(own) + 1 / len(others)))


def ratings_before_top_up(counts: Counts) -> int | None:
    """The number of ratings past which only contested items got more, if there is one."""
    sizes, items = np.unique(counts.sizes[counts.sizes >= 2], return_counts=True)
    common = sizes[items >= FEWEST_ITEMS / 2][:3]
    return next(
        (
            int(size)
            for size in common
            if (counts.sizes > size).any() and are_the_contested(counts, counts.sizes > size)
        ),
        None,
    )
