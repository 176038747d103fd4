"""A profile of each rater of a run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reliability.analysis.kinds import Standing, scoring_of
from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.analysis.revisits import revisited
from reliability.analysis.run_results import ItemRun, RunResults
from reliability.stats import raters
from reliability.stats.arrays import Floats, divide
from reliability.stats.estimate import NO_RATERS, Estimate, EstimateArray
from reliability.stats.raters import Flag
from reliability.study.run import Run
from reliability.study.spelling import number

FAR_BEHIND = 0.1
OUT_OF_LINE = ("constant", "random")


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
