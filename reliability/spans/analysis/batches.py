"""The batches of a run of spans."""

import numpy as np

from reliability.analysis.batches import UNNAMED, Batch, Change
from reliability.spans.analysis.results import SpanRun
from reliability.spans.stats.raters import alpha_without_each_rater
from reliability.stats.arrays import Mask
from reliability.stats.batches import BatchAlpha, unusual
from reliability.stats.jackknife import Rows
from reliability.study.grouping import Grouping


def batches_of(run: SpanRun) -> list[Batch]:
    """A rater's own ratings again are not among the scored ones, so drift is between different raters."""
    corpus, agreement, names = run.corpus, run.scored.agreement, run.question.raters
    by = Grouping.by(run.question.human["batch"].take(run.scored.rows), among=run.panel)
    order, panels = by.names, [by.codes == nth for nth in range(len(by.names))]
    alphas = [_batch_alpha(run, panel) for panel in panels]
    earlier, found = np.zeros_like(run.panel), []
    for name, panel, own, flagged, by_mix in zip(order, panels, alphas, *unusual(alphas), strict=True):
        recurring, change = np.intersect1d(corpus.document[panel], corpus.document[earlier]), None
        if flagged:
            new = np.setdiff1d(corpus.rater[panel], corpus.rater[earlier]) if earlier.any() else ()
            change = Change(bool(by_mix), [names[code] for code in new], [], None, np.nan, np.nan)
        drift = agreement.replication(earlier, panel).xrr if len(recurring) else None
        sizes = len(np.unique(corpus.document[panel])), int(panel.sum())
        found.append(Batch(run.name, name or UNNAMED, *sizes, own.alpha, change, len(recurring), drift))
        earlier = earlier | panel
    return found


def _batch_alpha(run: SpanRun, panel: Mask) -> BatchAlpha:
    agreement, corpus = run.scored.agreement, run.corpus
    terms, counted = agreement.alpha_terms(panel)
    if not counted.any():
        return BatchAlpha(agreement.alpha(panel))
    without = alpha_without_each_rater(agreement, panel)[np.unique(corpus.rater[corpus.pairable(panel)])]
    return BatchAlpha(
        agreement.alpha(panel),
        int(counted.sum()),
        len(without),
        terms.rows.variance(terms.values_without)[0][0],
        Rows.single(len(without)).variance(without)[0][0],
        terms.observed[0],
        terms.expected[0],
    )
