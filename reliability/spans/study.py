"""How spans are written in a study.

A rating is `[[start, end, ...], [label, ...]]`. A null label continues the span before it, and while files
are read a third list may hold each span's quote. A decision is written for people to read and type:
`[[0, 3, "PER"], [8, 12, 20, 24, "LOC"]]`.
"""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.wording import names, quoted
from reliability.spans.stats.corpus import Marks
from reliability.stats.arrays import Ints, factorize
from reliability.stats.counts import Counts
from reliability.stats.kinds import Kind
from reliability.stats.metric import Metric
from reliability.study.column import Column
from reliability.study.question import EMPTY_SET, Question, Scale
from reliability.study.records import Records
from reliability.study.spelling import find

NOTHING_MARKED = "[[],[]]"
LARGEST_OFFSET = 10**9
as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class Span(NamedTuple):
    """Several `pieces`, each a start and an end, make a discontinuous span."""

    pieces: tuple[tuple[int, int], ...]
    label: str

    def quote(self, text: str) -> str:
        return " … ".join(text[start:end] for start, end in self.pieces)


def spans_text(spans: Sequence[Span], quotes: Sequence[str | None] = ()) -> str:
    """Spans as a rating writes them."""
    offsets = [edge for span in spans for piece in span.pieces for edge in piece]
    labels = [label for span in spans for label in (span.label, *[None] * (len(span.pieces) - 1))]
    return as_json([offsets, labels, quotes] if any(quotes) else [offsets, labels])


def spans_in(text: str) -> list[Span]:
    """The spans of a rating."""
    offsets, labels, *_ = json.loads(text)
    spans: list[Span] = []
    for start, end, label in zip(offsets[::2], offsets[1::2], labels, strict=True):
        if label is None:
            spans[-1] = Span((*spans[-1].pieces, (start, end)), spans[-1].label)
        else:
            spans.append(Span(((start, end),), label))
    return spans


def parsed(texts: Sequence[str]) -> list[Any]:
    return json.loads(f"[{','.join(texts)}]")


def marks_of(ratings: Sequence[Any]) -> tuple[Marks, list[str]]:
    """From parsed ratings: their spans, and the labels that the codes stand for, in code-point order."""
    sizes = [len(each[1]) for each in ratings]
    offsets = np.fromiter(chain.from_iterable(each[0] for each in ratings), np.int32, 2 * sum(sizes))
    written = list(chain.from_iterable(each[1] for each in ratings))
    labels = sorted(set(written) - {None})
    code = {None: -1} | {label: nth for nth, label in enumerate(labels)}
    label = np.fromiter(map(code.__getitem__, written), np.int32, len(written))
    opens, rating = label >= 0, np.repeat(np.arange(len(ratings)), sizes)
    label = label[opens][np.cumsum(opens) - 1]
    return Marks(rating, label, offsets[::2].copy(), offsets[1::2].copy(), opens, len(ratings)), labels


def texts_of(marks: Marks, labels: Sequence[str]) -> list[str]:
    """The ratings that hold these spans. Each distinct offset and label is formatted only once."""
    edges = np.column_stack([marks.start, marks.end]).ravel()
    lowest = int(edges.min(initial=0))
    distinct, codes = factorize(edges - lowest)
    offsets = np.array(list(map(str, (distinct + lowest).tolist())), dtype=object)[codes].tolist()
    written = np.array([*map(as_json, labels), "null"], dtype=object)
    names = written[np.where(marks.opens, marks.label, -1)].tolist()
    return [
        f"[[{','.join(offsets[2 * first : 2 * last])}],[{','.join(names[first:last])}]]"
        for first, last in pairwise(marks.bounds.tolist())
    ]


def renamed(marks: Marks, labels: Sequence[str], rename: Callable[[str], str]) -> tuple[Marks, list[str]]:
    """The spans under new labels. One whose label is blank goes, and its rating stays."""
    names = Column.of(map(rename, labels)).sorted()
    kept, marks = ~names.blank[marks.label], replace(marks, label=names.codes[marks.label])
    return marks.where(kept), names.values


