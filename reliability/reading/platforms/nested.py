"""Any file with a row per item that holds its ratings as a list of objects, or as parallel lists."""

from reliability.notices.errors import InputError
from reliability.notices.wording import names
from reliability.reading.formats.cells import cell_text
from reliability.reading.formats.json_records import flatten
from reliability.reading.platforms.export import Export
from reliability.reading.tables.lists import REGION_KEYS, as_list, as_records
from reliability.reading.tables.roles import named, role_of
from reliability.reading.tables.table import Table
from reliability.study.options import ReadOptions


def recognize(table: Table, options: ReadOptions) -> Export | None:
    lists = [name for name in table.names if _holds_lists(table, name)]
    if not lists or set(named(table.names, "rater")) - set(lists):
        return None
    if found := [name for name in lists if _holds_ratings(table, name)]:
        # Lists of one shape, such as the experts' and the crowd's, are runs.
        alike = [
            name for name in found if _keys(table, name) == _keys(table, found[0]) and "run" not in table
        ]
        entries = [
            (row, cells | ({"run": name} if len(alike) > 1 else {}))
            for name in alike or found[:1]
            for row, cells in _from_objects(table, name)
        ]
        unfolded = table.without(alike or found[:1]).unfold(entries)
        # As an article holds its sentences, and each of those its ratings.
        return recognize(unfolded, options) or Export(unfolded, layout="long")
    raters = named(lists, "rater")
    if not raters or len(lists) < 2:
        return None
    sizes = {name: [len(as_list(text) or ()) for text in table[name].cells()] for name in lists}
    parallel = [name for name in lists if sizes[name] == sizes[raters[0]]]
    if len(parallel) < 2:
        other = next(name for name in [*named(lists, "label"), *lists] if name != raters[0])
        row = next(
            i for i, pair in enumerate(zip(sizes[other], sizes[raters[0]], strict=True)) if pair[0] != pair[1]
        )
        raise InputError(
            f"{table.place(row)}: the lists in {names([raters[0], other])} differ in length. "
            "Correct that row."
        )
    entries = []
    for row in range(len(table)):
        columns = [as_list(table[name][row]) or () for name in parallel]
        cells = [
            dict(zip(parallel, map(cell_text, each), strict=True)) for each in zip(*columns, strict=True)
        ]
        entries += [(row, each) for each in cells or [dict.fromkeys(parallel, "")]]
    return Export(table.unfold(entries), layout="long")


def _holds_lists(table: Table, name: str) -> bool:
    texts = table[name].tally(5)
    return bool(texts) and all(as_list(text) is not None for text in texts)


def _keys(table: Table, name: str) -> set[str]:
    return {key for text in table[name].tally(5) for record in as_records(text) or () for key in record}


def _holds_ratings(table: Table, name: str) -> bool:
    keys = _keys(table, name)
    is_named = any(role_of(each).kind in ("rater", "label") for each in (name, *keys))
    return bool(keys) and is_named and not keys & REGION_KEYS


def _from_objects(table: Table, name: str) -> list[tuple[int, dict[str, str]]]:
    entries = []
    for row, text in enumerate(table[name].cells()):
        for record in as_records(text) or [{}]:
            cells = flatten(record, "", table.name)
            entries.append((row, {f"{name}.{key}" if key in table else key: value for key, value in cells}))
    return entries
