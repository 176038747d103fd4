"""One file or sheet on its way to becoming ratings."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reliability.notices.notice import Notice
from reliability.reading.detect.plan import Plan
from reliability.reading.platforms.export import Export
from reliability.reading.tables.table import Table
from reliability.stats.arrays import Ints
from reliability.study.column import Column


@dataclass(frozen=True, eq=False)
class Piece:
    """`body` is the export's table without its left-out rows; `rows` says where its rows are there.

    `queued` is filled in the rows of `body` that answer our queue.
    """

    export: Export
    body: Table
    rows: Ints
    sha256: str | None
    left_out: dict[str, Ints]
    plan: Plan = field(default_factory=Plan)
    notices: tuple[Notice, ...] = ()
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    codes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    is_run: bool = False
    queued: Column | None = None

    @property
    def is_answers(self) -> bool:
        """Whether it holds nothing but answers to a queue."""
        return self.queued is not None and not self.queued.blank.any()

    @property
    def name(self) -> str:
        return self.body.name

    def describe(self) -> str:
        return self.plan.describe(self.export.platform)
