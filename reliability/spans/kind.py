"""The registry's entry for spans, and so the table of contents of this folder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reliability.notices.notice import Template, templates_in
from reliability.spans import SPANS, notices

if TYPE_CHECKING:
    from reliability.analysis.kinds import Scoring
    from reliability.analysis.tables import Tables
    from reliability.dashboard.kinds import Pages
    from reliability.export.handover import FinalFiles
    from reliability.presentation.kinds import Reporting, Wording
    from reliability.reading.kinds import Reader
    from reliability.spans.analysis.results import SpanPair, SpanRun
    from reliability.study.question import Notation


class Spans:
    kind = SPANS

    def notation(self) -> Notation:
        from reliability.spans import study

        return study

    def notices(self) -> list[Template]:
        return templates_in(notices)

    def reader(self) -> Reader:
        from reliability.spans.reading import reader

        return reader

    def scoring(self) -> Scoring[SpanRun]:
        from reliability.spans.analysis import scoring

        return scoring

    def tables(self) -> Tables:
        from reliability.spans.analysis.tables import TABLES

        return TABLES

    def wording(self) -> Wording:
        from reliability.spans.presentation import wording

        return wording

    def report(self) -> Reporting[SpanRun]:
        from reliability.spans.presentation import report

        return report

    def final_files(self) -> FinalFiles:
        from reliability.spans.export import FINAL_FILES

        return FINAL_FILES

    def pages(self) -> Pages[SpanRun, SpanPair]:
        from reliability.spans.dashboard import pages

        return pages
