"""JSON with a record for each item, whose ratings are an object from rater to label."""

import re
from collections import defaultdict

import numpy as np

from reliability.reading.platforms.export import Export
from reliability.reading.tables.roles import named, names_a_rater, role_of
from reliability.reading.tables.table import Table
from reliability.study.column import Column
from reliability.study.options import ReadOptions

_ROWS_EXAMINED = 50
# More keys than a set of labels or questions has, of which each record holds few.
_MANY_KEYS, _SPARSE = 12, 0.5
_RATER, _LABEL = "rater", "label"
# An address, or a worker's ID on MTurk.
_RATER_ID = re.compile(r"\S+@\S+\.\w+|A[A-Z0-9]{11,}")
# For each key of the object, the column of each of its fields. A bare label is the field "".
Members = dict[str, dict[str, str]]


def recognize(table: Table, options: ReadOptions) -> Export | None:
    chosen = (*options.label, *options.ignore, *options.judge)
    is_chosen_flat = options.layout not in (None, "long") or options.rater not in (None, _RATER)
    if table.delimiter or is_chosen_flat or any("." in name and name in table for name in chosen):
        return None
    maps: dict[str, Members] = defaultdict(lambda: defaultdict(dict))
    for name in table.names:
        holder, dot, rest = name.partition(".")
        key, _, field = (rest, "", "") if "@" in rest else rest.partition(".")
        if dot and key:
            maps[holder][key][field] = name
    lists = [name for name in named(table.names, _RATER) if name.partition(".")[0] not in maps]
    found = {name: members for name, members in maps.items() if _is_by_rater(table, name, members, lists)}
    if not found or any(not _lists_keys(table, name, next(iter(found.values()))) for name in lists):
        return None
    return Export(_unfolded(table.without(lists), found), layout="long")


def _is_by_rater(table: Table, holder: str, members: Members, lists: list[str]) -> bool:
    """The keys could as well be labels with their votes, or questions with their answers."""
    if len(members) < 2 or len({tuple(sorted(fields)) == ("",) for fields in members.values()}) > 1:
        return False
    if any(_lists_keys(table, name, members) for name in lists):
        return True
    if role_of(holder).says(_RATER) or all(names_a_rater(key) or _RATER_ID.fullmatch(key) for key in members):
        return True
    columns = [table[next(iter(fields.values()))] for fields in members.values()]
    is_sparse = sum(each.filled for each in columns) < _SPARSE * len(table) * len(columns)
    may_be_votes = all(text[0].isdigit() for each in columns for text in each.tally(5))
    return len(members) >= _MANY_KEYS and is_sparse and role_of(holder).kind == _LABEL and not may_be_votes


def _lists_keys(table: Table, name: str, members: Members) -> bool:
    cells = table[name].tally(_ROWS_EXAMINED)
    parts = {part.strip() for text in cells for part in re.split(r"""[][,;|"']""", text)} - {""}
    return len(parts) > 1 and parts <= set(members)


def _unfolded(table: Table, found: dict[str, Members]) -> Table:
    cells: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
    for holder, members in found.items():
        for rater, fields in members.items():
            for field, name in fields.items():
                title = (
                    f"{holder}.{field}" if field and (len(found) > 1 or field in table) else field or holder
                )
                column = table[name]
                for row in np.flatnonzero(~column.blank).tolist():
                    cells[row, rater][_LABEL if role_of(title).kind == _RATER else title] = column[row]
    rest = table.without(
        name for members in found.values() for fields in members.values() for name in fields.values()
    )
    if not named(rest.names, "item"):
        rest = rest.put({"item": Column.of(f"row {row + 1}" for row in range(len(table)))})
    entries = [
        (row, {_RATER: rater, **cells[row, rater]}) for row, rater in sorted(cells, key=lambda pair: pair[0])
    ]
    return rest.unfold(entries)
