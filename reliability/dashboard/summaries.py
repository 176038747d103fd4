"""A study's size and verdict, kept so that the list of studies has nothing to read or compute."""

from dataclasses import replace

from reliability.analysis.results import Analysis
from reliability.dashboard.dataset import Dataset
from reliability.presentation import answers
from reliability.presentation.cards import study_size_text
from reliability.presentation.overview import fitness_of_all
from reliability.storage.readings import shape_of
from reliability.storage.workspace.shelf import Summary

NO_FILES, UNREAD = "It has no files.", "Its files need your attention."


def verdict_of(analysis: Analysis) -> str:
    return fitness_of_all(analysis) if analysis.study.has_several else answers.scorecard(analysis)


def note(dataset: Dataset, *, with_verdict: bool = False) -> Summary:
    """The verdict is left until it has been computed anyway, or the list asks for it."""
    kept, outcome = dataset.journal.summary, dataset.outcome
    analysis = None if outcome.error else dataset.analysis
    if (
        analysis
        and kept.size
        and dataset.focus.get("summarized") in ((analysis.study, True), (analysis.study, with_verdict))
    ):
        return kept
    dataset.focus["summarized"] = (analysis and analysis.study, with_verdict)
    if analysis is None:
        summary = Summary(verdict=UNREAD if dataset.files else NO_FILES)
    else:
        summary = Summary(study_size_text(analysis), shape_of(analysis.study))
        if summary.shape == kept.shape:
            summary = replace(summary, verdict=kept.verdict)
        if with_verdict:
            summary = replace(summary, verdict=verdict_of(analysis.whole))
    dataset.journal.summarize(summary)
    return summary
