"""Google Forms: a timestamp, then a column for each question, and a row per response."""

import re

from reliability.reading.platforms.export import Export
from reliability.reading.platforms.forms import (
    holds,
    holds_addresses,
    holds_moments,
    may_be_sets,
    with_choices,
)
from reliability.reading.tables.profile import ColumnProfile
from reliability.reading.tables.roles import named, names_a_rater, names_an_item, role_of, words_of
from reliability.reading.tables.table import Table
from reliability.study.options import ReadOptions

# These settle it when the other headings are too short to tell a form from a sheet.
_TIMESTAMP = (
    *("timestamp", "zeitstempel", "horodateur", "marca temporal", "carimbo de data/hora", "タイムスタンプ"),
    *(
        "informazioni cronologiche",
        "tijdstempel",
        "sygnatura czasowa",
        "отметка времени",
        "时间戳记",
        "時間戳記",
    ),
    "타임스탬프",
)
_IDENTITY = {"email", "name", "username", "initials"}
_BETWEEN_CHOICES = re.compile(r";(?=\S)")
_POINTS = re.compile(r"(?:[\d.,]+|--) / \d+")
# A question, a row of a grid, a heading that was repeated, or a script without spaces.
_ASKED = re.compile(r".*(?:[?\uff1f\u061f\]]|\(\d+\))|.*[\u0e00-\u0e7f\u3040-\u9fff]{6}.*", re.DOTALL)
_WORDS_A_QUESTION, _FEWEST_QUESTIONS, _COLUMNS_COMPARED, _NEAR_THE_START = 4, 3, 40, 4


def recognize(table: Table, options: ReadOptions) -> Export | None:
    if len(table.names) < 3:
        return None
    first, *rest = table.names
    if first.casefold() in _TIMESTAMP:
        if not all(re.search(r"\d[/.-] ?\d", text) for text in table[first].tally(20)):
            return None
    elif not holds_moments(table[first]) or not _asks_alike(table, rest):
        return None
    # A log with a row per rating can start with a timestamp too.
    keys = [
        name
        for name in named(rest, "item")
        if len(words_of(name)) <= 2 and not _IDENTITY & set(words_of(name))
    ]
    if any(f"{name} (2)" not in table for name in keys):
        return None
    if any(
        table[name].distinct <= len(table) / 3 and role_of(name).is_plainest for name in named(rest, "rater")
    ):
        return None
    start = rest[:_NEAR_THE_START]
    asked = [name for name in start if _IDENTITY & set(words_of(name)) and len(words_of(name)) <= 6]
    addresses = [name for name in start if holds_addresses(table[name])]
    people = list(dict.fromkeys(asked + named(rest, "rater") + addresses))
    quiz = [
        name
        for name in rest
        if name in ("Score", "Total score")
        or name.endswith(("[Score]", "[Feedback]"))
        or _holds_points(table, name, start)
    ]
    export = Export(
        table,
        "Google Forms",
        "by-rater",
        rater=next(iter(people), None),
        housekeeping=(first, *quiz, *people[1:]),
        joins_by_comma=True,
    )
    if not may_be_sets(options):
        return export
    answers = [name for name in rest if name not in (*quiz, *people)]
    return with_choices(export, answers, _BETWEEN_CHOICES.split)


def _holds_points(table: Table, name: str, start: list[str]) -> bool:
    """The total stands near the start, and a question's points under its own name and a word in brackets."""
    is_placed = name.rpartition(" [")[0] in table or (name in start and not names_an_item(name))
    return is_placed and holds(table[name], _POINTS)


def _asks_alike(table: Table, names: list[str]) -> bool:
    """Most headings are questions, and most of those get the same answers."""
    asked = [
        name
        for name in names
        if len(words_of(name)) >= _WORDS_A_QUESTION or _ASKED.fullmatch(name) or names_an_item(name)
    ]
    if len(asked) < max(_FEWEST_QUESTIONS, len(names) / 2) or 2 * sum(map(names_a_rater, asked)) >= len(
        asked
    ):
        return False
    words = [set(ColumnProfile(name, table[name]).words) for name in asked[:_COLUMNS_COMPARED]]
    shared = [own for own in words if sum(bool(own & other) for other in words) > 1]
    return len(shared) >= max(_FEWEST_QUESTIONS, len(words) / 3)
