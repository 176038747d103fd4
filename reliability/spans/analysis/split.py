"""The disagreement on spans by its kind, since each kind needs a different change to the guidelines."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.spans.analysis.results import span_runs
from reliability.spans.stats.matching import BOUNDARY, LABEL, MISSED
from reliability.stats.arrays import Floats, divide

Cause = Literal["missed", "label", "boundary"]
CAUSES: dict[Cause, int] = {"missed": MISSED, "label": LABEL, "boundary": BOUNDARY}


@dataclass(frozen=True, eq=False)
class Split:
    """Over all runs. A comparison is one span against one other rater of its document.

    `outcomes` has a row for each label, and `confusions` counts the label that the other rater gave instead.
    """

    outcomes: Floats
    confusions: Floats

    def share(self, cause: Cause, label: int | None = None) -> float:
        """Of the comparisons of all spans, or of one label's."""
        own = self.outcomes.sum(axis=0) if label is None else self.outcomes[label]
        return float(divide(own[CAUSES[cause]], own.sum()))

    def part(self, cause: Cause) -> float:
        """Of the disagreement."""
        return float(divide(self.share(cause), sum(map(self.share, CAUSES))))

    @property
    def causes(self) -> list[Cause]:
        """Those that occur, the largest first."""
        return sorted((cause for cause in CAUSES if self.share(cause) > 0), key=self.share, reverse=True)

    def worst_label(self, cause: Cause) -> int:
        """The one with the most such comparisons."""
        return int(self.outcomes[:, CAUSES[cause]].argmax())

    def confused_with(self, label: int) -> int | None:
        return int(self.confusions[label].argmax()) if self.confusions[label].any() else None


@remembered()
def split(analysis: Analysis) -> Split:
    runs = span_runs(analysis.runs)
    confusions = runs[0].scored.matches.confusions(np.any([run.pairs_within for run in runs], axis=0))
    return Split(np.sum([run.outcomes for run in runs], axis=0), confusions.dense())
