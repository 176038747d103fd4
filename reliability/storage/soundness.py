"""Whether a saved study is one that the reader could have made, as all later steps take on trust."""

import math
from collections.abc import Iterable

import numpy as np

from reliability.stats.arrays import pair_keys
from reliability.study import limits
from reliability.study.question import Question
from reliability.study.records import AGAIN, ITEM_FACT, RATER_FACT, Records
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
        and question.notation.are_sound(question)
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


def _has_repeats(records: Records) -> bool:
    item, rater = records["item"], records["rater"]
    keys = pair_keys(
        pair_keys(records["run"].codes, item.codes, len(item.values)), rater.codes, len(rater.values)
    )
    keys = np.sort(keys[~rater.blank & records.get(AGAIN).blank])
    return bool((keys[1:] == keys[:-1]).any())
