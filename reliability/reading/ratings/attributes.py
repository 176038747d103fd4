"""Rater attributes from a separate table, and the attributes that --by and --group name."""

from reliability.notices.errors import InputError
from reliability.notices.files import PARTIAL_RATER_TABLE, RATER_TABLE
from reliability.notices.wording import names, quoted
from reliability.reading.ratings.draft import Draft
from reliability.reading.tables.table import Table
from reliability.study import limits
from reliability.study.fields import did_you_mean
from reliability.study.options import find_name
from reliability.study.records import ITEM_FACT, RATER_FACT, Records


def join_rater_table(draft: Draft, table: Table) -> Draft:
    rater = draft["rater"]
    known = set(rater.tally())
    key = max(table.names, key=lambda name: len(known & set(table[name].tally())))
    row_of = {name: row for row, name in enumerate(table[key].cells())}
    if not known & set(row_of):
        raise InputError(
            f"{table.name} names none of the raters, such as {names(sorted(known), 3)}. "
            "Give it a column of those names."
        )
    attributes = {}
    for name in table.names:
        if name == key or table[name].distinct > limits.GROUPS:
            continue
        if (row := table[name].first_exception(table[key].codes)) is not None:
            raise InputError(
                f"{table.place(row)}: rater {quoted(table[key][row])} has two values of {quoted(name)}. "
                "Keep one row per rater."
            )
        cells = table[name].cells()
        attributes[RATER_FACT + name] = rater.map(
            {each: cells[row_of[each]] if each in row_of else "" for each in rater.values}.__getitem__
        )
    unlisted = len(known - set(row_of))
    draft.ledger.note(
        PARTIAL_RATER_TABLE(files=[table.name], key=key, unlisted=unlisted)
        if unlisted
        else RATER_TABLE(files=[table.name], key=key)
    )
    return draft.put(**attributes)


def chosen_attributes(records: Records, wanted: tuple[str, ...], prefix: str) -> tuple[str, ...]:
    """The names as the study has them."""
    known = records.facts(prefix)
    noun, flag = ("an item", "--by") if prefix == ITEM_FACT else ("a rater", "--group")
    found = []
    for name in wanted:
        match = find_name(name, known)
        if match is None:
            hint = did_you_mean(name, known) or (
                f" Choose from {names(known, joiner='or')}." if known else ""
            )
            raise InputError(f"{flag} needs {noun} attribute, and {quoted(name)} is not one.{hint}")
        found.append(match)
    return tuple(dict.fromkeys(found))
