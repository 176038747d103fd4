"""Cutting documents into the units that alpha counts."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from reliability.stats.arrays import Ints, Mask

# Given tokens are those of a CoNLL file, which stand between plain spaces and line breaks.
Unit = Literal["tokens", "given tokens", "characters"]
GAP, OTHER_SPACE, WORD, SINGLE, MARK, _UNKNOWN = range(6)
_CHARACTERS_PER_BLOCK = 1_000_000
_WRITTEN_WITHOUT_SPACES = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan and Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x1950, 0x19FF),  # Tai Le and New Tai Lue
    (0x1A00, 0x1AAF),  # Buginese and Tai Tham
    (0x1B00, 0x1B7F),  # Balinese
    (0x2E80, 0x312F),  # Han radicals, kana and Bopomofo
    (0x3190, 0xA4CF),  # Han and Yi
    (0xA980, 0xA9FF),  # Javanese
    (0xAA60, 0xAADF),  # More Myanmar, and Tai Viet
    (0xF900, 0xFAFF),  # More Han
    (0xFF66, 0xFF9F),  # Narrow katakana
    (0x1B000, 0x1B16F),  # Old kana
    (0x20000, 0x3FFFF),  # Rare Han
)


def class_of(character: str) -> int:
    if character.isspace():
        return GAP if character in " \n" else OTHER_SPACE
    if unicodedata.category(character).startswith("M"):
        return MARK
    is_unspaced = not character.isascii() and any(
        low <= ord(character) <= high for low, high in _WRITTEN_WITHOUT_SPACES
    )
    return WORD if (character.isalnum() or character == "_") and not is_unspaced else SINGLE


@dataclass(frozen=True, eq=False)
class Characters:
    """The class of every character of some documents, laid end to end with a gap before each."""

    classes: Ints
    starts: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> Characters:
        starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
        classes, known = np.zeros(starts[-1], dtype=np.uint8), np.full(0x110000, _UNKNOWN, dtype=np.uint8)
        known[:128] = [class_of(chr(code)) for code in range(128)]
        cuts = np.flatnonzero(np.diff(starts[:-1] // _CHARACTERS_PER_BLOCK, prepend=-1)).tolist()
        for first, last in pairwise([*cuts, len(texts)]):
            block = "\n".join(texts[first:last])
            found: Ints
            if block.isascii():
                found = np.frombuffer(block.encode().translate(known[:256].tobytes()), dtype=np.uint8)
            else:
                codes = np.frombuffer(block.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
                found = known.take(codes)
                if len(new := np.unique(codes[found == _UNKNOWN])):
                    known[new] = [class_of(chr(code)) for code in new.tolist()]
                    found = known.take(codes)
            classes[starts[first] : starts[first] + len(found)] = found
        return cls(classes, starts)

    def is_space(self, places: Ints) -> Mask:
        return self.classes[places] <= OTHER_SPACE

    def unit_starts(self, unit: Unit) -> Ints:
        """The place of each unit's first character."""
        classes = self.classes
        if unit == "characters":
            return np.flatnonzero(classes > OTHER_SPACE)
        if unit == "given tokens":
            return np.flatnonzero((classes[1:] != GAP) & (classes[:-1] == GAP)) + 1
        marks = np.flatnonzero(classes == MARK)
        if len(marks):
            # A mark takes the class of the character that carries it, so that it does not end a word.
            carrier = np.maximum.accumulate(np.where(np.diff(marks, prepend=-1) > 1, marks - 1, 0))
            classes = classes.copy()
            classes[marks] = np.where(classes[carrier] == WORD, WORD, SINGLE)
        is_word, opens = classes == WORD, classes == SINGLE
        opens[1:] |= is_word[1:] > is_word[:-1]
        opens[marks] = self.is_space(marks - 1)
        return np.flatnonzero(opens)


def units_by_text(texts: Sequence[str], unit: Unit) -> Iterator[list[tuple[int, int]]]:
    """The start and end of each unit, document by document."""
    characters = Characters.of(texts)
    places = characters.unit_starts(unit)
    bounds = pairwise(np.searchsorted(places, characters.starts).tolist())
    for text, base, (first, last) in zip(texts, characters.starts, bounds, strict=False):
        edges = pairwise([*(places[first:last] - base).tolist(), len(text)])
        yield [(start, start + len(text[start:end].rstrip())) for start, end in edges]
