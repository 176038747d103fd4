"""The raters of a small team, two at a time, as clinical reviewers ask for them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reliability.analysis.memo import remembered
from reliability.analysis.run_results import ItemRun, RunResults
from reliability.stats.arrays import Floats
from reliability.stats.coefficients import weighted_kappas
from reliability.stats.counts import Counts, shared_items
from reliability.stats.estimate import Estimate
from reliability.stats.kinds import NOMINAL
from reliability.stats.measurement import Limits, limits_of_agreement
from reliability.stats.metric import Metric
from reliability.stats.stability import contingency
from reliability.stats.xrr import xrr
from reliability.study.scale import Scale

MOST_RATERS = 10


@dataclass(frozen=True, eq=False)
class RaterPair:
    """Two raters, with each one's ratings of the items that both rated."""

    names: tuple[str, str]
    first: Counts
    second: Counts
    scale: Scale

    @property
    def table(self) -> Counts:
        """Items by the first rater's value (rows) and the second's."""
        return contingency(self.first, self.second)

    @property
    def same(self) -> float:
        """The share of items to which both gave the same label."""
        return float(np.mean(self.first.value == self.second.value))

    @property
    def kappas(self) -> dict[str, Estimate]:
        """Cohen's kappa under each of the weights that suit the labels."""
        if self.scale.kind.ordered and self.scale.has_categories:
            return weighted_kappas(self.first, self.second, self.scale.metric.numbers)
        unweighted = xrr(self.first, self.second, Metric(NOMINAL))
        return {"cohen_kappa_unweighted": unweighted}

    @property
    def means_and_differences(self) -> tuple[Floats, Floats]:
        first, second = (self.scale.metric.numbers[each.value] for each in (self.first, self.second))
        return (first + second) / 2, first - second

    @property
    def limits(self) -> Limits:
        return limits_of_agreement(self.means_and_differences[1])


@remembered()
def rater_pairs(run: RunResults) -> list[RaterPair]:
    """The pairs of a run's raters who share any item. A team of more than `MOST_RATERS` has none."""
    ratings = run.data.ratings
    if ratings is None or (run.data.n_raters or 0) > MOST_RATERS or not isinstance(run, ItemRun):
        return []
    own = {
        run.question.raters[rater]: ratings.where(ratings.rater == rater).counts
        for rater in np.flatnonzero(ratings.workloads).tolist()
    }
    pairs = (
        RaterPair((a, b), *shared_items(own[a], own[b]), run.question.scale) for a, b in combinations(own, 2)
    )
    return [pair for pair in pairs if pair.first.n_items]
