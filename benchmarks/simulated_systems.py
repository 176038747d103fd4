"""Simulated evaluations of systems, whose true scores are known."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from reliability.stats.arrays import Floats
from reliability.systems.stats.bradley_terry import Compared
from reliability.systems.stats.means import Rated

INPUT_SD, OUTPUT_SD, RATING_SD, OFFSET_SD = 0.5, 0.5, 0.7, 0.5


@dataclass(frozen=True)
class Design:
    """`assignment` says who rates an output: all, any, those of its input, or its system's own."""

    assignment: str
    raters: int
    ratings: int = 1
    inputs: int = 100
    systems: int = 8
    missing: float = 0.0
    loyalty: float = 0.0


def rated(design: Design, merits: Floats, random: np.random.Generator) -> tuple[Rated, Floats]:
    """The ratings, and the true scores under these raters' mean strictness."""
    answered = (
        random.random((design.inputs, design.systems)) >= design.missing * random.random(design.systems) * 2
    )
    inputs, systems = np.nonzero(answered)
    quality = merits[systems] + random.normal(0, INPUT_SD, design.inputs)[inputs]
    quality += random.normal(0, OUTPUT_SD, len(inputs))
    first = random.integers(design.raters, size=len(inputs))
    if design.assignment == "by input":
        first = inputs % design.raters
    elif design.assignment == "by system":
        each = design.raters // design.systems
        own = systems * each + random.integers(each, size=len(inputs)) if each else systems % design.raters
        first = np.where(random.random(len(inputs)) < design.loyalty, own, first)
    item = np.repeat(np.arange(len(inputs)), design.ratings)
    rater = (first[item] + np.tile(np.arange(design.ratings), len(inputs))) % design.raters
    offsets = random.normal(0, OFFSET_SD, design.raters)
    value = quality[item] + offsets[rater] + random.normal(0, RATING_SD, len(item))
    found = Rated(item, inputs[item], systems[item], rater, value, np.ones(len(item)), *answered.shape)
    return found, merits + offsets.mean()


def compared(
    merits: Floats,
    items: int,
    random: np.random.Generator,
    *,
    ratings: int = 1,
    skew: float = 0,
    pull: float = 0,
) -> Compared:
    """An item's raters tend to agree, a fifth of the judgments tie, and `skew` shows some more often."""
    size = len(merits)
    popularity = np.exp(skew * np.linspace(0, 1, size))
    left, right = random.choice(size, (2, 2 * items + 50), p=popularity / popularity.sum())
    left, right = (side[left != right][:items] for side in (left, right))
    chance = expit(merits[left] - merits[right] + pull)
    item = np.repeat(np.arange(len(left)), ratings)
    luck = np.where(random.random(len(item)) < 0.6, random.random(len(left))[item], random.random(len(item)))
    half_of_ties = 0.4 * (chance * (1 - chance))[item]
    value = ((luck < chance[item] - half_of_ties) * 1.0 + (luck < chance[item] + half_of_ties)) / 2
    return Compared(item, item, left[item], right[item], None, value, np.ones(len(item)), len(left), size)


def judged(
    merits: Floats, sample: int, inputs: int, noise: float, random: np.random.Generator
) -> tuple[Rated, Rated]:
    """People rate the first `sample` inputs. A judge rates all, with a bias of its own for each system."""
    given, systems = np.divmod(np.arange(inputs * len(merits)), len(merits))
    quality = (
        merits[systems] + random.normal(0, INPUT_SD, inputs)[given] + random.normal(0, OUTPUT_SD, len(given))
    )
    bias = random.normal(0.5, 0.5, len(merits))[systems]

    def as_rated(value: Floats) -> Rated:
        return Rated(
            np.arange(len(given)), given, systems, None, value, np.ones(len(given)), inputs, len(merits)
        )

    people = as_rated(quality + random.normal(0, 0.4, len(given))).take(given < sample)
    return people, as_rated(quality + bias + random.normal(0, noise, len(given)))
