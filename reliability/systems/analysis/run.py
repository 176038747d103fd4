"""The systems in one run."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.memo import Results, remembered
from reliability.stats.estimate import Estimate, finite
from reliability.study.records import AGAIN
from reliability.systems.analysis.judgments import judgments
from reliability.systems.stats import bradley_terry
from reliability.systems.stats.bradley_terry import Compared
from reliability.systems.stats.means import Rated
from reliability.systems.stats.ranking import Ranking
from reliability.systems.stats.rated import rated_ranking
from reliability.systems.stats.rater_mix import RaterMix, rater_mix
from reliability.systems.stats.settling import Settling, settling


@dataclass(frozen=True)
class Standing:
    system: str
    items: int
    score: Estimate
    rank: int | None
    best_rank: int
    worst_rank: int
    win_rate: float | None


@dataclass(frozen=True)
class Difference:
    """The first system ranks above the second. `keeps_order` is the chance that a rerun says so too."""

    systems: tuple[str, str]
    difference: Estimate
    p_value: float | None
    is_real: bool
    keeps_order: float | None
    inputs: int


@dataclass(frozen=True)
class Position:
    """The left's share of the judgments that were not ties, and its win rate between equal systems."""

    left_share: Estimate
    left_advantage: Estimate
    ties: float

    @property
    def pull(self) -> Estimate:
        return (
            self.left_share
            if self.left_advantage.reason == bradley_terry.ENDLESS_PULL
            else self.left_advantage
        )

    @property
    def preferred(self) -> str | None:
        found = self.pull
        if found.low is None or found.high is None or found.low <= 0.5 <= found.high:
            return None
        return "left" if found.low > 0.5 else "right"


@dataclass(frozen=True, eq=False)
class RunSystems(Results):
    name: str

    @property
    def key(self) -> str:
        return self.name

    @property
    def systems(self) -> list[str]:
        return judgments(self).systems

    def of_judge(self, name: str) -> Rated | Compared:
        records = self.question.records
        return judgments(self).among(
            records["run"].where(self.name.__eq__) & records["rater"].where(name.__eq__)
        )

    @property
    @remembered()
    def people(self) -> Rated | Compared:
        records = self.question.records
        is_judge = records["rater"].where(self.question.judges.__contains__)
        is_counted = ~is_judge & records.get(AGAIN).blank
        return judgments(self).among(records["run"].where(self.name.__eq__) & is_counted)

    @property
    def is_side_by_side(self) -> bool:
        return "system" not in self.question.records

    @property
    @remembered()
    def mix(self) -> RaterMix | None:
        return rater_mix(self.people) if isinstance(self.people, Rated) else None

    @property
    def is_confounded(self) -> bool:
        return self.mix is not None and self.mix.is_confounded

    @property
    @remembered()
    def ranking(self) -> Ranking:
        return ranking_of(self.people, self.mix)

    @property
    @remembered()
    def standings(self) -> list[Standing]:
        """Best first."""
        found, people = self.ranking, self.people
        rates = people.win_rates if isinstance(people, Compared) else np.full(len(self.systems), np.nan)
        best, worst = found.best_ranks, found.worst_ranks
        return [
            Standing(
                self.systems[system],
                int(found.items[system]),
                found.scores[system],
                None if np.isnan(found.ranks[system]) else int(found.ranks[system]),
                int(best[system]),
                int(worst[system]),
                finite(rates[system]),
            )
            for system in found.order.tolist()
        ]

    @property
    @remembered()
    def differences(self) -> list[Difference]:
        return self._differences(*(each.tolist() for each in self.ranking.pairs))

    @property
    def neighbours(self) -> list[Difference]:
        order = self.ranking.order.tolist()
        return self._differences(order[:-1], order[1:])

    def difference(self, one: str, other: str) -> Difference:
        order = self.ranking.order.tolist()
        first, second = sorted(map(self.systems.index, (one, other)), key=order.index)
        return self._differences([first], [second])[0]

    def _differences(self, firsts: list[int], seconds: list[int]) -> list[Difference]:
        gaps, keeps, systems = self.ranking.gaps, self.ranking.keeps_order, self.systems
        return [
            Difference(
                (systems[a], systems[b]),
                gaps.estimate(a, b),
                finite(gaps.p_values[a, b]),
                bool(gaps.beats[a, b] or gaps.beats[b, a]),
                finite(keeps[a, b]),
                int(gaps.inputs[a, b]),
            )
            for a, b in zip(firsts, seconds, strict=True)
        ]

    @property
    def real_differences(self) -> int:
        return int(self.ranking.gaps.beats.sum())

    @property
    def order_repeats(self) -> float | None:
        return self.ranking.order_repeats

    @property
    def ratings_per_item(self) -> float:
        return float(self.people.weight.sum() / np.count_nonzero(np.bincount(self.people.item)))

    def settling(self, pair: Difference) -> Settling:
        first, second = map(self.systems.index, pair.systems)
        noise = self.people.rating_noise if isinstance(self.people, Rated) else None
        return settling(self.ranking.gaps, (first, second), self.ratings_per_item, noise)

    @property
    @remembered()
    def position(self) -> Position | None:
        return position_of(self.people)


def ranking_of(found: Rated | Compared, mix: RaterMix | None = None) -> Ranking:
    if isinstance(found, Compared):
        return bradley_terry.compared_ranking(found)
    return rated_ranking(found, mix or rater_mix(found))


def position_of(found: Rated | Compared) -> Position | None:
    if isinstance(found, Rated):
        return None
    ties = float(np.average(found.value == 0.5, weights=found.weight))
    return Position(bradley_terry.left_share(found), bradley_terry.left_advantage(found), ties)


def runs_of(results: Results) -> list[RunSystems]:
    """Those that have scores; none in a study without systems."""
    if not results.question.has_systems:
        return []
    runs = (RunSystems(results.study, results.settings, name) for name in results.question.run_names)
    return [run for run in runs if len(run.people.item)]
