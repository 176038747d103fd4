"""What a study's files gave when they were first read, kept so that no later release can change it."""

import hashlib
import json
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reliability.storage.recipe import DAMAGE, Recipe, from_entries, to_entries
from reliability.study.column import Column
from reliability.study.options import ReadOptions
from reliability.study.question import Question
from reliability.study.study import Study

# Workspaces hold the digests that this module makes, so none of them may ever change.
Hashes = NDArray[np.uint64]
_SCORED = (
    *("run", "label", "count", "round", "batch", "again", "gold_seen", "gold_right"),
    *("input", "system", "left", "right"),
)


@dataclass(frozen=True)
class KeptReading:
    """How some files were read under some options. Release 2 left no more than `size` and `shape`.

    Attributes:
        size: What was found, in words.
        shape: The study's `shape_of`.
        ratings: The study's `ratings_of`.
        options: The user's options, with any answers that were found for them.
        stated: Options that give every role, level and question, and leave a reader nothing to choose.
    """

    size: str = ""
    shape: str = ""
    ratings: str = ""
    options: str = ""
    stated: str = ""


def options_as_text(options: ReadOptions) -> str:
    return json.dumps(to_entries(Recipe(options=options)), sort_keys=True)


def options_in(text: str) -> ReadOptions | None:
    """The options in a text from `options_as_text`, or None if it is blank or damaged."""
    try:
        return from_entries(json.loads(text)).options
    except DAMAGE:
        return None


def inputs_of(recipe: Recipe) -> str:
    """A digest of all that a reading depends on: the files and the reading options."""
    return _digest([[[file.name, file.sha256] for file in recipe.files], options_as_text(recipe.options)])


def shape_of(study: Study) -> str:
    """A digest of the questions' names, levels, runs and counts."""
    return shape_of_outlines([outline_of(each) for each in study.original.by_name.values()])


def outline_of(question: Question) -> str:
    """One question's part of a shape."""
    counts = len(question.items), len(question.raters), len(question.scale.labels), len(question.records)
    return json.dumps([question.name, question.level, question.run_names, question.order, *counts])


def shape_of_outlines(outlines: list[str]) -> str:
    return hashlib.sha256(f"[{', '.join(outlines)}]".encode()).hexdigest()[:16]


def ratings_of(study: Study) -> str:
    """A digest of the shape and of every rating, in whatever order they stand."""
    rows = (_row_hashes(each, ("item", "rater", *_SCORED)) for each in study.original.by_name.values())
    return _digest([shape_of(study), [int(each.sum()) for each in rows]])


def numbers_of(study: Study) -> str:
    """A digest that is equal for two studies that differ only in what they call their items and raters."""
    sums = []
    for question in study.original.by_name.values():
        rows = _row_hashes(question, _SCORED)
        for key in ("item", "rater", "item"):
            rows = _mixed(_with_fellows(rows, question.records[key]))
        sums.append(int(rows.sum()))
    return _digest(sums)


def _row_hashes(question: Question, keys: tuple[str, ...]) -> Hashes:
    """A blank cell counts as a missing column does."""
    records = question.records
    rows = np.zeros(len(records), dtype=np.uint64)
    for key in (each for each in keys if each in records):
        texts = records[key].values
        hashes = [zlib.crc32(f"{key}:{text}".encode(errors="replace")) if text else 0 for text in texts]
        rows += _mixed(np.array(hashes, dtype=np.uint64))[records[key].codes]
    return _mixed(rows)


def _with_fellows(rows: Hashes, column: Column) -> Hashes:
    """Each row's hash, plus that of all the rows with the same text in this column."""
    totals = np.zeros(len(column.values), dtype=np.uint64)
    np.add.at(totals, column.codes, rows)
    return rows + _mixed(totals)[column.codes]


def _mixed(hashes: Hashes) -> Hashes:
    """The last step of SplitMix64, after which different hashes do not add up alike."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        hashes = (hashes ^ (hashes >> np.uint64(shift))) * np.uint64(factor)
    return hashes


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
