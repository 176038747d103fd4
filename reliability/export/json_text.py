"""Values as JSON text. It is ASCII, so that no terminal acts on a character of it."""

import codecs
import json
from typing import Any

import orjson

MOST_INDENTED = 300_000
_ESCAPE = "reliability.json"
# JSON never holds this byte as it is.
_MARK = b"\0"


def _escaped(error: Any) -> tuple[str, int]:
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_ESCAPE, _escaped)


def as_ascii(value: object) -> bytes:
    written = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    return written if written.isascii() else written.decode().encode("ascii", _ESCAPE)


class JsonWriter:
    """Writes a document around parts that are text already, without copying those."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def place_for(self, text: bytes) -> object:
        """To put in the document, as often as the text belongs there."""
        self._parts.append(text)
        return orjson.Fragment(b"%b%d%b" % (_MARK, len(self._parts) - 1, _MARK))

    def pieces(self, document: object) -> list[bytes]:
        """Only a small document is indented."""
        pieces = as_ascii(document).split(_MARK)
        pieces[1::2] = [self._parts[int(nth)] for nth in pieces[1::2]]
        if sum(map(len, pieces)) < MOST_INDENTED:
            pieces = [json.dumps(json.loads(b"".join(pieces)), indent=2).encode()]
        return [*pieces, b"\n"]