@dataclass(frozen=True, eq=False)
class SpanScale(Scale):
    """Its values are whole ratings, and `marks` holds the spans of each."""

    marks: Marks = field(kw_only=True)


def scale(kind: Kind, ratings: Sequence[str], _order: Sequence[str]) -> tuple[Scale, Ints]:
    marks, labels = marks_of(parsed(ratings))
    members = Counts.tally(marks.rating[marks.firsts], marks.label[marks.firsts], len(ratings), len(labels))
    found = SpanScale(labels, list(ratings), Metric(kind, members=members), marks=marks)
    return found, np.arange(len(ratings), dtype=np.int32)


def relabelled(_kind: Kind, records: Records, rename: Callable[[str], str]) -> Records:
    ratings = records["label"].compact()
    marks, labels = renamed(*marks_of(parsed(ratings.values)), rename)
    return records.put(label=Column.coded(ratings.codes, texts_of(marks.distinct(), labels)))


def are_sound(question: Question) -> bool:
    records, item = question.records, question.records["item"]
    lengths = records["text"].by_key(item.codes, len(item.values)).numbers(len)[item.codes]
    return bool((records["label"].compact().numbers(_last_offset) <= lengths).all())


def _last_offset(rating: str) -> float:
    """Where a rating's last span ends; infinite if a span could lie in no text."""
    spans = spans_in(rating)
    pieces = [piece for span in spans for piece in span.pieces]
    is_whole = all(type(start) is type(end) is int and 0 <= start < end for start, end in pieces)
    is_named = all(type(span.label) is str and span.label for span in spans)
    return max((end for _, end in pieces), default=0) if is_whole and is_named else math.inf


def as_label(spans: Iterable[Span]) -> str:
    """Spans as a decision writes them."""
    rows = [[*(edge for piece in span.pieces for edge in piece), span.label] for span in sorted(set(spans))]
    return json.dumps(rows, ensure_ascii=False)


def spans_of_label(label: str) -> list[Span]:
    """The spans of a decision."""
    try:
        rows = json.loads(label)
    except (ValueError, RecursionError):
        rows = None
    if not isinstance(rows, list) or not all(map(_is_span, rows)):
        raise InputError(
            f'{quoted(label)} is not a list of spans. Write them as [[0, 3, "PER"]], or [] for none.'
        )
    return [Span(tuple(zip(row[:-1:2], row[1::2], strict=True)), row[-1]) for row in rows]


def _is_span(row: Any) -> bool:
    is_shaped = isinstance(row, list) and len(row) >= 3 and len(row) % 2 == 1
    return is_shaped and isinstance(row[-1], str) and all(type(edge) is int for edge in row[:-1])


def renamed_decision(_question: Question, label: str, new_names: Mapping[str, str]) -> str:
    return _with_labels_renamed(label, lambda name: new_names.get(name, name))


def _with_labels_renamed(label: str, new_name: Callable[[str], str]) -> str:
    return as_label(Span(span.pieces, new_name(span.label)) for span in spans_of_label(label))


def checked_decision(question: Question, item: str, label: str) -> str:
    """The decided spans within their text, trimmed, and in the study's own spelling."""
    assert question.item_texts is not None
    text, labels = question.item_texts[question.item_codes[item]], question.scale.labels
    label = _with_labels_renamed("[]" if label.strip() == EMPTY_SET else label.strip(), question.present_name)

    def piece(start: int, end: int) -> tuple[int, int]:
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise InputError(
                f"There is nothing to mark from {start} to {end} in a text of {len(text):,} characters."
            )
        return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())

    def span(given: Span) -> Span:
        if (known := find(given.label, labels)) is None:
            raise InputError(f"The study has no label {quoted(given.label)}. It has {names(labels)}.")
        return Span(tuple(piece(*each) for each in given.pieces), known)

    return as_label(map(span, spans_of_label(label)))
