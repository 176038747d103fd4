"""A level of measurement, and what it needs to know about the values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from reliability.stats.arrays import Floats, Ints, midranks
from reliability.stats.counts import Counts
from reliability.stats.distances import Distance
from reliability.stats.kinds import Aggregate, Kind
from reliability.stats.lazy import lazy


@dataclass(frozen=True, eq=False)
class Metric:
    """A kind of label with one question's values, from which distances and final labels follow.

    `numbers` gives each value's place on an ascending scale; `members` gives each set's labels.
    """

    kind: Kind
    numbers: Floats = field(default_factory=lambda: np.zeros(0))
    members: Counts | None = None
    chosen_aggregate: Aggregate | None = None
    _distances: WeakKeyDictionary[Counts, Distance] = field(default_factory=WeakKeyDictionary, init=False)
    _picks: WeakKeyDictionary[Counts, Counts] = field(default_factory=WeakKeyDictionary, init=False)

    @property
    def aggregate(self) -> Aggregate:
        """How an item's ratings become its final label."""
        return self.chosen_aggregate or self.kind.aggregate

    @property
    def averages(self) -> bool:
        """Whether final labels are means, and not votes."""
        return self.aggregate == "mean"

    def distance(self, totals: Floats) -> Distance:
        """The distance among ratings with these totals per value, on which ordinal ranks depend."""
        return self._distance_on(midranks(totals)) if self.kind.ranked else self._fixed_distance

    def distance_in(self, counts: Counts) -> Distance:
        """The distance among a table's ratings. It is the same one each time, so its sums are taken once."""
        if counts not in self._distances:
            self._distances[counts] = self.distance(counts.totals)
        return self._distances[counts]

    def aggregated_by(self, aggregate: Aggregate) -> Metric:
        """The same metric with final labels made in another way."""
        other = replace(self, chosen_aggregate=aggregate)
        # A distance may hold large tables.
        vars(other)["_fixed_distance"] = self._fixed_distance
        return other

    def among(self, values: Ints) -> Metric:
        """The same metric for these values alone, renumbered. They are in ascending order."""
        numbers = self.numbers[values] if len(self.numbers) else self.numbers
        return replace(self, numbers=numbers, members=self.members and self.members.take(values))

    def picks(self, counts: Counts) -> Counts:
        """How many of each item's ratings chose each label."""
        if self.members is None:
            return counts
        if counts not in self._picks:
            self._picks[counts] = counts.expand(self.members)
        return self._picks[counts]

    @property
    def has_means(self) -> bool:
        """Whether an item's ratings can be averaged: those on a straight scale, and two labels as 0 and 1."""
        return len(self.numbers) > 0 and (self.kind.ordered or not self.kind.numeric)

    @lazy
    def _fixed_distance(self) -> Distance:
        return self._distance_on(self.numbers)

    def _distance_on(self, numbers: Floats) -> Distance:
        if self.kind.distance is None:
            raise TypeError(f"There is no distance between whole ratings of {self.kind.title}.")
        return self.kind.distance(numbers, self.members)
