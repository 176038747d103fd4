"""Seeded random runs, as plain lists and in the forms that the statistics take."""

from dataclasses import dataclass

import numpy as np

from reliability.stats import kinds
from reliability.stats.counts import Counts, Ratings
from reliability.stats.metric import Metric
from reliability.study.kinds import KINDS

SINGLE_LEVELS = ("nominal", "ordinal", "interval", "ratio")
LEVELS = (*SINGLE_LEVELS, "multilabel")
SEEDS = range(6)


@dataclass
class Sample:
    """`codes` is run by item by rater, with -1 for no rating."""

    codes: np.ndarray
    values: list
    metric: Metric

    def ratings(self, run=0):
        item, rater = np.nonzero(self.codes[run] >= 0)
        return Ratings(item, rater, self.codes[run][item, rater], *self.codes[run].shape, len(self.values))

    def counts(self, run=0):
        return self.ratings(run).counts

    def both(self):
        return self.counts(0), self.counts(1), self.metric

    def lists(self, run=0):
        return [[self.values[code] for code in item if code >= 0] for item in self.codes[run]]

    def matrix(self, run=0):
        return np.append(self.values, np.nan)[self.codes[run]]

    def with_codes(self, codes):
        return Sample(codes, self.values, self.metric)


def sample(seed, level="nominal", *, items=24, raters=4, labels=4, missing=0.25, signal=0.6):
    rng = np.random.default_rng(seed)
    values, metric = _scale(level, labels, rng)
    shape = (2, items, raters)
    truth = rng.integers(len(values), size=(items, 1))
    codes = np.where(rng.random(shape) < signal, truth, rng.integers(len(values), size=shape))
    return Sample(np.where(rng.random(shape) < missing, -1, codes), values, metric)


def _scale(level, labels, rng):
    if level == "nominal":
        return list(range(labels)), Metric(KINDS[level])
    if level == "multilabel":
        sets = [frozenset(n for n in range(labels) if bits >> n & 1) for bits in range(2**labels)]
        return sets, set_metric(sets, labels)
    numbers = np.append(0, np.cumsum(rng.uniform(0.2, 3, labels - 1)))
    return list(numbers), Metric(KINDS[level], numbers)


def set_metric(sets, labels):
    rows, members = np.array([(row, label) for row, each in enumerate(sets) for label in each]).T
    return Metric(kinds.MULTILABEL, members=Counts.tally(rows, members, len(sets), labels))


def table(rows):
    """Counts from a dense table of items by labels."""
    rows = np.array(rows, dtype=float)
    item, value = np.nonzero(rows)
    return Counts(item, value, rows[item, value], *rows.shape)
