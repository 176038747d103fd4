"""Arrow arrays as columns of text."""

from typing import Any

import numpy as np
import pyarrow as pa

from reliability.reading.formats.arrow_codes import coded, coded_in_piles, indices_of
from reliability.reading.formats.cells import cell_text
from reliability.study.column import Column

_ROWS_FOR_PILES = 300_000
# Piles are a copy of the column, which long texts are not worth.
_LONGEST_PILED = 64


def column_of_texts(texts: Any) -> Column:
    """From chunks of strings without nulls, each of which may have a dictionary of its own."""
    if pa.types.is_dictionary(texts.type):
        return _joined([(indices_of(chunk), chunk.dictionary) for chunk in texts.chunks])
    if len(texts) >= _ROWS_FOR_PILES and texts.nbytes <= _LONGEST_PILED * len(texts):
        codes, dictionary = coded_in_piles(texts)
        return Column(codes, dictionary.to_pylist())
    return Column(*_encode(texts))


def _joined(parts: list[tuple[Any, Any]]) -> Column:
    """Parts of a column, each with its codes and its dictionary."""
    codes, values = _encode(pa.chunked_array([dictionary for _, dictionary in parts], pa.string()))
    recoded = np.split(codes, np.cumsum([len(dictionary) for _, dictionary in parts]))
    return Column(np.concatenate([new[old] for new, (old, _) in zip(recoded, parts, strict=False)]), values)


def column_of_any(values: Any) -> Column:
    """From chunks of any type; nulls are blank, and lists and records become JSON."""
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_nested(values.type) or pa.types.is_null(values.type) or pa.types.is_float16(values.type):
        return Column.of(map(cell_text, values.to_pylist()))
    codes, distinct = _encode(values)
    if pa.types.is_float32(values.type):
        distinct = [None if each is None else float(str(np.float32(each))) for each in distinct]
    return Column.coded(codes, map(cell_text, distinct))


def _encode(values: Any) -> tuple[Any, list[Any]]:
    if not len(values):
        return np.zeros(0, dtype=np.int32), []
    codes, dictionary = coded(values)
    return codes, dictionary.to_pylist()
