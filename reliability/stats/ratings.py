"""Single ratings with their raters, for the statistics that need to know who said what."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reliability.stats.arrays import Ints, Mask, factorize, pair_keys, recurring
from reliability.stats.counts import Counts
from reliability.stats.lazy import lazy


@dataclass(frozen=True, eq=False)
class Ratings:
    """Parallel arrays of codes. A rater rates an item at most once."""

    item: Ints
    rater: Ints
    value: Ints
    n_items: int
    n_raters: int
    n_values: int

    @lazy
    def counts(self) -> Counts:
        return Counts.tally(self.item, self.value, self.n_items, self.n_values)

    @lazy
    def workloads(self) -> Ints:
        """Ratings per rater."""
        return np.bincount(self.rater, minlength=self.n_raters)

    @lazy
    def by_rater(self) -> Counts:
        """How often each rater (rows) gave each value."""
        return Counts.tally(self.rater, self.value, self.n_raters, self.n_values)

    @lazy
    def cell(self) -> Ints:
        """Each rating's cell in `counts`."""
        return factorize(pair_keys(self.item, self.value, self.n_values), np.int32)[1]

    def where(self, kept: Mask) -> Ratings:
        """The marked ratings, with all codes unchanged."""
        if kept.all():
            return self
        return Ratings(
            self.item[kept], self.rater[kept], self.value[kept], self.n_items, self.n_raters, self.n_values
        )

    def of_items(self, marked: Mask) -> Ratings:
        return self.where(marked[self.item])

    def pairable(self) -> Ratings:
        """The ratings of items that have two or more."""
        return self._without_lone or self

    @lazy
    def _without_lone(self) -> Ratings | None:
        lone = self.counts.sizes == 1
        return self.where(~lone[self.item]) if lone.any() else None


def revisited_items(runs: list[Ratings]) -> Mask:
    """Those that a rater rated in several runs. A plain sort is quick, and usually leaves few to look at."""
    keys = np.concatenate([pair_keys(run.item, run.rater, run.n_raters) for run in runs])
    revisited = np.zeros(runs[0].n_items, dtype=bool)
    revisited[recurring(keys) // runs[0].n_raters] = True
    return revisited
