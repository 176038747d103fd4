"""The labels of a study, their order, and the level at which they are compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reliability.stats.arrays import Floats, Ints
from reliability.stats.counts import Counts
from reliability.stats.kinds import INTERVAL, ORDINAL, Aggregate, Kind, Level
from reliability.stats.metric import Metric
from reliability.study.kinds import KINDS
from reliability.study.spelling import labels_of_sets, numbers, set_labels

# More distinct numbers than this are measurements, and get no statistics of their own.
MOST_NUMERIC_CATEGORIES = 101
MOST_STEPS = 11


@dataclass(frozen=True, eq=False)
class Scale:
    """A value is what one rating says: a label or, in a multi-label task, a set of labels."""

    labels: list[str]
    values: list[str]
    metric: Metric
    # Each label's number, or its position from 1; None for words without an order.
    places: Floats | None = None

    @classmethod
    def of(cls, texts: Sequence[str], level: Level, order: Sequence[str] = ()) -> tuple[Scale, Ints]:
        """`scale_of_values`, by the name of the level."""
        return scale_of_values(KINDS[level], texts, order)

    @property
    def kind(self) -> Kind:
        return self.metric.kind

    @property
    def has_categories(self) -> bool:
        return not self.kind.graded or len(self.labels) <= MOST_NUMERIC_CATEGORIES

    @property
    def categories(self) -> list[str]:
        """The labels that get statistics of their own."""
        return self.labels if self.has_categories else []

    @property
    def is_measurement(self) -> bool:
        """Numbers so fine that an exact match, or any one value, says nothing."""
        return self.kind.measured and len(self.labels) > MOST_STEPS

    def aggregated_by(self, aggregate: Aggregate | None) -> Metric | None:
        """The metric on which such final labels are made and compared; None where they cannot be."""
        if aggregate == "mean":
            return None if self.places is None else Metric(INTERVAL, self.places)
        if aggregate in (None, self.kind.aggregate):
            return self.metric
        if self.kind.ordered:
            return self.metric.aggregated_by(aggregate)
        return None if self.places is None else Metric(ORDINAL, self.places)

    def shown(self, value: int) -> str:
        text = self.values[value]
        return " + ".join(set_labels(text)) or "(none)" if self.kind.of_sets else text


def scale_of_values(kind: Kind, texts: Sequence[str], order: Sequence[str]) -> tuple[Scale, Ints]:
    """The scale of distinct labels for whole items, and each one's code on it."""
    if kind.of_sets:
        return _of_sets(kind, texts, order)
    values = numbers(texts)
    are_numbers = not np.isnan(values).any()
    places = values if are_numbers and (kind.numeric or not order) else _places(texts, order)
    ascending = np.argsort(places, kind="stable")
    labels, places = np.array(texts, dtype=object)[ascending].tolist(), places[ascending]
    if kind.graded:
        metric = Metric(kind, places)
    else:
        metric = Metric(kind, np.arange(2.0)) if len(labels) == 2 else Metric(kind)
    code = np.empty(len(texts), dtype=np.int32)
    code[ascending] = np.arange(len(texts))
    # Numbers that lie on no straight scale have neither a mean nor a median.
    is_straight = kind.ordered or (not kind.numeric and (order or are_numbers))
    return Scale(labels, labels, metric, places if is_straight else None), code


def _places(texts: Sequence[str], order: Sequence[str]) -> Floats:
    """Positions under `order`, with other labels after them; else numbers; else code-point order."""
    if not order and not np.isnan(values := numbers(texts)).any():
        return values
    position = {text: i for i, text in enumerate(dict.fromkeys([*order, *sorted(texts)]), start=1)}
    return np.array([position[text] for text in texts], dtype=np.float64)


def _of_sets(kind: Kind, texts: Sequence[str], order: Sequence[str]) -> tuple[Scale, Ints]:
    values = sorted(texts)
    sets = labels_of_sets(values)
    found = sorted({label for labels in sets for label in labels})
    labels = [found[i] for i in np.argsort(_places(found, order), kind="stable").tolist()]
    label_code, value_code = ({text: i for i, text in enumerate(each)} for each in (labels, values))
    owner = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
    member = np.array([label_code[label] for each in sets for label in each], dtype=np.int64)
    metric = Metric(kind, members=Counts.tally(owner, member, len(sets), len(labels)))
    return Scale(labels, values, metric), np.array([value_code[text] for text in texts], dtype=np.int32)
