"""The squared difference relative to the sum."""

import numpy as np

from reliability.stats.arrays import Floats, Ints
from reliability.stats.counts import Counts
from reliability.stats.distances.base import Distance
from reliability.stats.distances.log_grid import LogGrid
from reliability.stats.lazy import lazy

FEW_VALUES = 400
_TINY = np.finfo(np.float64).smallest_subnormal
_NODES_AT_ONCE, _PAIRS_A_NODE = 100_000, 30


class Ratio(Distance):
    """Among many values, sums are taken on a grid, in time that is linear in the values."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        a, b = self.numbers[first], self.numbers[second]
        found = a - b
        # Two zeros are no distance apart.
        found /= np.maximum(a, _TINY) + b
        return np.square(found, out=found)

    def spread(self, totals: Floats) -> Floats:
        if len(self.numbers) <= FEW_VALUES:
            return super().spread(totals)
        grid = self._grid
        return (grid.shares @ grid.spread(totals @ grid.shares).T).T

    def pairs_worth_a_spread(self, values: int) -> int:
        return (
            super().pairs_worth_a_spread(values) if values <= FEW_VALUES else _PAIRS_A_NODE * self._grid.nodes
        )

    def crowded_reach(self, first: Counts, second: Counts) -> Floats:
        if len(self.numbers) <= FEW_VALUES:
            return super().crowded_reach(first, second)
        grid, parts = self._grid, []
        for items in np.array_split(
            np.arange(first.n_items), first.n_items * grid.nodes // _NODES_AT_ONCE + 1
        ):
            own = first.take(items)
            spreads = grid.spread(grid.masses(second.take(items)))
            parts.append(grid.read(spreads, own.item, own.value))
        return np.concatenate(parts)

    @lazy
    def _grid(self) -> LogGrid:
        return LogGrid(self.numbers)
