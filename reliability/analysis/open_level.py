"""Whole numbers that were read as categories, where a scale would matter after all: in a saved study, or
after an edit.
"""

from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.notices.labels import WHOLE_NUMBERS
from reliability.stats.alpha import alpha_value
from reliability.stats.counts import Counts
from reliability.stats.estimate import finite
from reliability.stats.kinds import Level
from reliability.study.question import Scale

WORTH_ASKING = 0.05


def is_open(analysis: Analysis) -> bool:
    question = analysis.question
    return question.kind.plain_categories and any(n.code == WHOLE_NUMBERS.code for n in question.notices)


@remembered()
def alphas_at(analysis: Analysis, level: Level) -> list[float | None]:
    scale, codes = Scale.of(analysis.question.scale.labels, level, analysis.question.order)
    tables = (
        Counts.tally(
            run.counts.item, codes[run.counts.value], run.counts.n_items, len(codes), run.counts.count
        )
        for run in analysis.item_runs
    )
    return [finite(alpha_value(table, scale.metric)) for table in tables]


def matters(analysis: Analysis) -> bool:
    """Whether alpha would be much higher on a scale."""
    if not is_open(analysis) or analysis.question.scale.places is None:
        return False
    both = zip(analysis.runs, alphas_at(analysis, "ordinal"), strict=True)
    return any((ranked or 0) - run.alpha.number >= WORTH_ASKING for run, ranked in both)
