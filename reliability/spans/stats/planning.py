"""How many raters spans need: the published rule, and the forecast."""

import numpy as np
from scipy.sparse import csr_array

from reliability.spans.stats.agreement import NOTHING_VARIES, Agreement
from reliability.spans.stats.corpus import Corpus
from reliability.stats import reasons
from reliability.stats.arrays import Floats, Mask, distinct_rows, divide, scramble, sum_by
from reliability.stats.estimate import Estimate
from reliability.stats.forecast import yes_no
from reliability.stats.forecast.outlook import Outlook
from reliability.stats.jackknife import Rows
from reliability.stats.per_label import yes_no_alpha_terms
from reliability.stats.power import FILLED_FOR_WHOLE_RATERS, Power, Unit, power_of_draws


def power(agreement: Agreement, panel: Mask, *, threshold: float, draws: int, unit: Unit, seed: int) -> Power:
    """A draw takes k whole ratings of each document, and never mixes raters within one."""
    corpus, totals = agreement.corpus, agreement.totals
    sizes, raters = corpus.sizes(panel), np.unique(corpus.rater[panel])
    pool = int(sizes.max(initial=0))
    if pool < 3 or agreement.alpha(panel).value is None:
        reason = "The rule needs at least four ratings on an item." if pool < 3 else NOTHING_VARIES
        return Power(None, pool, True, reason=reason)
    is_crossed = panel.sum() >= FILLED_FOR_WHOLE_RATERS * np.count_nonzero(sizes) * len(raters)
    by_rater = len(raters) > 1 and (unit == "raters" or (unit == "auto" and bool(is_crossed)))
    own, rng = np.flatnonzero(corpus.pairable(panel)), np.random.default_rng(seed)
    document, pairs = corpus.document[own], corpus.between(panel, panel)
    shape = (len(panel), len(panel))
    apart = csr_array((agreement.apart[pairs], tuple(each[pairs] for each in corpus.pairs)), shape)[own][
        :, own
    ]
    values = csr_array((totals.count, (totals.value, totals.item)), (totals.n_values, len(panel)))[:, own]
    by_document = csr_array((np.ones(len(own)), (document, np.arange(len(own)))))
    if by_rater:
        # Raters are ordered by what they said, so that their names do not matter.
        signature = np.zeros(corpus.n_raters, dtype=np.uint64)
        np.add.at(signature, corpus.rater[own], scramble(totals.fingerprints()[own]))
        seat = np.zeros(corpus.n_raters, dtype=np.int64)
        seat[raters[np.argsort(signature[raters], kind="stable")]] = np.arange(len(raters))
        places = rng.permuted(np.tile(np.arange(len(raters)), (draws, 1)), axis=1).T[seat[corpus.rater[own]]]
    else:
        order = np.argsort(document[:, None] + rng.random((len(own), draws)), axis=0)
        places = np.argsort(order, axis=0) - np.searchsorted(document, document)[:, None]

    def alphas(k: int) -> Floats:
        drawn = (places < k).astype(np.float64)
        ratings = by_document @ drawn
        observed = (by_document @ (drawn * (apart @ drawn)) / np.maximum(ratings - 1, 1)).sum(axis=0)
        counted = (values @ (drawn * (ratings >= 2)[document])).T
        expected = (counted * agreement.distance.spread(counted)).sum(axis=1)
        return 1 - divide((counted.sum(axis=1) - 1) * observed, expected)

    return power_of_draws({k: alphas(k) for k in range(2, pool)}, sizes, threshold, by_rater=by_rater)


def outlooks(corpus: Corpus, panel: Mask, alphas: list[Estimate], seed: int) -> list[Outlook | None]:
    """The model of each label's yes/no votes, given that label's alpha.

    Units are not independent, so the model is shown only as many as would give alpha its real interval.
    """
    panel = corpus.pairable(panel)
    segments, sizes, picks = corpus.segments, corpus.sizes(panel), corpus.picks(panel)
    rated = np.flatnonzero(sizes)
    found: list[Outlook | None] = []
    for label, alpha in enumerate(alphas):
        if alpha.value is None:
            found.append(None)
            continue
        own = picks.value == label
        document, units = segments.document[picks.item[own]], segments.units[picks.item[own]]
        rest = (segments.document_units - sum_by(document, units, corpus.n_documents))[rated]
        yes, size = np.append(picks.count[own], np.zeros(len(rated))), sizes[np.append(document, rated)]
        example, number = distinct_rows(yes, size)
        weight = sum_by(number, np.append(units, rest), len(example))
        yes, size, weight = (each[weight > 0] for each in (yes[example], size[example], weight))
        rows = Rows(np.zeros(len(weight), dtype=np.intp), weight, 1)
        naive = yes_no_alpha_terms(rows, yes, size).estimate(reasons.NO_VARIATION)
        worth = min(float(divide(_width(naive), _width(alpha), 1)) ** 2, 1)
        repeats = np.maximum(np.round(weight * worth), 1)
        found.append(yes_no.outlook(yes, size, repeats, alpha.value, np.random.default_rng([seed, label])))
    return found


def _width(found: Estimate) -> float:
    return 2 if found.low is None or found.high is None else found.high - found.low
