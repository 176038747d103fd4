"""A run's raters: each against the others, a small team two at a time, and model judges against people."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from reliability.analysis.kinds import Judge, Standing, scoring_of
from reliability.analysis.memo import remembered
from reliability.analysis.pair_results import revisited
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import ItemRun, RunResults
from reliability.stats import raters
from reliability.stats.arrays import Floats, divide
from reliability.stats.coefficients import weighted_kappas
from reliability.stats.counts import Counts, shared_items
from reliability.stats.estimate import NO_RATERS, Estimate, EstimateArray
from reliability.stats.kinds import NOMINAL
from reliability.stats.measurement import Limits, limits_of_agreement
from reliability.stats.metric import Metric
from reliability.stats.raters import Flag
from reliability.stats.stability import contingency
from reliability.stats.xrr import xrr
from reliability.study.question import Scale
from reliability.study.records import Run
from reliability.study.spelling import number

FAR_BEHIND = 0.1
OUT_OF_LINE = ("constant", "random")
MOST_RATERS = 10


class RaterProfile(NamedTuple):
    """Against the other raters of the same items. What the file cannot tell is None.

    Attributes:
        overused_label: The label that the rater gives most in excess of peers, by `overuse` of their ratings.
        offset: On a scale, how far above their peers they rate; negative is harsher.
        self_agreement: How often they gave an item the same label in another run.
    """

    rater: str
    ratings: int
    agreement: Estimate
    flag: Flag
    alpha_without: float | None
    overused_label: str | None
    overuse: float | None
    offset: float | None
    seconds: float | None
    gold_items: int | None
    gold_accuracy: float | None
    repeated_items: int | None
    self_agreement: float | None


@remembered()
def profiles(run: RunResults) -> list[RaterProfile]:
    """A profile of each rater of a run. There are none when the file does not say who rated."""
    return list(map(RaterProfile._make, zip(*profile_columns(run), strict=True)))


@remembered()
def profile_columns(run: RunResults) -> list[Sequence[Any]]:
    """The raters' profiles as a column for each field of `RaterProfile`."""
    ratings, study = run.data.ratings, run.study
    if ratings is None:
        return [[] for _ in RaterProfile._fields]
    pairable, unknown = ratings.pairable(), np.full(ratings.n_raters, np.nan)
    agreement, without, flags = _standing(run)
    label, overuse, offset = np.full(ratings.n_raters, -1), unknown, unknown
    if isinstance(run, ItemRun) and run.kind.ordered:
        offset = raters.offsets(pairable, run.metric.numbers)
    elif isinstance(run, ItemRun) and len(pairable.item):
        label, overuse = raters.favourite_labels(
            *raters.label_use(pairable, run.picks, run.metric.members), pairable.workloads
        )
    seconds = (
        raters.medians(ratings.rater, run.data.records["seconds"].numbers(number), ratings.n_raters)
        if "seconds" in run.data.records
        else unknown
    )
    gold_items, gold_accuracy = _gold(run.data) if "gold_seen" in run.data.records else (unknown, unknown)
    repeated, consistent = _self_consistency(Analysis(study, run.settings))
    who, labels = np.flatnonzero(ratings.workloads), study.main.scale.labels
    return [
        list(map(study.main.raters.__getitem__, who.tolist())),
        ratings.workloads[who].tolist(),
        agreement.take(who),
        list(map(flags.__getitem__, who.tolist())),
        _known(without[who]),
        [labels[each] if each >= 0 else None for each in label[who].tolist()],
        _known(overuse[who]),
        _known(offset[who]),
        _known(seconds[who]),
        _counted(gold_items[who]),
        _known(gold_accuracy[who]),
        _counted(repeated[who]),
        _known(consistent[who]),
    ]


def _known(values: Floats) -> list[float | None]:
    return np.where(np.isfinite(values), values, np.array(None)).tolist()


def _counted(values: Floats) -> list[int | None]:
    return np.where(values > 0, np.nan_to_num(values).astype(int), np.array(None)).tolist()


@remembered()
def _standing(run: RunResults) -> Standing:
    """Each rater's agreement, alpha without them, and flag. These are far cheaper than the profiles."""
    ratings = run.data.ratings
    if ratings is None:
        return EstimateArray.undefined(0, NO_RATERS), np.zeros(0), []
    return scoring_of(run.kind).standing(run, ratings.pairable())


def out_of_line(run: RunResults) -> list[str]:
    """The names of a run's raters who are flagged as constant or random."""
    return [run.question.raters[nth] for nth, flag in enumerate(_standing(run)[2]) if flag in OUT_OF_LINE]


def judged(run: RunResults) -> list[tuple[str, Estimate, Flag]]:
    """The raters with enough ratings for their agreement to mean something."""
    agreement, _, flags = _standing(run)
    who = [nth for nth, flag in enumerate(flags) if flag != "too few"]
    return [
        (run.question.raters[nth], own, flags[nth]) for nth, own in zip(who, agreement.take(who), strict=True)
    ]


def clearly_behind(run: RunResults) -> tuple[list[float], float]:
    """The agreement of unflagged raters who are surely far below the typical one, and that one's."""
    known = [(each, flag) for _, each, flag in judged(run) if each.high is not None]
    typical = float(np.median([each.number for each, _ in known])) if known else np.nan
    in_line = (each for each, flag in known if flag == "in line")
    return [each.number for each in in_line if (each.high or 0) < typical - FAR_BEHIND], typical


def _gold(run: Run) -> tuple[Floats, Floats]:
    rater = run.records["rater"]
    seen, right = (
        run.records[key].by_key(rater.codes, len(rater.values)).numbers(number)
        for key in ("gold_seen", "gold_right")
    )
    return seen, divide(right, seen)


@remembered()
def _self_consistency(analysis: Analysis) -> tuple[Floats, Floats]:
    runs = [run.ratings for run in analysis.question.runs if run.ratings is not None]
    return raters.self_consistency([run.of_items(revisited(analysis)) for run in runs])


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


@remembered("epsilon")
def judges(analysis: Analysis) -> list[Judge]:
    """Each model judge against the people of each run that it rated."""
    if not analysis.question.judges:
        return []
    everyone = analysis.question.with_judges
    return [
        scoring_of(analysis.kind).judge(analysis, everyone, run, name)
        for run in everyone.runs
        for name in analysis.question.judges
        if name in run.records["rater"].tally()
    ]
