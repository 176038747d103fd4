"""How the runs differ from each other: which one stands apart, in which categories, and in labels' shares."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from reliability.analysis.memo import remembered
from reliability.analysis.pair_results import ItemPair, PairResults
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import ItemRun, RunResults
from reliability.stats import fdr
from reliability.stats.arrays import divide, sum_by
from reliability.stats.counts import shared_items

POOLS_APART, CATEGORY_APART, CLEAR_CATEGORY = 0.8, 0.65, 0.2
SHARE_MOVED = 0.1


@dataclass(frozen=True)
class DifferingRuns:
    """Which runs differ from each other, and on which labels.

    `pairs` differ, the furthest apart first. `run` is in all of them, where that singles one out. `labels`
    are where they differ, and `in_place` what the odd run says for the first of those.
    """

    pairs: list[PairResults]
    run: RunResults | None
    labels: list[int]
    in_place: int | None
    overall: bool


def differing_runs(analysis: Analysis) -> DifferingRuns | None:
    """The runs that agree with each other clearly less than with themselves, or None."""
    overall = sorted(filter(_differs, analysis.pairs), key=lambda pair: pair.normalized.number)
    compared = [pair for pair in analysis.successive_pairs if pair.items]
    shown = {label for pair in compared for label in _differing_labels(pair)}
    # Once a label is shown to differ, every pair that is low on it helps to find the run at fault.
    by_label = [(pair, own) for pair in compared if (own := _low_on(pair, shown))]
    pairs = overall or [pair for pair, _ in by_label]
    if not pairs:
        return None
    common = set.intersection(*(set(pair.key) for pair in pairs))
    run = analysis.runs[common.pop()] if len(common) == 1 else None
    by_label = [(pair, labels) for pair, labels in by_label if run is None or run.index in pair.key]
    labels = [label for label, _ in Counter(each for _, own in by_label for each in own).most_common()]
    if not labels:
        return DifferingRuns(pairs, run, labels, None, bool(overall))
    pair = next(pair for pair, own in by_label if labels[0] in own)
    in_place = None
    if isinstance(run, ItemRun) and isinstance(pair, ItemPair):
        in_place = _said_in_place(run, pair.first if pair.second is run else pair.second, labels[0])
    if in_place is not None:
        labels = list(dict.fromkeys([labels[0], in_place, *labels]))
    return DifferingRuns(
        overall or sorted(pairs, key=lambda each: each is not pair), run, labels, in_place, bool(overall)
    )


def attainable(pair: PairResults, label: int | None) -> float:
    """The xRR that the two runs' alphas allow."""
    runs = (pair.first, pair.second)
    alphas = pair.replication.alphas if label is None else [run.categories[label].alpha for run in runs]
    return math.prod(max(each.value or 0, 0) for each in alphas) ** 0.5


def _differs(pair: PairResults) -> bool:
    """Whether xRR is well below what the alphas allow, and surely below."""
    return pair.normalized.number < POOLS_APART and (pair.normalized.high or 1) < 1


@remembered()
def _differing_labels(pair: PairResults) -> list[int]:
    """Labels that each run applies consistently, but not to the same items. Many are tried, so be strict."""
    if not pair.items or pair.question.kind.ordered or len(pair.question.scale.labels) < 3:
        return []
    first, second = (_clear_labels(run) for run in (pair.first, pair.second))
    clear = sorted(first.keys() & second.keys())
    xrrs = pair.category_xrrs if clear else []
    return [
        label
        for label in clear
        if (xrrs[label].high or 1) < min(first[label], second[label]) and _low_on(pair, {label})
    ]


@remembered()
def _clear_labels(run: RunResults) -> dict[int, float]:
    """The labels that a run applies consistently, each with the lower end of its alpha."""
    lows = (each.alpha.low or 0 for each in run.categories)
    return {label: low for label, low in enumerate(lows) if low >= CLEAR_CATEGORY}


def _low_on(pair: PairResults, labels: set[int]) -> list[int]:
    """Those of the labels whose xRR is well below their alphas, lowest first."""
    ratios = {label: pair.categories[label].normalized_xrr.number for label in sorted(labels)}
    return sorted((label for label in ratios if ratios[label] < CATEGORY_APART), key=ratios.__getitem__)


def _said_in_place(odd: ItemRun, other: ItemRun, label: int) -> int | None:
    """The label that the odd run adds most where the other gave `label`, if it says that more often."""
    theirs, own = shared_items(other.counts, odd.counts)
    picks = [odd.metric.picks(run) for run in (theirs, own)]
    weight = divide(picks[0].per_item(picks[0].count * (picks[0].value == label)), theirs.sizes, 0)
    before, after = (
        sum_by(each.value, weight[each.item] * each.count / run.sizes[each.item], each.n_values)
        for each, run in zip(picks, (theirs, own), strict=True)
    )
    gained = int(np.argmax(after - before))
    return gained if after[gained] > after[label] else None


def moved_label(analysis: Analysis) -> int | None:
    """The label whose share of the final labels moved most on the same items, if surely and by much."""
    pairs = [pair for pair in analysis.successive_pairs if pair.items and isinstance(pair, ItemPair)]
    if not pairs or not analysis.runs[0].final_shares:
        return None
    found = (pair.share_changes for pair in pairs)
    moves = np.max([np.abs(each.change) * (each.p_value * len(pairs) < fdr.LEVEL) for each in found], axis=0)
    shares = np.array([run.final_shares for run in analysis.runs])
    moves = np.minimum(moves, np.ptp(shares, axis=0)).round(9)
    label = int(np.lexsort((shares.mean(axis=0), moves))[-1])
    return label if moves[label] >= SHARE_MOVED else None
