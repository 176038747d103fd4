"""Microsoft Forms: an ID, two times and the respondent, then a column for each question."""

from dataclasses import replace
from string import digits

from reliability.reading.platforms.export import Export, likeliest_first
from reliability.reading.platforms.forms import holds_addresses, holds_moments, may_be_sets, with_choices
from reliability.reading.tables.roles import named, role_of, words_of
from reliability.reading.tables.table import Table
from reliability.study.options import ReadOptions

_START = ["id", "start time", "completion time", "email", "name"]
_OWN = ("Last modified time", "Total points", "Quiz feedback", "Grade posted time")
_ENDS_A_CHOICE = ";"
_FEWEST_TURNS = 3


def recognize(table: Table, options: ReadOptions) -> Export | None:
    start, rest = table.names[:5], table.names[5:]
    is_english = [name.casefold() for name in start] == _START
    if not rest or not (is_english or _starts_alike(table)):
        return None
    own, address = _of_the_form(table, rest), table[start[3]]
    signed_in = address.filled == len(table) and (
        not table.says(start[3], "anonymous").any() if is_english else holds_addresses(address)
    )
    people = ([start[3]] if signed_in else []) + named(rest, "rater")
    aside = tuple(name for name in (*start, *own, *people) if name not in people[:1])
    export = Export(table, "Microsoft Forms", "by-rater", rater=next(iter(people), None), housekeeping=aside)
    # A form that is filled in once for each item asks which item it is.
    keys = [name for name in named(rest, "item") if len(words_of(name)) <= 2 and role_of(name).is_key]
    keys = [name for name in keys if 1 < table[name].distinct <= len(table) / 2]
    asked = [name for name in rest if name not in (*aside, *people, *keys)]
    if may_be_sets(options):
        export = with_choices(export, asked, _choices)
    if keys:
        questions = likeliest_first(export.table, [name for name in asked if name not in export.rankings])
        return replace(export, layout="long", inputs=tuple(keys), questions=questions)
    export = replace(export, loops=_repeated(asked))
    # Respondents who keep coming back are rating one item each time, as in any file with a row per rating.
    return None if not is_english and signed_in and address.distinct <= len(table) / 3 else export


def _starts_alike(table: Table) -> bool:
    """The headings are in the owner's language, and so is the word for an anonymous respondent."""
    number, began, ended, address, name = (table[each] for each in table.names[:5])
    if not (holds_moments(began) and holds_moments(ended) and all(map(str.isdigit, number.tally(50)))):
        return False
    others = [text for text in address.tally() if "@" not in text]
    return (
        len(others) <= 1
        and name.first_exception(address.codes) is None
        and not (address.where(others.__contains__) & ~name.blank).any()
    )


def _of_the_form(table: Table, rest: list[str]) -> list[str]:
    """A quiz repeats each question's heading after a word for points, and puts its total before them all."""
    graded = {name: question for name in rest if (question := name.partition(" - ")[2]) in table}
    questions = set(graded.values())
    first = next((nth for nth, name in enumerate(rest) if name in questions), 0)
    return [
        name
        for nth, name in enumerate(rest)
        if nth < first or name in graded or name in _OWN or name.startswith(("Points - ", "Feedback - "))
    ]


def _repeated(names: list[str]) -> dict[str, tuple[str, str]]:
    """A heading that comes again has a number added, which need not count that heading's own turns."""
    turns: dict[str, list[str]] = {}
    for name in names:
        first = name.rstrip(digits).rstrip()
        turns.setdefault(first if first in turns else name, []).append(name)
    return {
        name: (first, str(turn))
        for first, own in turns.items()
        for turn, name in enumerate(own, 1)
        if len(own) >= _FEWEST_TURNS
    }


def _choices(text: str) -> list[str]:
    if not text.endswith(_ENDS_A_CHOICE):
        return [text]
    return [part.strip() for part in text.split(_ENDS_A_CHOICE) if part.strip()]
