"""Rows of results as a data frame."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from reliability.analysis.verdicts import Verdict
from reliability.stats.estimate import Estimate

# A column for one run is named "run:NAME" if it holds text, and "number:TERM:NAME" if numbers.
RUN_COLUMN, RUN_NUMBER = "run:", "number:"


def frame(columns: str, rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """A data frame of the rows, under `columns` that are separated by spaces.

    A column marked "~" takes an `Estimate`, and adds `_low` and `_high`.
    """
    names = [
        name.rstrip("~") + suffix
        for name in columns.split()
        for suffix in (("", "_low", "_high") if "~" in name else ("",))
    ]
    cells = [[part for cell in row for part in _parts(cell)] for row in rows]
    return pd.DataFrame(cells, columns=names)


def doubt(found: Verdict) -> str | None:
    """The other verdicts that an interval covers, as the text of a `_could_be` column."""
    return " or ".join(found.could_be) or None


def changes(rows: Iterable[tuple[str, float | None, float | None]]) -> pd.DataFrame:
    """Named numbers before and after, with their differences."""
    cells = ((name, a, b, None if a is None or b is None else b - a) for name, a, b in rows)
    return frame("measure before after change", cells)


def _parts(cell: Any) -> list[Any]:
    parts = [cell.value, cell.low, cell.high] if isinstance(cell, Estimate) else [cell]
    return [float("nan") if part is None else part for part in parts]
