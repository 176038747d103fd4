"""Alpha within each value of an item attribute."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.stats.estimate import Estimate
from reliability.study.grouping import Grouping
from reliability.study.records import ITEM_FACT
from reliability.study.spelling import natural

BLANK = "(blank)"


@dataclass(frozen=True)
class Slice:
    """The items with one value of an attribute: their number and their alpha in each run."""

    column: str
    value: str
    items: tuple[int, ...]
    alphas: tuple[Estimate, ...]


@remembered()
def slices(analysis: Analysis, column: str) -> list[Slice]:
    """Alpha within each value of one item attribute."""
    study = analysis.study
    per_run = []
    for run in study.main.runs:
        of_item = run.records[ITEM_FACT + column].by_key(run.records["item"].codes, len(study.main.items))
        per_run.append(dict(Grouping.by(of_item, among=run.counts.sizes > 0)))
    found = []
    for value in sorted({value for members in per_run for value in members}, key=natural):
        items = [own.get(value, np.zeros(0, dtype=int)) for own in per_run]
        alphas = tuple(run.alpha_of_items(own) for run, own in zip(analysis.runs, items, strict=True))
        found.append(Slice(column, value or BLANK, tuple(map(len, items)), alphas))
    return found


def chosen_slices(analysis: Analysis) -> list[Slice]:
    """The slices for every attribute that the study's options name."""
    return [each for column in analysis.study.options.by for each in slices(analysis, column)]
