"""Whether a saved study is one that the reader could have made, as all later steps take on trust."""

import math
from collections.abc import Iterable

import numpy as np

from reliability.spans.study.text import spans_in
from reliability.stats.arrays import pair_keys
from reliability.stats.kinds import KINDS
from reliability.study import limits
from reliability.study.question import Question
from reliability.study.records import AGAIN, ITEM_FACT, RATER_FACT, Records
from reliability.study.spelling import number, set_labels
from reliability.study.study import Study

_NUMBERS = ("count", "round", "gold_seen", "gold_right")


def is_sound(study: Study) -> bool:
    """Some damage raises a LookupError, a TypeError or a ValueError instead."""
    options, main = study.options, study.main
    facts = [*(ITEM_FACT + name for name in options.by), *(RATER_FACT + name for name in options.group)]
    return (
        all(key in main.records for key in facts)
        and all(map(_is_sound_question, study.by_name.values()))
        and all(
            _are(str, [each.name, each.sha256 or "", each.read_as, *each.left_out])
            and type(each.sha256) in (str, type(None))
            and _are_counts([each.rows, *each.left_out.values()])
            for each in study.sources
        )
    )


def _are(kind: type, values: Iterable[object]) -> bool:
    return all(type(each) is kind for each in values)


def _are_counts(values: Iterable[int]) -> bool:
    return all(type(each) is int and 0 <= each <= limits.RATINGS for each in values)


def _is_sound_question(question: Question) -> bool:
    records = question.records
    return (
        _are(str, [*question.order, *question.judges])
        and len(set(question.order)) == len(question.order)
        and question.aggregate in (None, "majority", "median", "mean")
        and _are_counts(each.ratings for each in question.losses)
        and not any(records[key].blank.any() for key in ("run", "item", "label"))
        and _has_whole_columns(records)
        and _has_labels_of_its_kind(question)
        and not _has_repeats(records)
        and question.is_usable
    )


def _has_whole_columns(records: Records) -> bool:
    numbers = (float(text) for key in _NUMBERS for text in records.get(key).compact().values if text)
    together = (("left", "right"), ("gold_seen", "gold_right"))
    counts = records.weights()
    return (
        all(map(math.isfinite, numbers))
        and all((one in records) == (other in records) for one, other in together)
        and (counts is None or bool(((counts >= 1) & (counts <= limits.RATINGS_PER_ITEM)).all()))
    )


def _has_labels_of_its_kind(question: Question) -> bool:
    kind, records = KINDS[question.level], question.records
    labels = list(records["label"].tally())
    if not kind.whole_items:
        item, label = records["item"], records["label"]
        lengths = records["text"].by_key(item.codes, len(item.values)).numbers(len)[item.codes]
        return bool((label.compact().numbers(_last_offset) <= lengths).all())
    if kind.of_sets:
        return all(_are(str, set_labels(text)) for text in labels)
    if not kind.ordered:
        return True
    if question.order and (kind.ranked or any(number(text) is None for text in labels)):
        return set(labels) <= set(question.order)
    lowest = max(kind.lowest, -limits.LARGEST_NUMBER)
    return all(
        (value := number(text)) is not None and lowest <= value <= limits.LARGEST_NUMBER for text in labels
    )


def _last_offset(rating: str) -> float:
    """Infinite for a span that could lie in no text."""
    spans = spans_in(rating)
    pieces = [piece for span in spans for piece in span.pieces]
    is_whole = all(_are(int, piece) and 0 <= piece[0] < piece[1] for piece in pieces)
    is_named = all(type(span.label) is str and span.label for span in spans)
    return max((end for _, end in pieces), default=0) if is_whole and is_named else math.inf


def _has_repeats(records: Records) -> bool:
    item, rater = records["item"], records["rater"]
    keys = pair_keys(
        pair_keys(records["run"].codes, item.codes, len(item.values)), rater.codes, len(rater.values)
    )
    keys = np.sort(keys[~rater.blank & records.get(AGAIN).blank])
    return bool((keys[1:] == keys[:-1]).any())
