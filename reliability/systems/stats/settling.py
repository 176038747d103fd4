"""What it would take to tell two systems apart, if their gap is as large as it looks."""

import math
from dataclasses import dataclass

from scipy import special

from reliability.systems.stats.fit import SIGNIFICANCE
from reliability.systems.stats.ranking import Gaps

POWER = 0.8
MOST_GROWTH, MOST_RATINGS = 100, 50


@dataclass(frozen=True)
class Settling:
    """Either would do: so many inputs in all, or so many ratings an item. None where no number would."""

    inputs: int | None = None
    ratings: int | None = None


def settling(gaps: Gaps, pair: tuple[int, int], ratings: float, rating_noise: float | None) -> Settling:
    """`ratings` an item gave the gaps, and `rating_noise` is the variance of the ratings of one item."""
    gap, variance, of_raters = gaps.values[pair], gaps.variances[pair], gaps.of_raters[pair]
    if not variance > 0 or not abs(gap) > 0:
        return Settling()
    now, level = int(gaps.inputs[pair]), 1 - SIGNIFICANCE / 2 / gaps.tests

    def allowed(inputs: int) -> float:
        """The variance over inputs at which the test has its power."""
        return (
            gap / (special.stdtrit(inputs - 1, level) + special.stdtrit(inputs - 1, POWER))
        ) ** 2 - of_raters

    over_inputs = variance - of_raters
    low, high = now, MOST_GROWTH * now + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if over_inputs * now / middle <= allowed(middle) else (middle, high)
    inputs = high if high <= MOST_GROWTH * now else None
    if rating_noise is None:
        return Settling(inputs)
    of_ratings = min(2 * rating_noise / ratings / now, over_inputs)
    room = allowed(now) - (over_inputs - of_ratings)
    needed = max(math.ceil(of_ratings * ratings / room), math.floor(ratings) + 1) if room > 0 else math.inf
    return Settling(inputs, int(needed) if needed <= MOST_RATINGS else None)
