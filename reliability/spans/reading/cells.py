"""The cells in which the annotation tools write spans, as the ratings of a span question."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.wording import quoted
from reliability.reading.platforms.export import Export, SpanSource
from reliability.reading.tables.lists import as_list, part_text
from reliability.reading.tables.roles import named
from reliability.reading.tables.table import Table
from reliability.spans.notices import DOCUMENT_COLUMN
from reliability.spans.reading.offsets import CODE_POINTS, bad_edges, misfit
from reliability.spans.study.text import LARGEST_OFFSET, NOTHING_MARKED, as_json, spans_in
from reliability.stats.arrays import Mask
from reliability.study.column import Column
from reliability.study.options import ReadOptions
from reliability.study.question_names import find_name

UNLABELLED = "marked"
OFFSET_NAMES = (("start", "end"), ("start_offset", "end_offset"), ("begin", "end"))
# These have a start and an end too, in seconds or in a table's rows.
_NOT_OF_TEXT = {"channel", "instant", "startOffset", "points", "x"}
# Label Studio's answers about a span, which repeat its offsets.
_ABOUT_A_SPAN = {"choices", "taxonomy", "rating", "number"}
_NOT_A_SPAN = _NOT_OF_TEXT | _ABOUT_A_SPAN
_ROWS_EXAMINED = 200


def span_cell(parts: Sequence[Any]) -> str | None:
    """From a tool's list of spans. None if anything in it is not a stretch of text."""
    offsets, labels, quotes = list[Any](), list[str | None](), list[str | None]()
    for part in parts:
        if isinstance(part, list) and len(part) == 3:
            edges, given, quote = part[:2], part[2], None
        elif isinstance(part, dict) and _NOT_A_SPAN.isdisjoint(part):
            edges, given, quote = _edges(part), part.get("labels", part.get("label")), part.get("text")
        else:
            return None
        if not edges or isinstance(quote, list):
            return None
        for label in (given if isinstance(given, list) else [given]) or [None]:
            offsets += edges
            labels.append(part_text(label) or UNLABELLED)
            labels += [None] * (len(edges) // 2 - 1)
            quotes.append(quote if isinstance(quote, str) else None)
    if not {*map(type, offsets)} <= {int} or max(map(abs, offsets), default=0) >= LARGEST_OFFSET:
        return None
    return as_json([offsets, labels, quotes] if any(quotes) else [offsets, labels])


def _edges(part: dict[str, Any]) -> list[Any]:
    """The start and end of each piece in turn; none if it has no such thing."""
    if pieces := part.get("pieces"):
        are_pairs = isinstance(pieces, list) and all(
            isinstance(each, list) and len(each) == 2 for each in pieces
        )
        return [edge for piece in pieces for edge in piece] if are_pairs else []
    for start, end in OFFSET_NAMES:
        if start in part and end in part:
            return [part[start], part[end]]
    return []


def _listed(cell: str) -> str | None:
    parts = as_list(cell)
    return None if parts is None else span_cell(parts)


def span_column(column: Column, rating_in: Callable[[str], str | None] = _listed) -> Column | None:
    """None unless every filled cell holds spans."""
    cells, column = [], column.compact()
    for text in column.values:
        cells.append(text and rating_in(text))
        if cells[-1] is None:
            return None
    return Column.coded(column.codes, (cell or "" for cell in cells))


def with_spans(
    export: Export,
    options: ReadOptions,
    documents: Sequence[str],
    *,
    counting: str = CODE_POINTS,
    read: Mask | None = None,
    skipped: Mask | None = None,
    lists_unopened: bool = False,
    known: str = "",
    rating_in: Callable[[str], str | None] = _listed,
) -> Export:
    """Those of the export's unsupported questions that hold stretches of text become span questions.

    Their text is one of `documents`. In the `read` rows a blank cell means that nothing was marked, and the
    `skipped` rows are no rating. A `known` question is of spans even if the file has none.
    """
    table, sources, notices = export.table, {}, []
    for name in export.unsupported if documents else ():
        column = span_column(table[name], rating_in) if name in table else Column.constant("", len(table))
        if column is None or not (name == known or set(column.tally()) - {NOTHING_MARKED}):
            continue
        codes = column.codes if read is None else np.where(read & column.blank, -2, column.codes)
        codes = codes if skipped is None else np.where(skipped, -1, codes)
        column = Column.coded(codes, [*column.values, NOTHING_MARKED, ""])
        text = find_name(options.text or "", table.names) or _document(table, column, documents)
        if len(documents) > 1 and not options.text:
            notices.append(DOCUMENT_COLUMN(files=[table.name], question=name, column=text))
        table, sources[name] = (
            table.put({name: column}),
            SpanSource(text, counting, lists_unopened=lists_unopened),
        )
    unsupported = tuple(name for name in export.unsupported if name not in sources)
    return replace(export, table=table, spans=sources, unsupported=unsupported).noting(*notices)


def _document(table: Table, spans: Column, documents: Sequence[str]) -> str:
    """The column that the quotes and offsets fit best. The exports do not name it."""
    rows = np.flatnonzero(~spans.blank)[:_ROWS_EXAMINED].tolist()
    ratings = [(row, spans_in(spans[row]), [*json.loads(spans[row]), ()][2]) for row in rows]

    def faults(name: str) -> tuple[int, int, bool]:
        texts = table[name].as_written
        misfits = sum(misfit(own, quotes, texts[row]) is not None for row, own, quotes in ratings)
        # Where all columns fail alike, the refusal should be about the likeliest.
        cuts = 0 if misfits else sum(bad_edges(own, texts[row]) for row, own, _ in ratings)
        return misfits, cuts, not named([name], "text")

    return min(documents, key=faults) if documents[1:] else documents[0]


def not_spans(place: object, cell: str) -> InputError:
    return InputError(
        f"{place}: {quoted(cell)} is not a list of spans. Spans need a start, an end, a label and the "
        "text of "
        "their document. If the labels are of whole items, correct --level."
    )
