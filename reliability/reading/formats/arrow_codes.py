"""Arrow arrays as codes into a dictionary of their values, in the order in which those first occur.

Arrays pass to and from NumPy as buffers, because Arrow's own conversion imports pandas, which is slow.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from reliability.stats.arrays import Ints

_PILES = 32


class _Part(NamedTuple):
    rows: Ints
    texts: Any


class _Pile(NamedTuple):
    rows: Ints
    codes: Ints
    dictionary: Any
    first_rows: Ints


def coded(values: Any) -> tuple[Ints, Any]:
    chunks = [chunk for chunk in values.dictionary_encode(null_encoding="encode").chunks if len(chunk)]
    return np.concatenate(list(map(indices_of, chunks))), chunks[-1].dictionary


def indices_of(chunk: Any) -> Ints:
    return np.frombuffer(chunk.indices.buffers()[1], np.int32, len(chunk), 4 * chunk.indices.offset)


def coded_in_piles(texts: Any) -> tuple[Ints, Any]:
    """The same for strings without nulls, and several times faster when very many of them differ.

    One table of them all would outgrow the processor's cache. That of a pile does not.
    """
    chunks = [chunk for chunk in texts.chunks if len(chunk)]
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        by_pile = zip(*threads.map(_dealt, chunks, np.cumsum([0, *map(len, chunks)])), strict=True)
        piles = list(threads.map(_pile_of, (each for each in by_pile if any(len(p.rows) for p in each))))
    del by_pile
    order = np.argsort(np.concatenate([pile.first_rows for pile in piles]))
    place = np.empty(len(order), dtype=np.int32)
    place[order] = np.arange(len(order))
    codes, earlier = np.empty(len(texts), dtype=np.int32), 0
    for pile in piles:
        codes[pile.rows] = place[earlier:][pile.codes]
        earlier += len(pile.dictionary)
    return codes, _taken(pa.concat_arrays([pile.dictionary for pile in piles]), order)


def _dealt(chunk: Any, first_row: int) -> list[_Part]:
    """A part for each pile. The sum of a text's bytes picks its pile."""
    _, offsets, data = chunk.buffers()
    through = np.cumsum(np.append(np.uint8(0), np.frombuffer(data, np.uint8)), dtype=np.uint8)
    pile = np.diff(through[np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)]) % _PILES
    order, ends = np.argsort(pile, kind="stable"), np.cumsum(np.bincount(pile, minlength=_PILES))
    rows, texts = (order + first_row).astype(np.int32), _taken(chunk, order)
    return [_Part(rows[start:end], texts[start:end]) for start, end in pairwise([0, *ends])]


def _pile_of(parts: tuple[_Part, ...]) -> _Pile:
    rows = np.concatenate([part.rows for part in parts])
    codes, dictionary = coded(pa.chunked_array([part.texts for part in parts]))
    return _Pile(rows, codes, dictionary, rows[np.diff(np.maximum.accumulate(codes), prepend=-1) > 0])


def _taken(values: Any, positions: Ints) -> Any:
    return values.take(pa.Array.from_buffers(pa.int64(), len(positions), [None, pa.py_buffer(positions)]))
