"""The model judges of a run as contestants, scored against the people's majority vote."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.memo import Results, remembered
from reliability.stats.alpha import alpha
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate
from reliability.stats.kinds import NOMINAL
from reliability.stats.metric import Metric
from reliability.systems.stats import leaderboard
from reliability.systems.stats.ranking import SIGNIFICANCE

NO_MAJORITY = "Accuracy needs one category a rating, and these ratings are measurements or sets."


@dataclass(frozen=True)
class Lead:
    """The first model is the more accurate. `survives` is the share of redrawn labels that keep it so."""

    models: tuple[str, str]
    difference: Estimate
    p_value: float | None
    survives: float | None

    @property
    def is_real(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANCE


@dataclass(frozen=True)
class Board:
    """One run's models against the people's majority vote. `accuracies` are best first."""

    run: str
    accuracies: dict[str, Estimate]
    fresh_panel: Estimate
    leads: list[Lead]

    def ranks(self, model: str) -> tuple[int, int]:
        """The best and the worst rank that the tests leave possible."""
        real = [
            each.models[:: 1 if each.difference.number > 0 else -1] for each in self.leads if each.is_real
        ]
        better, worse = (sum(pair[side] == model for pair in real) for side in (1, 0))
        return 1 + better, len(self.accuracies) - worse


@remembered()
def _votes(results: Results, name: str) -> tuple[Counts, dict[str, Counts]]:
    """The votes of the people, and those of each model."""
    everyone, models = results.question.with_judges, results.question.judges
    run = everyone.runs[everyone.run_names.index(name)].whole
    rater, item, weights = run.records["rater"], run.records["item"].codes, run.records.weights()

    def tally(rows: np.ndarray) -> Counts:
        own = None if weights is None else weights[rows]
        return Counts.tally(item[rows], run.value[rows], len(everyone.items), run.n_values, own)

    present = [model for model in models if model in rater.tally()]
    return tally(~rater.where(models.__contains__)), {
        each: tally(rater.where(each.__eq__)) for each in present
    }


def accuracy(results: Results, run: str, model: str) -> Estimate:
    if not results.question.kind.votes_for_one:
        return Estimate.undefined(NO_MAJORITY)
    people, models = _votes(results, run)
    return leaderboard.accuracy(people, models[model])


@remembered("seed")
def boards(results: Results) -> list[Board]:
    """A leaderboard for each run that has a model."""
    question = results.question
    if not question.judges or not question.kind.votes_for_one:
        return []
    return [_board(results, run) for run in question.run_names if _votes(results, run)[1]]


def _board(results: Results, run: str) -> Board:
    people, models = _votes(results, run)
    names, agreement = list(models), alpha(people, Metric(NOMINAL)).value
    found = leaderboard.leaderboard(people, list(models.values()), agreement, results.settings.seed)
    accuracies = {name: accuracy(results, run, name) for name in names}
    return Board(
        run,
        dict(sorted(accuracies.items(), key=lambda pair: -(pair[1].value or 0))),
        found.fresh_panel,
        [
            Lead((names[each.models[0]], names[each.models[1]]), each.difference, each.p_value, each.survives)
            for each in found.gaps
        ],
    )
