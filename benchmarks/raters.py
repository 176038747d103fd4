"""How often planted careless raters are found, honest ones flagged, and random groups called different."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.tables import print_table
from reliability.analysis.raters import OUT_OF_LINE
from reliability.stats.counts import Ratings
from reliability.stats.groups import group_associations
from reliability.stats.metric import Metric
from reliability.stats.raters import rater_agreement, rater_flags
from reliability.study.kinds import KINDS

RATERS, EACH_RATES, PER_ITEM = 40, 50, 5
CONSTANT, RANDOM, HONEST = slice(0, 2), slice(2, 4), slice(4, None)
STUDIES = 200
TASKS = {"2 labels": ("nominal", 2), "5 labels": ("nominal", 5), "5-point scale": ("ordinal", 5)}


def main() -> None:
    header = ("Task", "Skill", "Random found", "Constant found", "Honest flagged", "Random groups differ")
    print_table(header, rows())


def study(labels: int, skill: float, rng: np.random.Generator, *, careless: bool) -> Ratings:
    """A rater gives the true label with a chance within 0.1 of `skill`, and otherwise guesses."""
    items = RATERS * EACH_RATES // PER_ITEM
    rater = np.concatenate([rng.permutation(RATERS) for _ in range(EACH_RATES)])
    item, skills = np.repeat(np.arange(items), PER_ITEM), rng.uniform(skill - 0.1, skill + 0.1, RATERS)
    if careless:
        skills[RANDOM] = 0
    knows = rng.random(len(item)) < skills[rater]
    value = np.where(knows, rng.integers(labels, size=items)[item], rng.integers(labels, size=len(item)))
    if careless:
        value[rater < CONSTANT.stop] = rng.integers(labels)
    return Ratings(item, rater, value, items, RATERS, labels)


def rows() -> Iterator[tuple[object, ...]]:
    rng = np.random.default_rng(0)
    for (name, (level, labels)), skill in product(TASKS.items(), (0.85, 0.7, 0.55)):
        metric = Metric(
            KINDS[level], np.arange(labels if level == "ordinal" or labels == 2 else 0, dtype=float)
        )
        flagged, differ = [], []
        for seed in range(STUDIES):
            planted, honest = (study(labels, skill, rng, careless=each) for each in (True, False))
            flagged.append(
                np.isin(rater_flags(planted, metric, rater_agreement(planted, metric)), OUT_OF_LINE)
            )
            groups = group_associations(honest, rng.permutation(RATERS) % 2, [0, 1], metric, seed)
            differ.append(any(group.differs for group in groups))
        shares = [np.array(flagged)[:, kind].mean() for kind in (RANDOM, CONSTANT, HONEST)]
        yield name, skill, *(f"{share:.1%}" for share in (*shares, np.mean(differ)))
