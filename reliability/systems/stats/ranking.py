"""From scores and their differences to ranks, tests, and the chance that a rerun keeps the order."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from reliability.stats.arrays import Floats, Ints, Mask
from reliability.stats.estimate import Estimate
from reliability.stats.lazy import lazy
from reliability.systems.stats.fit import SIGNIFICANCE, holm, resolution, two_sided_p, with_interval

SYSTEMS_SPARED = 1.25
NOT_COMPARABLE = "The ratings put no number on this difference."


@dataclass(frozen=True, eq=False)
class Gaps:
    """Square tables: the row's system minus the column's.

    `sweeps` counts the inputs of a pair that all came out alike, positive where the row's system won them.
    Such a pair has no spread for a t test, and gets a sign test. `of_raters` is the part of the variance
    that is there because different people rated the two.
    """

    values: Floats
    variances: Floats
    freedom: Floats
    inputs: Floats
    sweeps: Floats
    of_raters: Floats

    def estimate(self, first: int, second: int) -> Estimate:
        at = first, second
        if np.isnan(self.values[at]):
            return Estimate.undefined(NOT_COMPARABLE)
        return with_interval(self.values[at], self.variances[at], self.freedom[at])

    @lazy
    def signs(self) -> Floats:
        return np.sign(np.where(self.sweeps != 0, self.sweeps, np.nan_to_num(self.values)))

    @lazy
    def p_values(self) -> Floats:
        """Adjusted over all pairs by Holm's method."""
        by_sign = np.minimum(2.0 ** (1 - np.abs(self.sweeps)), 1)
        by_t = two_sided_p(self.values, self.variances, self.freedom)
        raw = np.where((self.sweeps != 0) | (self.variances == 0), by_sign, by_t)
        upper = np.triu_indices(len(raw), 1)
        adjusted = np.full(raw.shape, np.nan)
        adjusted[upper] = adjusted.T[upper] = holm(raw[upper])
        return adjusted

    @lazy
    def beats(self) -> Mask:
        """Where the row's system is shown to be the better."""
        return (self.p_values < SIGNIFICANCE) & (self.signs > 0)

    @lazy
    def tests(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.p_values))) // 2


@dataclass(frozen=True, eq=False)
class Ranking:
    """`above` is 1 where the row's system ranks above the column's, 0 for a tie, and NaN if that is open.

    `gaps` are tested. Where outputs are missing they are not the gaps `between_scores`, which set the order.
    """

    scores: list[Estimate]
    items: Floats
    above: Floats
    gaps: Gaps
    between_scores: Gaps | None = None

    @lazy
    def values(self) -> Floats:
        return np.array([each.number for each in self.scores])

    @lazy
    def ranks(self) -> Floats:
        """Tied systems share the best of their ranks. One that cannot be placed has NaN."""
        ranks = 1.0 + (self.above < 0).sum(axis=1)
        is_open = np.isnan(self.above) | np.eye(len(ranks), dtype=bool)
        scored = ~np.isnan(self.values)
        if scored.any():
            return np.where(scored | ~is_open[:, scored].all(axis=1), ranks, np.nan)
        rated = self.items > 0
        is_joined = (~is_open[rated][:, rated]).sum(axis=1).max(initial=0) == rated.sum() - 1
        return np.where(rated & is_joined, ranks, np.nan)

    @lazy
    def order(self) -> Ints:
        """The systems that were rated, best first."""
        order = np.argsort(self.ranks, kind="stable")
        return order[self.items[order] > 0]

    @property
    def best_ranks(self) -> Ints:
        return 1 + self.gaps.beats.sum(axis=0)

    @property
    def worst_ranks(self) -> Ints:
        return len(self.order) - self.gaps.beats.sum(axis=1)

    @lazy
    def pairs(self) -> tuple[Ints, Ints]:
        """Every pair, with the one that ranks higher first."""
        first, second = np.triu_indices(len(self.order), 1)
        return self.order[first], self.order[second]

    @lazy
    def keeps_order(self) -> Floats:
        """For each pair, the chance that a rerun of the same size orders it as this run did.

        Noise spreads the scores, so the gaps are first shrunk as far as noise explains them.
        """
        gaps = self.between_scores or self.gaps
        values, variances = gaps.values[self.pairs], gaps.variances[self.pairs]
        measured = variances > 0
        spread = true_spread(values[measured], variances[measured], len(self.order))
        along = np.where(self.above == 0, 0, np.nan_to_num(self.above, nan=1))
        with np.errstate(divide="ignore", invalid="ignore"):
            kept = 1 / (1 + gaps.variances / spread)
            by_size = special.ndtr(kept * gaps.values * along / np.sqrt(gaps.variances * (1 + kept)))
        swept = np.where(along * gaps.sweeps > 0, 1 - 0.5 ** np.abs(gaps.sweeps), 0.5)
        return np.where((gaps.sweeps != 0) | (gaps.variances == 0), swept, by_size)

    @lazy
    def order_repeats(self) -> float | None:
        chances = self.keeps_order[self.pairs]
        return None if np.isnan(chances).all() else float(np.nanmean(chances))


def true_spread(gaps: Floats, variances: Floats, systems: int) -> float:
    """The variance of the true gaps between systems.

    James and Stein take off (n - 3) / (n - 1) of the noise, which is none for a few systems. A chance cannot
    fall below a half, so it needs more: in simulation, (n - 1.25) / n errs least over all true spreads.
    """
    if not len(gaps):
        return np.inf
    noise, seen = float(variances.mean()), float(np.mean(gaps**2))
    kept = max(0.0, 1 - (systems - SYSTEMS_SPARED) / systems * noise / seen) if seen else 0.0
    return noise * kept / (1 - kept) if kept < 1 else np.inf


def order_of(scores: Floats) -> Floats:
    """As `Ranking.above`. Scores that differ only by rounding error are tied."""
    gaps = scores[:, None] - scores
    return np.where(np.abs(gaps) <= resolution(scores), 0, np.sign(gaps))
