"""A table with two of its labels counted as one."""

import numpy as np

from reliability.stats.counts import Counts
from reliability.stats.kinds import MULTILABEL, NOMINAL
from reliability.stats.metric import Metric


def merged(counts: Counts, metric: Metric, kept: int, gone: int) -> tuple[Counts, Metric]:
    if metric.members is None:
        value = np.where(counts.value == gone, kept, counts.value)
        return Counts.tally(counts.item, value, counts.n_items, counts.n_values, counts.count), metric
    members = merged(metric.members, Metric(NOMINAL), kept, gone)[0]
    members = members.with_counts(np.ones(len(members.count)))
    _, example, code = np.unique(members.fingerprints(), return_index=True, return_inverse=True)
    table = Counts.tally(counts.item, code[counts.value], counts.n_items, len(example), counts.count)
    return table, Metric(MULTILABEL, members=members.take(example))
