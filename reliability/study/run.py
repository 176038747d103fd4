"""One collection of ratings, in codes."""

from dataclasses import dataclass

import numpy as np

from reliability.stats.arrays import Ints
from reliability.stats.counts import Counts, Ratings
from reliability.stats.lazy import lazy
from reliability.study.records import Records


@dataclass(frozen=True, eq=False)
class Run:
    """The codes of `records` are those of the whole study; `value` codes each row on the study's scale."""

    name: str
    records: Records
    value: Ints
    n_values: int
    with_later_rounds: "Run | None" = None

    def first_round(self) -> "Run":
        """Later ratings were collected because of these, and would bias every measure of agreement."""
        if "round" not in self.records or self.records["round"].distinct < 2:
            return self
        rounds = self.records["round"].numbers(lambda text: float(text or 1))
        first = rounds == rounds.min()
        return Run(self.name, self.records.take(first), self.value[first], self.n_values, self)

    @property
    def whole(self) -> "Run":
        """With every round, as the final labels have it."""
        return self.with_later_rounds or self

    @lazy
    def ratings(self) -> Ratings | None:
        """None when the file does not say who rated."""
        item, rater = self.records["item"], self.records["rater"]
        if rater.filled < len(rater):
            return None
        return Ratings(
            item.codes, rater.codes, self.value, len(item.values), len(rater.values), self.n_values
        )

    @lazy
    def counts(self) -> Counts:
        if self.ratings is not None:
            return self.ratings.counts
        item = self.records["item"]
        return Counts.tally(item.codes, self.value, len(item.values), self.n_values, self.records.weights())

    @property
    def n_items(self) -> int:
        return int(np.count_nonzero(self.counts.sizes))

    @property
    def n_raters(self) -> int | None:
        return None if self.ratings is None else int(np.count_nonzero(self.ratings.workloads))

    @property
    def n_ratings(self) -> int:
        return int(self.counts.totals.sum())

    @lazy
    def typical_ratings(self) -> int:
        """The median number of ratings on an item."""
        return int(np.median(self.counts.sizes[self.counts.sizes > 0]))
