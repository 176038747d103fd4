"""Several labels in one cell."""

import json
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from reliability.reading.formats.cells import cell_text
from reliability.study.spelling import folded

SEPARATORS = ("\n", "|", ";", ",")
PATH_JOINER = " > "
REGION_KEYS = {"start", "start_offset", "startOffset", "begin", "offset", "bbox", "x", "left", "points"}
_PYTHON_PART = re.compile(
    r"""\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([-+.0-9]+|None|nan|True|False))\s*,?"""
)


def as_list(text: str) -> list[Any] | None:
    """A JSON list, or a flat one as Python and NumPy print them; None for any other text."""
    if not (text.startswith("[") and text.endswith("]")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        parts: list[Any] = []
        inner, position = text[1:-1].rstrip(), 0
        while part := _PYTHON_PART.match(inner, position):
            single, double, bare = part.groups()
            parts.append(
                None if bare in ("None", "nan") else bare or re.sub(r"\\(.)", r"\1", single or double or "")
            )
            position = part.end()
        return parts if position == len(inner) else None


def as_records(text: str) -> list[dict[str, Any]] | None:
    """A JSON list of objects; None for any other text."""
    parts = as_list(text)
    return parts if parts is not None and all(isinstance(part, dict) for part in parts) else None


def part_text(part: Any) -> str:
    """One entry of a list as a label. A nested list is a path in a taxonomy."""
    text = PATH_JOINER.join(map(cell_text, part)) if isinstance(part, list) else cell_text(part)
    return text.encode(errors="replace").decode().strip()


def split(text: str, separator: str | None) -> list[str]:
    """A cell's entries in order, blank ones included."""
    parts = as_list(text)
    if parts is not None:
        return [part_text(part) for part in parts]
    return list(map(str.strip, text.split(separator))) if separator else [text]


def first_separator(texts: Collection[str]) -> str | None:
    """The first of the usual separators that occurs outside JSON lists."""
    unlisted = [text for text in texts if as_list(text) is None]
    return next((mark for mark in SEPARATORS if any(mark in text for text in unlisted)), None)


def splits_into_labels(texts: Collection[str], separator: str, *, expected: bool) -> bool:
    """Whether the parts are labels in their own right, and not pieces of a label such as "Yes, mostly".

    When sets are `expected`, or a cell is the empty set, only a comma needs evidence: a part that turns up in
    two different cells.
    """
    has_sets = expected or "[]" in texts
    if has_sets and separator != ",":
        return True
    cells = {frozenset(folded(part) for part in split(text, separator) if part) for text in texts}
    if has_sets:
        return max(Counter(part for cell in cells for part in cell).values(), default=0) > 1
    in_sets = {part for cell in cells if len(cell) > 1 for part in cell}
    alone = sum(frozenset([part]) in cells for part in in_sets)
    return alone >= max(2, (0.75 if separator == "," else 0.3) * len(in_sets))
