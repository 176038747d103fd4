"""A question's ratings as numbers about systems."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.memo import Results, remembered
from reliability.notices.wording import names
from reliability.stats.arrays import Floats, Ints, Mask
from reliability.study.column import Column
from reliability.study.grouping import Grouping
from reliability.study.records import AS_SHOWN, AS_TURNED
from reliability.study.spelling import find, number
from reliability.systems.stats.bradley_terry import Compared
from reliability.systems.stats.means import Rated

_FOR_THE_LEFT = {"left": 1.0, "right": 0.0, "tie": 0.5}


@dataclass(frozen=True, eq=False)
class Judgments:
    """Those of all runs and raters, judges included. `rows` gives each one's row in the records.

    `share_of` is the label whose share is the score, and `reason` says why there are no scores.
    """

    systems: list[str]
    everything: Rated | Compared
    rows: Ints
    share_of: str | None = None
    reason: str | None = None
    against_itself: int = 0

    def among(self, records: Mask) -> Rated | Compared:
        kept = records[self.rows]
        return self.everything if kept.all() else self.everything.take(kept)


def judgments(results: Results) -> Judgments:
    return _judgments(Results(results.study, results.settings))


@remembered()
def _judgments(results: Results) -> Judgments:
    records, share_of = results.question.records, _counted_label(results)
    item, weights = records["item"].codes, records.weights()
    weight = np.ones(len(records)) if weights is None else weights
    given = records.get("input")
    # An item without an input is an input of its own.
    inputs = np.where(given.blank, item + len(given.values), given.codes)
    n_inputs = len(given.values) + len(records["item"].values)
    is_judge = records["rater"].where(results.question.judges.__contains__)
    is_anonymous = records["rater"].blank[~is_judge].any()
    rater = None if is_anonymous else records["rater"].sorted().codes
    columns = [records[key] for key in ("system", "left", "right") if key in records]
    systems = Grouping.by(Column.concat(columns))
    sizes = n_inputs, len(systems.names)
    if "system" in records:
        value, reason = _values(results, share_of)
        rows = np.flatnonzero(~np.isnan(value))
        rated = Rated(item, inputs, systems.codes, rater, value, weight, *sizes).take(rows)
        return Judgments(systems.names, rated, rows, share_of, reason)
    left, right = np.split(systems.codes, 2)
    shown, turned = (records[key].numbers(_FOR_THE_LEFT.get) for key in (AS_SHOWN, AS_TURNED))
    first, second = (np.flatnonzero(~np.isnan(each) & (left != right)) for each in (shown, turned))
    rows = np.append(first, second)
    compared = Compared(
        item[rows],
        inputs[rows],
        np.append(left[first], right[second]),
        np.append(right[first], left[second]),
        None if rater is None else rater[rows],
        np.append(shown[first], 1 - turned[second]),
        weight[rows],
        *sizes,
    )
    reason = None if len(rows) else "Every judgment compares a system with itself."
    return Judgments(systems.names, compared, rows, None, reason, int(weight[left == right].sum()))


def _counted_label(results: Results) -> str | None:
    study, question = results.study, results.question
    options = study.options.for_question(question.name, study.original.questions)
    wanted = options.positive or ("match" if options.reference else None)
    return wanted and (find(wanted, question.scale.labels) or wanted)


def _values(results: Results, share_of: str | None) -> tuple[Floats, str | None]:
    question, label = results.question, results.question.records["label"]
    scale = question.scale
    if share_of:
        return label.numbers(lambda text: float(text == share_of)), None
    if not question.kind.of_sets and all(number(text) is not None for text in scale.labels):
        return label.numbers(number), None
    if scale.places is not None:
        places = {text: float(nth) for nth, text in enumerate(question.order, start=1)}
        return label.numbers((places | dict(zip(scale.labels, scale.places.tolist(), strict=True))).get), None
    return np.full(len(label), np.nan), (
        f"A score needs numbers, and the labels are {names(scale.labels, 4)}. "
        + "Put them in order with --order, or " * (not question.kind.of_sets)
        + f"{'S' if question.kind.of_sets else 's'}core the share of one with --positive."
    )
