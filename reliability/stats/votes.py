"""Turning an item's ratings into its final label. A tied item shares its one vote."""

import numpy as np

from reliability.stats.arrays import Floats, divide
from reliability.stats.counts import Counts
from reliability.stats.lazy import lazy
from reliability.stats.metric import Metric


@lazy
def majority(counts: Counts) -> Counts:
    most = np.zeros(counts.n_items)
    np.maximum.at(most, counts.item, counts.count)
    winners = (counts.count == most[counts.item]).astype(np.float64)
    return counts.with_counts(winners / counts.per_item(winners)[counts.item])


@lazy
def median(counts: Counts) -> Counts:
    """Half a vote to each of the two middle ratings, which are one rating when their number is odd."""
    sizes = counts.sizes[counts.item]
    through = np.cumsum(counts.count) - (np.cumsum(counts.sizes) - counts.sizes)[counts.item]
    before = through - counts.count
    middles = np.array([np.floor((sizes + 1) / 2), np.ceil((sizes + 1) / 2)])
    return counts.with_counts(((before < middles) & (middles <= through)).mean(axis=0))


def means(counts: Counts, numbers: Floats) -> Floats:
    """Each item's mean, NaN without ratings. Rounded far out, so that equal means are equal floats."""
    result = divide(counts.dot(numbers), counts.sizes)
    largest = np.abs(numbers).max()
    return np.round(result, 13 - int(np.log10(largest))) if largest else result


def yes_votes(yes: Floats, sizes: Floats) -> Floats:
    """The majority on a yes/no question: 1, 0, or a half for a tie."""
    return (np.sign(2 * yes - sizes) + 1) / 2


def final_labels(counts: Counts, metric: Metric) -> Counts:
    """Each item's vote per label: the majority, the median, or a majority per label."""
    if metric.kind.of_sets:
        picks = metric.picks(counts)
        return picks.with_counts(yes_votes(picks.count, counts.sizes[picks.item]))
    return median(counts) if metric.aggregate == "median" else majority(counts)


def tied_items(counts: Counts, metric: Metric) -> Floats:
    """1 for each item whose final label is tied. Means never are."""
    if metric.averages:
        return np.zeros(counts.n_items)
    votes = final_labels(counts, metric)
    return np.minimum(votes.per_item((votes.count < 1).astype(np.float64)), 1)
