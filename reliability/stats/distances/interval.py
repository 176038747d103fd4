"""The squared difference. On mid-ranks it is the ordinal distance."""

from reliability.stats.arrays import Floats, Ints, divide
from reliability.stats.counts import Counts
from reliability.stats.distances.base import Distance


class Interval(Distance):
    """Sums are taken around their means, so that large values lose no precision."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers - numbers[..., numbers.shape[-1] // 2, None]

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return (self.numbers[first] - self.numbers[second]) ** 2

    def spread(self, totals: Floats) -> Floats:
        n = totals.sum(axis=-1, keepdims=True)
        mean = divide((totals * self.numbers).sum(axis=-1, keepdims=True), n, 0)
        squares = (self.numbers - mean) ** 2
        return n * squares + (totals * squares).sum(axis=-1, keepdims=True)

    def spread_to(self, counts: Counts) -> Floats:
        """Too cheap to be worth the memory that keeps it."""
        return self.spread(counts.totals)

    def reach(self, first: Counts, second: Counts) -> Floats:
        means = divide(second.dot(self.numbers), second.sizes, 0)
        squares = second.per_item(second.count * (self.numbers[second.value] - means[second.item]) ** 2)
        offsets = self.numbers[first.value] - means[first.item]
        return second.sizes[first.item] * offsets**2 + squares[first.item]
