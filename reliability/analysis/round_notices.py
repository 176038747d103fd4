"""Notices about a question's rounds and decisions, and about rounds that nobody marked."""

from collections.abc import Iterator

from reliability.analysis.final_labels import decisions
from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.notices import rounds as say
from reliability.notices.notice import Notice
from reliability.stats.top_ups import ratings_before_top_up


def round_notices(analysis: Analysis) -> Iterator[Notice]:
    """The notices about a question's rounds and decisions, and about rounds that nobody marked."""
    runs = analysis.question.runs
    if later := sum(run.whole.n_ratings - run.n_ratings for run in runs):
        yield say.ROUNDS(rounds=max(run.whole.records["round"].distinct for run in runs), later=later)
    yield from _unmarked(analysis.original)
    if fitting := len(decisions(analysis)):
        yield say.DECIDED(items=fitting)
    if unfit := sum(each.question == analysis.question.name for each in analysis.study.decisions) - fitting:
        yield say.UNFIT_DECISIONS(decisions=unfit)


@remembered()
def _unmarked(analysis: Analysis) -> list[Notice]:
    """The notice that a run seems to hold an unmarked later round, if one does.

    The reader asks about these wherever it could tell the later ratings from the first.
    """
    question, options = analysis.question, analysis.study.options
    if options.round is not None or "round" in question.records:
        return []
    sizes = (ratings_before_top_up(run.counts) for run in analysis.item_runs)
    return [say.UNMARKED_ROUND(ratings=size) for size in sizes if size][:1]
