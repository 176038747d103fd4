"""Label Studio wraps each span in two objects, which are nearly all of a large export.

They are packed while the file is parsed, so that they are never all held, nor parsed twice.
"""

from operator import itemgetter
from typing import Any

from reliability.spans.study.text import LARGEST_OFFSET, as_json

# The only key of a packed value. It holds one rating, as `study.spans.text` writes it.
PACKED = "packed spans"
SIGN = b'"from_name"'
_FIELDS = itemgetter("start", "end", "text", "labels")


def pack(found: dict[str, Any]) -> dict[str, Any]:
    """A hook for each JSON object. In an annotation, a control's plain spans become one result."""
    if "result" not in found or not isinstance(found["result"], list):
        return found
    controls: dict[str, list[Any]] = {}
    try:
        for result in found["result"]:
            controls.setdefault(result.get("from_name"), []).append(result)
    except (AttributeError, TypeError):
        return found
    packed = {name: text for name, own in controls.items() if (text := _rating(own))}
    if packed:
        found["result"] = [
            result
            for name, own in controls.items()
            for result in ([{"from_name": name, "value": {PACKED: packed[name]}}] if name in packed else own)
        ]
    return found


def _rating(results: list[Any]) -> str | None:
    """None unless each is a start, an end, a quote and one tidy label, with nothing else."""
    try:
        # A stretch of audio has an `original_length`.
        values = [each["value"] for each in results if "original_length" not in each]
        starts, ends, quotes, lists = zip(*map(_FIELDS, values), strict=True)
        labels = [label for (label,) in lists]
        edges: list[Any] = [0] * (2 * len(starts))
        edges[::2], edges[1::2] = starts, ends
        is_plain = (
            sum(map(len, values)) == 4 * len(results) == 4 * len(values)
            and {*map(type, edges)} == {int}
            and min(edges) >= 0
            and max(edges) < LARGEST_OFFSET
            and {*map(type, lists)} == {list}
            and {*map(type, quotes)} == {str}
            and all(label and label == str.strip(label) for label in set(labels))
        )
    except (KeyError, TypeError, ValueError):
        return None
    return as_json([edges, labels, quotes]) if is_plain else None
