"""Where the analysis of spans differs from that of a label for a whole item."""

from collections.abc import Callable

import numpy as np

from reliability.analysis import batches, final_labels, items, judges, progress, raters, results, what_if
from reliability.analysis.results import Analysis
from reliability.spans.analysis.batches import batches_of
from reliability.spans.analysis.documents import text_of
from reliability.spans.analysis.final import disputed_documents, vote
from reliability.spans.analysis.judges import judge_of
from reliability.spans.analysis.results import SpanPair, SpanRun, span_runs
from reliability.spans.analysis.scored import scored
from reliability.spans.analysis.split import split
from reliability.spans.stats.raters import rater_agreement, rater_flags
from reliability.spans.study.decided import as_label
from reliability.stats.arrays import Ints, Mask
from reliability.stats.kinds.dispatch import instead_of
from reliability.study.question import Question
from reliability.study.run import Run


@instead_of(results.classes_of)
def _classes(_: Analysis) -> results.Classes:
    return SpanRun, SpanPair


@instead_of(progress.further_steps)
def _matching(analysis: Analysis) -> list[Callable[[], object]]:
    return [lambda: [(run.f1s, run.label_f1s, run.outcomes) for run in span_runs(analysis.runs)]]


@instead_of(raters.standing)
def _standing(run: SpanRun, _: object) -> raters.Standing:
    agreement = rater_agreement(run.scored.agreement, run.panel)
    return agreement, run.alphas_without_raters, rater_flags(run.scored.agreement, run.panel, agreement)


@instead_of(items.tied)
def _tied(run: SpanRun) -> Mask:
    return run.tied


@instead_of(final_labels.voted)
def _voted(run: SpanRun) -> final_labels.Voted:
    """Spans have no confidence."""
    rated = np.flatnonzero(run.final_counts.sizes)
    labels, unknown = (
        [as_label(vote(run, item).spans) for item in rated.tolist()],
        np.full(len(rated), np.nan),
    )
    return final_labels.Voted(rated, labels, unknown, unknown)


@instead_of(final_labels.doubtful)
def _doubtful(run: SpanRun) -> Ints:
    return disputed_documents(run)


@instead_of(final_labels.votes_in_words)
def _votes_in_words(run: SpanRun, documents: Ints) -> list[str]:
    return [vote(run, each).described(text_of(run.question, each)) for each in documents.tolist()]


@instead_of(batches.delivered)
def _batches(run: SpanRun) -> list[batches.Batch]:
    return batches_of(run)


@instead_of(judges.judge_of)
def _judge(everyone: Question, run: Run, name: str, analysis: Analysis) -> judges.Judge:
    return judge_of(everyone, run, name, analysis)


@instead_of(what_if.candidates)
def _candidates(analysis: Analysis) -> list[tuple[int, int]]:
    """The labels that raters most often give to the same words."""
    confusions = split(analysis).confusions
    both = np.triu(confusions + confusions.T)
    cells = np.argsort(-both, axis=None, kind="stable")[: min(np.count_nonzero(both), what_if.MOST_MERGES)]
    return [divmod(cell, len(both)) for cell in cells.tolist()]


@instead_of(what_if.alphas_if_merged)
def _alphas_if_merged(analysis: Analysis, kept: int, gone: int) -> list[float]:
    agreement = scored(analysis.question).agreement.merged(kept, gone)
    return [agreement.alpha(run.panel).number for run in span_runs(analysis.runs)]
