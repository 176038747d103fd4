"""A level of measurement, and what it needs to know about the values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from reliability.stats.arrays import Floats, Ints, midranks
from reliability.stats.counts import Counts
from reliability.stats.distances.base import Distance
from reliability.stats.distances.stacked import Stacked, StackedRanks
from reliability.stats.kinds import KINDS
from reliability.stats.kinds.kind import Aggregate, Kind, Level
from reliability.stats.lazy import lazy_and_large


@dataclass(frozen=True, eq=False)
class Metric:
    """`numbers` gives each value's place on an ascending scale; `members` gives each set's labels.

    With several `tables`, it is for a stack of them: see `Counts.stack`.
    """

    level: Level
    numbers: Floats = field(default_factory=lambda: np.zeros(0))
    members: Counts | None = None
    chosen_aggregate: Aggregate | None = None
    tables: int = 1

    @property
    def aggregate(self) -> Aggregate:
        """How an item's ratings become its final label."""
        return self.chosen_aggregate or self.kind.aggregate

    @property
    def averages(self) -> bool:
        """Whether final labels are means, and not votes."""
        return self.aggregate == "mean"

    @property
    def kind(self) -> Kind:
        return KINDS[self.level]

    def distance(self, totals: Floats) -> Distance:
        """The distance among ratings with these totals per value, on which ordinal ranks depend."""
        if self.tables > 1 and self.kind.ranked:
            return StackedRanks(totals, self.tables)
        if self.tables > 1:
            return Stacked(self._fixed_distance, self.tables, len(totals) // self.tables)
        return self.kind.distance(midranks(totals), None) if self.kind.ranked else self._fixed_distance

    def distance_in(self, counts: Counts) -> Distance:
        """Among a table's ratings. It is the same one each time, so its sums are taken once."""
        by_metric = counts.derived.setdefault("distance", WeakKeyDictionary())
        found: Distance = by_metric.get(self) or by_metric.setdefault(self, self.distance(counts.totals))
        return found

    def stacked(self, tables: int) -> Metric:
        return self if tables == self.tables else replace(self, tables=tables)

    def aggregated_by(self, aggregate: Aggregate) -> Metric:
        other = replace(self, chosen_aggregate=aggregate)
        # A distance may hold large tables.
        vars(other)["_fixed_distance"] = self._fixed_distance
        return other

    def among(self, values: Ints) -> Metric:
        """For these values alone, renumbered. They are in ascending order."""
        numbers = self.numbers[values] if self.has_means else self.numbers
        return replace(self, numbers=numbers, members=self.members and self.members.take(values))

    def picks(self, counts: Counts) -> Counts:
        """How many of each item's ratings chose each label."""
        if self.members is None:
            return counts
        found: Counts = counts.derived.get(self.members) or counts.expand(self.members)
        counts.derived[self.members] = found
        return found

    @property
    def has_means(self) -> bool:
        """Whether an item's ratings can be averaged: numeric tasks, and two labels as 0 and 1."""
        return len(self.numbers) > 0

    @lazy_and_large
    def _fixed_distance(self) -> Distance:
        return self.kind.distance(self.numbers, self.members)
