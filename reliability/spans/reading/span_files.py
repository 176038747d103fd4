"""The tables that brat's and CoNLL's files have become."""

from dataclasses import replace

from reliability.reading.platforms.export import Export, SpanSource
from reliability.reading.tables.table import Table
from reliability.spans.reading import brat, conll
from reliability.spans.reading.span_tables import span_export
from reliability.study.options import ReadOptions
from reliability.study.question import UNNAMED


def recognize(table: Table, _options: ReadOptions) -> Export | None:
    for platform, name in (("brat", brat.COLUMN), ("CoNLL", conll.COLUMN)):
        if name in table:
            source = SpanSource("text", lists_unopened=platform == "brat", has_tokens=platform == "CoNLL")
            table = table.without([name]).put({UNNAMED: table[name]})
            rater = "rater" if "rater" in table else None
            return replace(span_export(table, ("document",), rater, UNNAMED, source), platform=platform)
    return None
