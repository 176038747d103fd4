"""Whether a group of raters agrees with itself more than with the rest (GRASP, Prabhakaran et al., 2024)."""

from dataclasses import dataclass

import numpy as np

from reliability.stats import fdr
from reliability.stats.alpha import alpha, alpha_value
from reliability.stats.arrays import Ints, Mask, divide, factorize, sum_by
from reliability.stats.counts import Ratings
from reliability.stats.estimate import Estimate, finite
from reliability.stats.jackknife import ROUNDING
from reliability.stats.metric import Metric
from reliability.stats.xrr import xrr, xrr_value

FEWEST_PERMUTATIONS, PERMUTATIONS_PER_GROUP = 399, 80
# Besag and Clifford: drawing can stop once this many draws lie on each side of the observed value.
ENOUGH_EXCEEDANCES = 20
MOST_RATINGS_PERMUTED = 30_000
FEWEST_RATERS, FEWEST_ITEMS = 3, 20
# The test is of the index less 1, which would swing wildly, or change sign, for an xRR near or below 0.
SMALLEST_DIVISOR = 0.1


@dataclass(frozen=True)
class GroupAssociation:
    """How a group of raters agrees with itself and with everyone else.

    `gai` is the group's alpha over its xRR with everyone else. `p_value` is two-sided and adjusted.
    """

    raters: int
    items: int
    alpha: Estimate
    xrr: Estimate
    gai: float | None
    p_value: float | None
    tested_on_sample: bool

    @property
    def too_small(self) -> bool:
        return self.raters < FEWEST_RATERS or self.items < FEWEST_ITEMS

    @property
    def reason(self) -> str | None:
        """Why there is no index."""
        if self.gai is not None:
            return None
        undefined = next((each.reason for each in (self.alpha, self.xrr) if each.value is None), None)
        return undefined or "The group agrees with the rest no more than by chance, so there is no ratio."

    @property
    def differs(self) -> bool:
        """Whether the group is shown to differ from everyone else."""
        return self.p_value is not None and self.p_value < fdr.LEVEL


def group_associations(
    ratings: Ratings, group_of: Ints, groups: list[int], metric: Metric, seed: int
) -> list[GroupAssociation]:
    """Each group's association index (Prabhakaran et al., 2024), with a permutation test.

    `group_of` gives each rater's group. All other raters are "everyone else".
    """
    rng = np.random.default_rng(seed)
    sample = _sample_items(ratings, rng)
    active = np.flatnonzero(ratings.workloads)
    draws = max(FEWEST_PERMUTATIONS, PERMUTATIONS_PER_GROUP * len(groups))
    p_values = [_permutation_p(sample, active, group_of == group, metric, draws, rng) for group in groups]
    results = []
    for group, p_value in zip(groups, fdr.adjust(np.array(p_values)), strict=True):
        member = group_of == group
        inside, outside = (ratings.where(side[ratings.rater]).counts for side in (member, ~member))
        within, across = alpha(inside, metric), xrr(inside, outside, metric)
        gai = finite(float(divide(within.number, across.number * (across.number > ROUNDING))))
        size, items = int(member[active].sum()), int((inside.sizes >= 2).sum())
        sampled = len(sample.item) < len(ratings.item)
        results.append(GroupAssociation(size, items, within, across, gai, finite(p_value), sampled))
    return results


def _sample_items(ratings: Ratings, rng: np.random.Generator) -> Ratings:
    if len(ratings.item) > MOST_RATINGS_PERMUTED:
        chosen = rng.random(ratings.n_items) < MOST_RATINGS_PERMUTED / len(ratings.item)
        ratings = ratings.where(chosen[ratings.item])
    items, item = factorize(ratings.item)
    return Ratings(item, ratings.rater, ratings.value, len(items), ratings.n_raters, ratings.n_values)


def _permutation_p(
    ratings: Ratings, active: Ints, member: Mask, metric: Metric, draws: int, rng: np.random.Generator
) -> float:
    everyone = ratings.counts
    cell = everyone.locate(ratings.item, ratings.value)

    def excess(member: Mask) -> float:
        own = sum_by(cell, member[ratings.rater], len(everyone.count))
        inside, outside = everyone.with_counts(own), everyone.with_counts(everyone.count - own)
        within, across = alpha_value(inside, metric), xrr_value(inside, outside, metric)
        return (within - across) / max(across, SMALLEST_DIVISOR)

    observed = excess(member)
    if np.isnan(observed):
        return np.nan
    shuffled = member.copy()
    above = below = defined = 0
    for _ in range(draws):
        shuffled[active] = rng.permutation(member[active])
        drawn = excess(shuffled)
        above, below = above + (drawn >= observed - 1e-12), below + (drawn <= observed + 1e-12)
        defined += not np.isnan(drawn)
        if min(above, below) >= ENOUGH_EXCEEDANCES:
            break
    return min(2 * (min(above, below) + 1) / (defined + 1), 1.0)
