"""The squared difference. On mid-ranks it is the ordinal distance."""

from reliability.stats.arrays import Floats, Ints, divide
from reliability.stats.counts import Counts
from reliability.stats.distances.base import Distance


class Interval(Distance):
    """Sums are taken around their means, so that large values lose no precision."""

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
