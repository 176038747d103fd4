"""Final labels that weigh each rater by an estimated confusion table (Dawid and Skene, 1979)."""

import numpy as np
from scipy.sparse import csr_array

from reliability.stats.arrays import Floats, pair_keys
from reliability.stats.counts import Counts
from reliability.stats.ratings import Ratings

MOST_ROUNDS, TOLERANCE, FLOOR = 100, 1e-5, 1e-10
MOST_CELLS = 30_000_000


def fits_in_memory(ratings: Ratings) -> bool:
    """The model holds a chance for each item and label, and for each rater and pair of labels."""
    return (ratings.n_items + ratings.n_raters * ratings.n_values) * ratings.n_values <= MOST_CELLS


def label_chances(ratings: Ratings) -> Floats:
    """For each item, the chance of each label being the true one; zeros for an item with no ratings."""
    labels, rated = ratings.n_values, ratings.counts.sizes > 0
    answer = pair_keys(ratings.rater, ratings.value, labels)
    gave = csr_array(
        (np.ones(len(answer)), (ratings.item, answer)), (ratings.n_items, ratings.n_raters * labels)
    )
    gave = gave[np.flatnonzero(rated)]
    chances = ratings.counts.dense()[rated] / ratings.counts.sizes[rated, None]
    for _ in range(MOST_ROUNDS):
        tables = np.maximum(gave.T @ chances, FLOOR).reshape(ratings.n_raters, labels, labels)
        tables /= tables.sum(axis=1, keepdims=True)
        logs = gave @ np.log(tables.reshape(-1, labels)) + np.log(np.maximum(chances.mean(axis=0), FLOOR))
        previous, chances = chances, np.exp(logs - logs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        if np.abs(chances - previous).mean() < TOLERANCE:
            break
    result = np.zeros((ratings.n_items, labels))
    result[rated] = chances
    return result


def likeliest_labels(ratings: Ratings) -> Counts:
    """One vote for each rated item, shared among equally likely labels."""
    chances = label_chances(ratings)
    best = (chances > 0) & (chances >= chances.max(axis=1, keepdims=True) - 1e-9)
    item, label = np.nonzero(best)
    return Counts(item, label, 1 / best.sum(axis=1)[item], ratings.n_items, ratings.n_values)
