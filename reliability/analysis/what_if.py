"""What an edit would do to the main numbers, and which merges would help most."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.kinds import scoring_of
from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.stats.arrays import mean_of_defined
from reliability.stats.estimate import finite

# A smaller gain would be printed as 0.00.
LEAST_GAIN = 0.005
MOST_MERGES = 5


@dataclass(frozen=True)
class Headline:
    """Alpha as a mean over the runs, and xRR and ground-truth alpha as means over their pairs."""

    alpha: float | None
    xrr: float | None
    ground_truth: float | None


@dataclass(frozen=True)
class Merge:
    labels: tuple[str, str]
    alpha: float
    gain: float


def headline(analysis: Analysis) -> Headline:
    """The three numbers by which the effect of an edit is shown."""
    pairs = analysis.pairs
    return Headline(
        mean_alpha(analysis),
        _mean([pair.replication.xrr.number for pair in pairs]),
        _mean([pair.ground_truth.alpha.number for pair in pairs]),
    )


@remembered()
def helpful_merges(analysis: Analysis) -> list[Merge]:
    """The merges of two labels that would raise mean alpha most, best first.

    Only labels that are confused more often than by chance merge, or on a scale neighbours.
    """
    labels, before = analysis.question.scale.categories, mean_alpha(analysis)
    if len(labels) < 3 or before is None or analysis.question.scale.is_measurement:
        return []
    merges = []
    for kept, gone in scoring_of(analysis.kind).merge_candidates(analysis, MOST_MERGES):
        after = alpha_if_merged(analysis, kept, gone)
        if after is not None and after > before + LEAST_GAIN:
            merges.append(Merge((labels[kept], labels[gone]), after, after - before))
    return sorted(merges, key=lambda merge: -merge.gain)[:MOST_MERGES]


def mean_alpha(analysis: Analysis) -> float | None:
    """Alpha, averaged over the runs in which it is defined."""
    return _mean([run.alpha.number for run in analysis.runs])


def alpha_if_merged(analysis: Analysis, kept: int, gone: int) -> float | None:
    """The mean alpha over the runs if two labels were one."""
    return _mean([run.alpha_if_merged(kept, gone) for run in analysis.runs])


def _mean(values: list[float]) -> float | None:
    return finite(float(mean_of_defined(np.array(values))))
