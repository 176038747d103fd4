"""Headings that say two things: a question and a rater or item, as in `ann_tone`; or a role and its slot."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse, product

from reliability.reading.tables.roles import role_of, words_of
from reliability.study.spelling import number

Parts = tuple[str, str]
_TOKEN = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_WORD = re.compile(r"[^\W_]+")
_JOINERS = " _-.:,/|›[]()"
_REPEATED = re.compile(r"(.*) \((\d+)\)")
_NUMBERED_SLOT, _LETTERED_SLOT = re.compile(r"(.*\D)(\d+)(\D*)"), re.compile(r"(.+[ _.-])([A-Za-z])()")
_TOKENS_A_PART, _FILLS_A_GRID = 3, 0.75


@dataclass(frozen=True)
class Grid:
    """Each column's two parts. The first is the one that is tried as the question."""

    parts: Mapping[str, Parts]

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(first for first, _ in self.parts.values()))

    @property
    def others(self) -> list[str]:
        return list(dict.fromkeys(second for _, second in self.parts.values()))

    def columns_of(self, question: str) -> list[str]:
        return [name for name, (first, _) in self.parts.items() if first == question]

    def turned(self) -> "Grid":
        return Grid({name: (second, first) for name, (first, second) in self.parts.items()})


def grids_of(headings: Mapping[str, str]) -> list[Grid]:
    """The fullest grid that the columns' headings form, both ways round; or none."""
    headings = {name: heading for name, heading in headings.items() if number(heading) is None}
    found = [grid for split in _splits() if (grid := _grid(headings, split))]
    if not found:
        return []
    # "ann_tone_score" also splits as "ann_tone" and "score", which fills fewer columns or a smaller share.
    best = max(
        found, key=lambda grid: (len(grid.parts), len(grid.parts) / len(grid.questions) / len(grid.others))
    )
    return [best, best.turned()]


def slots_of(names: Iterable[str]) -> dict[Parts, dict[str, str]]:
    """For each heading that recurs with a number or letter, as "coder1" does, its column in each slot."""
    found: defaultdict[Parts, dict[str, str]] = defaultdict(dict)
    for name in names:
        if match := _NUMBERED_SLOT.fullmatch(name) or _LETTERED_SLOT.fullmatch(name):
            found[match[1], match[3]][match[2]] = name
    return {around: columns for around, columns in found.items() if len(columns) > 1}


def slot_title(around: Parts, beside: Parts) -> str:
    """What a heading says apart from its slot: "score" for "rater1_score" beside "rater1"."""
    before, after = _stripped(around)
    return after if after and around[0] == beside[0] else " ".join(filter(None, (before, after)))


def completed(names: list[str], word: str) -> dict[str, str]:
    """Headings with what goes without saying: beside "ann_certainty", a plain "ann" is "ann_label"."""
    headings = {name: name for name in names}
    for name, mark in product(filterfalse(_REPEATED.fullmatch, names), "_. "):
        first, last = name.rpartition(mark)[0], name.partition(mark)[2]
        if first in headings and number(first) is None:
            headings[first] = f"{first}{mark}{word}"
        elif last in headings and number(last) is None:
            headings[last] = f"{word}{mark}{last}"
    return headings


def _grid(headings: Mapping[str, str], split: Callable[[str], Parts | None]) -> Grid | None:
    parts = {name: found for name, heading in headings.items() if (found := split(heading)) and all(found)}
    spelled: dict[str, str] = {}
    parts = {
        name: (spelled.setdefault(a.casefold(), a), spelled.setdefault(b.casefold(), b))
        for name, (a, b) in parts.items()
    }
    while True:
        across: list[defaultdict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
        for first, second in parts.values():
            across[0][first].add(second)
            across[1][second].add(first)
        kept = {
            name: (a, b) for name, (a, b) in parts.items() if len(across[0][a]) > 1 and len(across[1][b]) > 1
        }
        if len(kept) == len(parts):
            break
        parts = kept
    is_full = len(set(parts.values())) == len(parts) >= _FILLS_A_GRID * len(across[0]) * len(across[1])
    if not parts or not is_full or all(map(_ends_in_a_rater_word, across[0])):
        return None
    firsts, seconds = (_without_common_words(list(side)) for side in across)
    return Grid({name: (firsts[a], seconds[b]) for name, (a, b) in parts.items()})


def _ends_in_a_rater_word(part: str) -> bool:
    """In "tone_coder_A", the word belongs to the A, and would make a rater of the tone."""
    words = words_of(part)
    return len(words) > 1 and role_of(words[-1]).says("rater")


def _without_common_words(parts: list[str]) -> dict[str, str]:
    """ "quality ann" and "quality bo" are ann and bo, but "coder 1" and "coder 2" need their word."""
    words = [_WORD.findall(part) for part in parts]
    common = set(words[0]).intersection(*words)
    rest = [" ".join(word for word in own if word not in common) for own in words]
    are_names = (
        common and all(len(each) > 1 and each.isalpha() for each in rest) and len(set(rest)) == len(rest)
    )
    return dict(zip(parts, rest if are_names else parts, strict=True))


def _splits() -> Iterator[Callable[[str], Parts | None]]:
    yield _by_repeat
    for mark in (" › ", " - ", ": ", " ["):
        yield lambda heading, mark=mark: _stripped(heading.rpartition(mark)[::2])  # type: ignore[misc]
    for mark in ("_", ".", " "):
        yield lambda heading, mark=mark: _stripped(heading.partition(mark)[::2])  # type: ignore[misc]
        yield lambda heading, mark=mark: _stripped(heading.rpartition(mark)[::2])  # type: ignore[misc]
    for position in (*range(1, _TOKENS_A_PART + 1), *range(-_TOKENS_A_PART, 0)):
        yield lambda heading, position=position: _at_token(heading, position)  # type: ignore[misc]


def _by_repeat(heading: str) -> Parts:
    """A form that asks the same questions of each item repeats their headings, which were then numbered."""
    found = _REPEATED.fullmatch(heading)
    return (found[1], found[2]) if found else (heading, "1")


def _at_token(heading: str, position: int) -> Parts | None:
    starts = [found.start() for found in _TOKEN.finditer(heading[:200])]
    return (
        _stripped((heading[: starts[position]], heading[starts[position] :]))
        if len(starts) > abs(position)
        else None
    )


def _stripped(parts: Sequence[str]) -> Parts:
    return parts[0].strip(_JOINERS), parts[1].strip(_JOINERS)
