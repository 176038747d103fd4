"""The scores that an earlier run published, as a small table with a row for each system."""

from reliability.notices.errors import InputError
from reliability.notices.wording import in_full, quoted
from reliability.reading.source import Source
from reliability.reading.tables.header import to_table
from reliability.reading.tables.numbers import loose_number
from reliability.reading.tables.roles import named
from reliability.study.options import Pairs, ReadOptions


def published_scores(source: Source) -> Pairs:
    """One column names the systems. Several columns of scores are headed with their questions."""
    if not source.grids:
        raise InputError(f"{source.name} is no table. Give one with a row for each system and its score.")
    table = to_table(source.grids[0], source.name, source.name, ReadOptions())[0]
    system = (named(table.names, "system") or table.names)[0]
    scores = [
        name
        for name in table.names
        if name != system and any(loose_number(text) is not None for text in table[name].tally())
    ]
    if not scores:
        raise InputError(f"{source.name} has no column of scores beside {in_full([system])}.")
    if table[system].distinct < table[system].filled:
        raise InputError(f"{source.name} names a system twice in {in_full([system])}. Keep one row for each.")
    found = []
    for name in scores:
        for row, (who, text) in enumerate(zip(table[system].cells(), table[name].cells(), strict=True)):
            if who and text:
                if (score := loose_number(text)) is None:
                    raise InputError(f"{table.place(row)}: the score {quoted(text)} is not a number.")
                found.append(((f"{name}:" if len(scores) > 1 else "") + who, repr(score)))
    return tuple(found)
