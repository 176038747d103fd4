"""Ratings as one long table of text: what reading makes, edits change and a saved study holds."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reliability.stats.arrays import Floats, Ints, Mask
from reliability.study.column import Column

# Further columns are named by these prefixes: an item's attribute, or a rater's.
ITEM_FACT, RATER_FACT = "item:", "rater:"
# An item's own columns in its file, kept for the next round.
CONTENT = "content:"
# A column of the item's key with the spaces that it had in its file. Items are matched without them.
WRITTEN_KEY = "key:"
# How the reader names an item whose file has no key.
ROW_NAME = re.compile(r"(^|, )row \d+$")
# Filled where a rater rated the item in an earlier batch. Only the batches count such a rating.
AGAIN = "again"
# A side-by-side judgment as it was made: with the systems as in `left` and `right`, or the other way round.
# Either way, "left" says that the system in `left` won.
AS_SHOWN, AS_TURNED = "as_shown", "as_turned"
SIDES = ("left", "right", "tie")


@dataclass(frozen=True, eq=False)
class Records:
    """Always `run`, `item`, `rater` and `label`. Optionally `count`, `text`, `seconds`, `gold_seen`,
    `gold_right`, `round` (from 1), `batch`, `input`, `system`, `left`, `right` and attributes.
    The order of `run.values` is the order of the runs.
    """

    columns: Mapping[str, Column]

    @classmethod
    def concat(cls, parts: Sequence[Records]) -> Records:
        keys = dict.fromkeys(key for part in parts for key in part.columns)
        return cls({key: Column.concat([part.get(key) for part in parts]) for key in keys})

    def __len__(self) -> int:
        return len(self.columns["item"])

    def __getitem__(self, key: str) -> Column:
        return self.columns[key]

    def __contains__(self, key: str) -> bool:
        return key in self.columns

    def get(self, key: str) -> Column:
        """The column, or blanks."""
        return self.columns[key] if key in self.columns else Column.constant("", len(self))

    def take(self, rows: Ints | Mask | slice) -> Records:
        return Records({key: column.take(rows) for key, column in self.columns.items()})

    def put(self, **columns: Column) -> Records:
        return Records({**self.columns, **columns})

    def without(self, *keys: str) -> Records:
        return Records({key: column for key, column in self.columns.items() if key not in keys})

    def facts(self, prefix: str) -> list[str]:
        return [key.removeprefix(prefix) for key in self.columns if key.startswith(prefix)]

    def weights(self) -> Floats | None:
        """How many ratings each row stands for; None when each is one."""
        return self["count"].numbers(lambda text: float(text or 1)) if "count" in self else None
