"""A document's final spans as a person reads and writes them: `[[0, 3, "PER"], [8, 12, 20, 24, "LOC"]]`."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from reliability.notices.errors import InputError
from reliability.notices.wording import names, quoted
from reliability.spans.study.text import Span
from reliability.study.spelling import find


def as_label(spans: Iterable[Span]) -> str:
    rows = [[*(edge for piece in span.pieces for edge in piece), span.label] for span in sorted(set(spans))]
    return json.dumps(rows, ensure_ascii=False)


def spans_of_label(label: str) -> list[Span]:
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


def renamed_label(label: str, new_name: Callable[[str], str]) -> str:
    return as_label(Span(span.pieces, new_name(span.label)) for span in spans_of_label(label))


def checked_label(label: str, text: str, labels: Sequence[str]) -> str:
    """Within the text, trimmed, and in the study's own spelling."""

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
