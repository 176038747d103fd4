"""Whether a model judge ranks the systems as people do, and what its further ratings add."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.memo import remembered
from reliability.stats.arrays import divide, sum_by
from reliability.stats.estimate import Estimate
from reliability.systems.analysis.run import Position, RunSystems, position_of, ranking_of, runs_of
from reliability.systems.stats import reruns
from reliability.systems.stats.bradley_terry import Compared
from reliability.systems.stats.means import Rated, score_variances
from reliability.systems.stats.ranking import Ranking, with_interval
from reliability.systems.stats.reruns import OrderAgreement, order_agreement


@dataclass(frozen=True)
class SystemsJudge:
    """A model's ranking against the people's.

    `ratings_saved` is how many more human ratings would give intervals as narrow as `corrected`.
    """

    name: str
    ranking: Ranking
    agreement: OrderAgreement
    favours: list[str]
    underrates: list[str]
    corrected: dict[str, Estimate]
    ratings_saved: int | None
    position: Position | None


@dataclass(frozen=True)
class Panels:
    """How alike two panels of people rank the systems: this run and `rerun`, or else halves of its raters."""

    kendall: float | None
    same_order: float | None
    rerun: str | None = None


@remembered()
def judges_of(run: RunSystems) -> list[SystemsJudge]:
    rated = {name: run.of_judge(name) for name in run.question.judges}
    return [_judge(run, name, own) for name, own in rated.items() if len(own.item)]


def _judge(run: RunSystems, name: str, own: Rated | Compared) -> SystemsJudge:
    ranking, people, order = ranking_of(own), run.people, run.ranking.order.tolist()
    favour = reruns.favour(people, own)  # type: ignore[type-var]
    scores, saved = {}, None
    if found := reruns.corrected(people, own):  # type: ignore[type-var]
        spread = (found.variances, found.freedom)
        variances, freedom = score_variances(*spread, run.mix) if run.mix else spread
        scores = {
            run.systems[each]: with_interval(found.scores[each], variances[each], freedom[each])
            if found.weights[each]
            else run.ranking.scores[each]
            for each in sorted(order, key=lambda each: -np.nan_to_num(found.scores[each], nan=-np.inf))
        }
        sides = [people.system] if isinstance(people, Rated) else [people.left, people.right]
        ratings = np.mean([sum_by(side, people.weight, people.n_systems) for side in sides], axis=0)
        saved = round(float(np.nansum(ratings * (divide(people.fit.variances, found.variances, 1) - 1))))
    return SystemsJudge(
        name,
        ranking,
        order_agreement(run.ranking.above, ranking.above),
        [run.systems[each] for each in order if favour[each] > 0],
        [run.systems[each] for each in order if favour[each] < 0],
        scores,
        saved,
        position_of(own),
    )


@remembered("seed")
def panels(run: RunSystems) -> Panels:
    for other in (each for each in runs_of(run) if each.name != run.name):
        found = order_agreement(run.ranking.above, other.ranking.above)
        if found.same_order is not None:
            return Panels(found.kendall, found.same_order, other.name)
    return Panels(*reruns.between_halves(run.people, run.settings.seed))  # type: ignore[type-var]
