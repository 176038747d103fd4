"""The registry's entry for any kind whose rating is one value, with a distance between values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reliability.stats.kinds import Kind

if TYPE_CHECKING:
    from reliability.analysis.kinds import Scoring
    from reliability.analysis.pair_results import ItemPair
    from reliability.analysis.run_results import ItemRun
    from reliability.analysis.tables import Tables
    from reliability.dashboard.kinds import Pages
    from reliability.export.handover import FinalFiles
    from reliability.notices.notice import Template
    from reliability.presentation.kinds import Reporting, Wording
    from reliability.study.question import Notation


@dataclass(frozen=True)
class WholeItems:
    kind: Kind

    def notation(self) -> Notation:
        from reliability.whole_items import study

        return study

    def notices(self) -> list[Template]:
        return []

    def reader(self) -> None:
        return None

    def scoring(self) -> Scoring[ItemRun]:
        from reliability.whole_items import analysis

        return analysis

    def tables(self) -> Tables:
        from reliability.analysis.tables import OF_A_QUESTION

        return OF_A_QUESTION

    def wording(self) -> Wording:
        from reliability.whole_items.presentation import wording

        return wording

    def report(self) -> Reporting[ItemRun]:
        from reliability.whole_items.presentation import report

        return report

    def final_files(self) -> FinalFiles:
        return {}

    def pages(self) -> Pages[ItemRun, ItemPair]:
        from reliability.whole_items import dashboard

        return dashboard
