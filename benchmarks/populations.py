"""Simulated populations of items, from which studies with a known truth are drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from reliability.stats import kinds
from reliability.stats.counts import Counts
from reliability.stats.metric import Metric
from reliability.study.kinds import KINDS

SET_LABELS = 4


@dataclass(frozen=True)
class Population:
    """Each rating is an item's hidden score plus noise; `signal` is the item's share of the variance.

    A skewed population gives about 90% of its ratings to one label, or has a long upper tail.
    """

    kind: str
    skewed: bool
    signal: float
    # The correlation of an item's hidden scores in two runs; below 1, the pools of raters differ.
    shared: float = 1.0

    def draw(
        self, items: int, raters: int, runs: int, rng: np.random.Generator
    ) -> tuple[list[Counts], Metric]:
        scores = {"nominal": 3, "multilabel": SET_LABELS}.get(self.kind, 1)
        hidden = np.sqrt(self.signal) * rng.standard_normal((1, items, 1, scores))
        if self.shared < 1:
            own = np.sqrt(self.signal) * rng.standard_normal((runs, items, 1, scores))
            hidden = np.sqrt(self.shared) * hidden + np.sqrt(1 - self.shared) * own
        seen = hidden + np.sqrt(1 - self.signal) * rng.standard_normal((runs, items, raters, scores))
        values, metric, n_values = self._rate(seen)
        item = np.repeat(np.arange(items), raters)
        return [Counts.tally(item, run.ravel(), items, n_values) for run in values], metric

    def _rate(self, seen: np.ndarray) -> tuple[np.ndarray, Metric, int]:
        score = seen[..., 0]
        if self.kind == "binary":
            return (
                (score > ndtri(0.9 if self.skewed else 0.5)).astype(int),
                Metric(kinds.NOMINAL, np.arange(2.0)),
                2,
            )
        if self.kind == "nominal":
            return (seen + np.array([2.23 * self.skewed, 0, 0])).argmax(axis=-1), Metric(kinds.NOMINAL), 3
        if self.kind == "ordinal":
            cuts = ndtri([0.9, 0.94, 0.97, 0.99] if self.skewed else [0.2, 0.4, 0.6, 0.8])
            return np.searchsorted(cuts, score), Metric(kinds.ORDINAL, np.arange(5.0)), 5
        if self.kind == "multilabel":
            bits = 1 << np.arange(SET_LABELS)
            sets, labels = np.nonzero(np.arange(2**SET_LABELS)[:, None] & bits)
            members = Counts.tally(sets, labels, 2**SET_LABELS, SET_LABELS)
            picked = seen > ndtri(0.9 if self.skewed else 0.5)
            return picked @ bits, Metric(kinds.MULTILABEL, members=members), 2**SET_LABELS
        numbers = np.exp(0.6 * score) if self.skewed else np.maximum(5 + score, 0)
        distinct, codes = np.unique(numbers.round(1), return_inverse=True)
        level = "ratio" if self.kind == "ratio" else "interval"
        return codes.reshape(score.shape), Metric(KINDS[level], distinct), len(distinct)


@dataclass(frozen=True, eq=False)
class Shares:
    """Each item is a random row of `shares`, which holds its chance of getting each label."""

    shares: np.ndarray
    level: str = "nominal"

    @classmethod
    def even_noise(cls, prevalence: list[int], skill: float = 0.65, level: str = "nominal") -> "Shares":
        """A rater gives the true label with the chance `skill`, and otherwise any label."""
        labels = len(prevalence)
        return cls(np.repeat(skill * np.eye(labels) + (1 - skill) / labels, prevalence, axis=0), level)

    @classmethod
    def unequal(cls, prevalence: list[int], skills: Iterable[float], level: str = "nominal") -> "Shares":
        """Like `even_noise`, but each item has one of the `skills`."""
        return cls(np.vstack([cls.even_noise(prevalence, skill).shares for skill in skills]), level)

    def draw(
        self, items: int, raters: int, runs: int, rng: np.random.Generator
    ) -> tuple[list[Counts], Metric]:
        chosen, labels = rng.choice(self.shares, items), self.shares.shape[1]
        metric = (
            Metric(kinds.NOMINAL)
            if self.level == "nominal"
            else Metric(KINDS[self.level], np.arange(labels * 1.0))
        )
        return [panel(chosen, raters, rng) for _ in range(runs)], metric


def panel(shares: np.ndarray, raters: int | np.ndarray, rng: np.random.Generator) -> Counts:
    """Ratings of items (rows) that have these chances of each label."""
    votes = rng.multinomial(raters, shares)
    item, label = np.nonzero(votes)
    return Counts(item, label, votes[item, label].astype(float), *shares.shape)


def joined(first: Counts, second: Counts) -> Counts:
    """One run that holds the items of both."""
    both = replace(first, n_items=first.n_items + second.n_items)
    return both.plus(replace(second, item=second.item + first.n_items))
