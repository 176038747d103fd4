"""Each rater, and each model, against the other raters of the same documents."""

import numpy as np

from reliability.spans.stats.agreement import NOTHING_VARIES, Agreement
from reliability.stats.alt_test import FEWEST_ITEMS, AltTest, alt_test_of_losses, too_few_items
from reliability.stats.arrays import Floats, Mask, divide, sum_by
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate
from reliability.stats.estimates import Estimates
from reliability.stats.jackknife import ROUNDING, Disagreement, Rows
from reliability.stats.rater_flags import CONSTANT_SHARE, FEWEST_RATINGS, LOWEST_TYPICAL_AGREEMENT, Flag


def _to_peers(agreement: Agreement, panel: Mask, peers: Mask) -> Floats:
    """Each rating's summed distance to the others of its document among `peers`."""
    pairs = agreement.corpus.between(panel, peers)
    return sum_by(agreement.corpus.pairs[0][pairs], agreement.apart[pairs], len(panel))


def rater_agreement(agreement: Agreement, panel: Mask) -> Estimates:
    """Each rater's part of alpha: 1 - distance to the same units' other ratings / distance to all."""
    corpus = agreement.corpus
    panel = corpus.pairable(panel)
    totals = agreement.by_document(panel).totals
    observed = _to_peers(agreement, panel, panel)[panel] / (corpus.sizes(panel)[corpus.document[panel]] - 1)
    expected = divide(agreement.totals.dot(agreement.distance.spread(totals))[panel], totals.sum() - 1)
    rows = Rows(corpus.rater[panel], np.ones(len(observed)), corpus.n_raters)
    others = rows.each(rows.sum()) - 1
    return Disagreement(
        rows,
        observed=divide(rows.sum(observed), rows.sum()),
        expected=divide(rows.sum(expected), rows.sum()),
        observed_without=divide(rows.each(rows.sum(observed)) - observed, others),
        expected_without=divide(rows.each(rows.sum(expected)) - expected, others),
        raters=np.full(corpus.n_raters, 2.0),
        differ=np.ones(corpus.n_raters),
    ).estimates(NOTHING_VARIES if panel.any() else "Nobody else rated this rater’s documents.")


def alpha_without_each_rater(agreement: Agreement, panel: Mask) -> Floats:
    """NaN where nothing would be left to compare."""
    corpus, totals, distance = agreement.corpus, agreement.totals, agreement.distance
    panel = corpus.pairable(panel)
    sizes, reach = corpus.sizes(panel)[corpus.document], _to_peers(agreement, panel, panel)
    within = sum_by(corpus.document, reach, corpus.n_documents)[corpus.document]
    lost = divide(within, sizes - 1, 0) - divide(within - 2 * reach, sizes - 2, 0)
    observed = divide(reach, sizes - 1, 0).sum() - sum_by(corpus.rater, lost * panel, corpus.n_raters)
    # A rating goes with its own rater, and with the other where the document has only two.
    one, other = corpus.pairs
    goes = panel[one] & panel[other] & ((one == other) | (sizes[one] == 2))
    taken = totals.take(other[goes])
    removed = Counts.tally(
        corpus.rater[one[goes]][taken.item], taken.value, corpus.n_raters, totals.n_values, taken.count
    )
    whole = agreement.by_document(panel).totals
    spread = distance.spread(whole)
    expected = whole @ spread - 2 * removed.dot(spread) + distance.within(removed)
    expected = np.where(expected > ROUNDING * (whole @ spread), expected, 0)
    return 1 - divide((whole.sum() - removed.sizes - 1) * np.maximum(observed, 0), expected)


def rater_flags(agreement: Agreement, panel: Mask, found: Estimates) -> list[Flag]:
    """Out of line is below half the typical agreement, with an interval that stays under it."""
    corpus = agreement.corpus
    panel = corpus.pairable(panel)
    documents = sum_by(corpus.rater[panel], None, corpus.n_raters)
    empty = sum_by(corpus.rater[panel], np.diff(corpus.marks.bounds)[panel] == 0, corpus.n_raters)
    judged = [
        each.value is not None and n >= FEWEST_RATINGS for each, n in zip(found, documents, strict=True)
    ]
    typical = np.median([each.number for each, ok in zip(found, judged, strict=True) if ok] or [0])
    comparable = typical >= LOWEST_TYPICAL_AGREEMENT and np.count_nonzero(documents) > 2

    def flag(rater: int, own: Estimate) -> Flag:
        if not judged[rater]:
            return "too few"
        if comparable and own.number >= typical / 2:
            return "in line"
        if not comparable or (own.high or 1) >= typical:
            return "unclear"
        if empty[rater] >= CONSTANT_SHARE * documents[rater]:
            return "constant"
        return "minority" if (own.low or 0) > 0 else "random"

    return [flag(rater, own) for rater, own in enumerate(found)]


def alt_test(
    agreement: Agreement, humans: Mask, judge: Mask, epsilon: float, *, silent: bool = False
) -> AltTest:
    """Document by document. A `silent` judge marks nothing in the documents that this one rated."""
    corpus, everyone = agreement.corpus, len(np.unique(agreement.corpus.rater[humans]))
    humans = corpus.pairable(humans) & (corpus.sizes(judge) > 0)[corpus.document]
    most = int(np.bincount(corpus.rater[humans]).max(initial=0))
    if most < FEWEST_ITEMS:
        return too_few_items(most, everyone)
    values = np.arange(agreement.totals.n_values)
    to_judge = (
        agreement.totals.dot(agreement.distance.pairwise(values, np.zeros_like(values)))
        if silent
        else _to_peers(agreement, humans, judge)
    )[humans]
    document = corpus.document[humans]
    to_all = sum_by(document, to_judge, corpus.n_documents)[document]
    human_loss = _to_peers(agreement, humans, humans)[humans]
    return alt_test_of_losses(corpus.rater[humans], human_loss, to_all - to_judge, to_all, epsilon, everyone)
