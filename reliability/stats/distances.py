"""What the statistics ask of a distance between two labels, and the distances with simple sums."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from reliability.stats.arrays import Floats, Ints, divide
from reliability.stats.counts import Counts
from reliability.stats.lazy import lazy

PAIRS_PER_BLOCK = 100_000
# So many cells, each with so many partners, fit in the processor’s cache.
_CELLS_AT_ONCE, _PARTNERS_AT_ONCE = 5000, 10


class Distance(ABC):
    """How far apart two values are.

    A new distance defines `pairwise`; overriding the sums with closed forms only makes it faster.
    """

    @abstractmethod
    def pairwise(self, first: Ints, second: Ints) -> Floats:
        """The distance between values, given by their codes. The arguments broadcast."""

    def spread(self, totals: Floats) -> Floats:
        """For each value, its summed distance to all ratings. `totals` may have several rows."""
        codes = np.arange(totals.shape[-1])
        blocks = np.array_split(codes, len(codes) ** 2 // PAIRS_PER_BLOCK + 1)
        return np.concatenate([totals @ self.pairwise(codes[:, None], block) for block in blocks], axis=-1)

    def spread_to(self, counts: Counts) -> Floats:
        """For each value, its summed distance to all ratings of a table."""
        if counts not in self._spreads:
            self._spreads[counts] = self.spread(counts.totals)
        return self._spreads[counts]

    def reach(self, first: Counts, second: Counts) -> Floats:
        """For each cell of `first`, its summed distance to the same item's ratings in `second`."""
        if first is not second:
            return self._reach(first, second)
        if first not in self._reaches:
            self._reaches[first] = self._reach(first, first)
        return self._reaches[first]

    # Alpha and every statistic of the raters start from the same two sums over a table.

    @lazy
    def _spreads(self) -> WeakKeyDictionary[Counts, Floats]:
        return WeakKeyDictionary()

    @lazy
    def _reaches(self) -> WeakKeyDictionary[Counts, Floats]:
        return WeakKeyDictionary()

    def _reach(self, first: Counts, second: Counts) -> Floats:
        result, pairs = np.zeros(len(first.item)), first.widths * second.widths
        crowded = pairs > self.pairs_worth_a_spread(first.n_values)
        if crowded.any():
            result[crowded[first.item]] = self.crowded_reach(first.select(crowded), second.select(crowded))
        widths = np.maximum(first.widths, second.widths)
        for items in _alike_in_width(np.flatnonzero(~crowded & (pairs > 0)), widths):
            cells, values, counts = _abreast(first, items)
            others = (values, counts) if first is second else _abreast(second, items)[1:]
            result[cells[counts > 0]] = self._reach_abreast(values, *others)[counts > 0]
        return result

    def _reach_abreast(self, values: Ints, others: Ints, counts: Floats) -> Floats:
        """Items are columns. Within one table, a distance that is found once serves both its ends."""
        found = np.zeros_like(values, dtype=np.float64)
        for start in range(0, len(values), _PARTNERS_AT_ONCE):
            end = start + _PARTNERS_AT_ONCE
            rest = slice(start if values is others else 0, None)
            distances = self.pairwise(values[start:end, None], others[rest])
            found[start:end] += np.einsum("abi,bi->ai", distances, counts[rest])
            if values is others:
                found[end:] += np.einsum("abi,ai->bi", distances[:, _PARTNERS_AT_ONCE:], counts[start:end])
        return found

    def pairs_worth_a_spread(self, values: int) -> int:
        """The number of pairs of values above which an item is crowded, and one `spread` is cheaper."""
        return 200 * values + 10_000

    def crowded_reach(self, first: Counts, second: Counts) -> Floats:
        """`reach`, for tables whose items are all crowded."""
        items = np.arange(first.n_items)[:, None]
        return np.concatenate([self.spread(second.take(i).totals)[first.take(i).value] for i in items])

    def between(self, first: Counts, second: Counts) -> Floats:
        """For each item, the summed distance over all pairs of one rating from each table."""
        return first.per_item(first.count * self.reach(first, second))

    def within(self, counts: Counts) -> Floats:
        """For each item, the summed distance over the ordered pairs of its ratings."""
        return self.between(counts, counts)


def _alike_in_width(items: Ints, widths: Ints) -> Iterator[Ints]:
    items = items[np.argsort(-widths[items], kind="stable")]
    while len(items):
        taken = _CELLS_AT_ONCE // widths[items[0]] + 1
        yield items[:taken]
        items = items[taken:]


def _abreast(table: Counts, items: Ints) -> tuple[Ints, Ints, Floats]:
    """The items' cells, values and counts, a column for each. Short columns end in counts of zero."""
    widths = table.widths[items]
    places = np.arange(widths.max())[:, None]
    cells = table.starts[items] + np.minimum(places, widths - 1)
    # NumPy is quick along the longer side only if that side lies together in memory.
    cells = np.asfortranarray(cells) if len(places) > len(items) else cells
    counts = table.count[cells]
    counts *= places < widths
    return cells, table.value[cells], counts


class Nominal(Distance):
    """0 between equal labels, and 1 between any others."""

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return (first != second).astype(np.float64)

    def spread(self, totals: Floats) -> Floats:
        return totals.sum(axis=-1, keepdims=True) - totals

    def reach(self, first: Counts, second: Counts) -> Floats:
        equal = first.count if first is second else second.at(first.item, first.value)
        return second.sizes[first.item] - equal


class Interval(Distance):
    """The squared difference. On mid-ranks it is the ordinal distance.

    Sums are taken around their means, so that large values lose no precision.
    """

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers - numbers[len(numbers) // 2]

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return (self.numbers[first] - self.numbers[second]) ** 2

    def spread(self, totals: Floats) -> Floats:
        n = totals.sum(axis=-1, keepdims=True)
        mean = divide((totals * self.numbers).sum(axis=-1, keepdims=True), n, 0)
        squares = (self.numbers - mean) ** 2
        return n * squares + (totals * squares).sum(axis=-1, keepdims=True)

    def _reach(self, first: Counts, second: Counts) -> Floats:
        numbers = self.numbers[second.value]
        means = divide(second.per_item(second.count * numbers), second.sizes, 0)
        squares = (numbers - means[second.item]) ** 2
        sums = second.per_item(second.count * squares)
        if first is not second:
            squares = (self.numbers[first.value] - means[first.item]) ** 2
        return second.sizes[first.item] * squares + sums[first.item]


class Linear(Distance):
    """The absolute difference, which gives kappa its linear weights."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return np.abs(self.numbers[first] - self.numbers[second])

    def spread(self, totals: Floats) -> Floats:
        order = np.argsort(self.numbers, kind="stable")
        values, ranked = self.numbers[order] - self.numbers[order[:1]], totals[..., order]
        count, total = ranked.cumsum(axis=-1), (ranked * values).cumsum(axis=-1)
        found: Floats = values * (2 * count - count[..., -1:]) - (2 * total - total[..., -1:])
        return found[..., np.argsort(order)]
