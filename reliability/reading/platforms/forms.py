"""What surveys and forms share, in any language: times, addresses, and several choices in one cell."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from reliability.notices.files import SEVERAL_CHOICES
from reliability.reading.platforms.export import Export, are_rankings
from reliability.reading.tables.table import Table
from reliability.study.column import Column
from reliability.study.options import ReadOptions
from reliability.study.spelling import set_text

CELLS_EXAMINED = 50
_MOMENT = re.compile(r"\d{1,4}\D{1,2}\d\d?\D{1,2}\d{1,4}\D{1,8}\d\d?[:.]\d\d.{0,30}")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+")


def holds(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(column.filled) and all(map(pattern.fullmatch, column.tally(CELLS_EXAMINED)))


def holds_moments(column: Column) -> bool:
    """Dates with a time of day."""
    return column.filled == len(column) and holds(column, _MOMENT)


def holds_addresses(column: Column) -> bool:
    return holds(column, _ADDRESS)


def may_be_sets(options: ReadOptions) -> bool:
    """Whether the user has left open how cells with several values are read."""
    return not options.separator and not options.decimal and not (options.level and options.kind.graded)


def with_choices(export: Export, columns: list[str], choices_in: Callable[[str], list[str]]) -> Export:
    """Each cell of several choices as a set; and the columns that put their choices in order, as rankings."""
    table = export.table
    cells = {name: {text: choices_in(text) for text in table[name].tally()} for name in columns}
    cells = {name: own for name, own in cells.items() if any(parts != [text] for text, parts in own.items())}
    rankings = _rankings(cells)
    parts = {text: each for name, own in cells.items() if name not in rankings for text, each in own.items()}
    export = replace(
        export, rankings=(*export.rankings, *rankings), housekeeping=(*export.housekeeping, *rankings)
    )
    uses = Counter[str]()
    for name in columns:
        for text, times in table[name].tally().items():
            uses.update(dict.fromkeys(parts.get(text, [text]), int(times)))
    # The marks in a typed answer part nothing that comes up again.
    chosen = {
        text: each
        for text, each in parts.items()
        if each != [text] and any(uses[part] > 1 or part.isdigit() for part in each)
    }
    example = next((text for text, each in chosen.items() if len(each) > 1), None)
    if not chosen:
        return export
    known = {part for each in chosen.values() for part in each}

    def as_set(text: str) -> str:
        each = choices_in(text)
        return (
            set_text(each)
            if text and not known.isdisjoint(each) and (each != [text] or "," in text)
            else text
        )

    export = replace(
        export, table=_changed(table, [name for name in columns if name not in rankings], as_set)
    )
    return export.noting(SEVERAL_CHOICES(files=[table.name], example=example)) if example else export


def _changed(table: Table, names: list[str], change: Callable[[str], str]) -> Table:
    return table.put({name: table[name].map(change) for name in names})


def _rankings(cells: dict[str, dict[str, list[str]]]) -> list[str]:
    """Raters may tick the same boxes in another order, but then other answers use only some of them."""
    options = {name: {part for each in own.values() for part in each} for name, own in cells.items()}
    partial = {
        part
        for name, own in cells.items()
        if any(set(each) != options[name] for each in own.values())
        for part in options[name]
    }
    whole = [name for name in cells if partial.isdisjoint(options[name])]
    ordered = {part for name in whole if are_rankings(cells[name].values()) for part in options[name]}
    return [name for name in whole if options[name] <= ordered]
