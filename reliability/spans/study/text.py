"""How a rating of spans is written in a study: `[[start, end, ...], [label, ...]]`.

A null label continues the span before it. While files are read, a third list may hold each span's quote.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from reliability.spans.stats.marks import Marks
from reliability.stats.arrays import factorize
from reliability.study.column import Column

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
    offsets = [edge for span in spans for piece in span.pieces for edge in piece]
    labels = [label for span in spans for label in (span.label, *[None] * (len(span.pieces) - 1))]
    return as_json([offsets, labels, quotes] if any(quotes) else [offsets, labels])


def spans_in(text: str) -> list[Span]:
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
    """Each distinct offset and label is written once."""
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
    """A span whose new label is blank goes. Its rating stays, as the rater did read the document."""
    names = Column.of(map(rename, labels)).sorted()
    kept, marks = ~names.blank[marks.label], replace(marks, label=names.codes[marks.label])
    return marks.where(kept), names.values


def relabelled(ratings: Column, rename: Callable[[str], str]) -> Column:
    ratings = ratings.compact()
    marks, labels = renamed(*marks_of(parsed(ratings.values)), rename)
    return Column.coded(ratings.codes, texts_of(marks.distinct(), labels))
