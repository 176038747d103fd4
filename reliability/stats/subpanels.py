"""Alpha of random subsets of each item's ratings, for many draws and sizes at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from reliability.stats.arrays import Floats, Ints, divide, scramble
from reliability.stats.counts import Counts
from reliability.stats.metric import Metric
from reliability.stats.ratings import Ratings

# Given k, how many ratings of each cell (rows) each draw (columns) holds. Called with rising k.
Places = Callable[[int], Floats]


# Among more raters than this, a draw grows from one size to the next.
MOST_RATERS_DRAWN_AFRESH = 300


def alphas_of_subpanels(
    counts: Counts, metric: Metric, sizes: Ints, drawn_at: Places, *, halved: bool
) -> tuple[Floats, Floats]:
    """Alpha for each size (rows) and draw (columns); if `halved`, also its gap between even and odd items.

    Ordinal ranks are those of the whole table.
    """
    distance, parts = metric.distance(counts.totals), 1 + halved
    cells = np.arange(len(counts.item))
    left, right = counts.cell_pairs(counts)
    apart = csr_array((distance.pairwise(counts.value[left], counts.value[right]), (left, right)))
    apart.eliminate_zeros()
    by_item = csr_array((np.ones(len(cells)), (counts.item, cells)))
    slot = counts.item % parts * counts.n_values + counts.value
    by_slot = csr_array((np.ones(len(cells)), (slot, cells)), shape=(parts * counts.n_values, len(cells)))
    alphas, gaps = [], []
    for k in sizes.tolist():
        drawn = drawn_at(k)
        ratings = by_item @ drawn
        observed = (by_item @ (drawn * (apart @ drawn))) / np.maximum(ratings - 1, 1)
        totals = by_slot @ (drawn if ratings.min() >= 2 else drawn * (ratings >= 2)[counts.item])
        totals = totals.reshape(parts, counts.n_values, -1)
        spreads = np.array([distance.spread(part.T).T for part in totals])
        alphas.append(_alphas(observed, totals.sum(axis=0), spreads.sum(axis=0)))
        if halved:
            even, odd = (_alphas(observed[half::2], totals[half], spreads[half]) for half in (0, 1))
            gaps.append(even - odd)
    return np.array(alphas), np.array(gaps).reshape(len(sizes), -1)


def _alphas(observed: Floats, totals: Floats, spread: Floats) -> Floats:
    expected = np.where(np.count_nonzero(totals, axis=0) > 1, (totals * spread).sum(axis=0), 0)
    return 1 - divide((totals.sum(axis=0) - 1) * observed.sum(axis=0), expected)


def rating_places(counts: Counts, draws: int, rng: np.random.Generator) -> Places:
    """Each item draws its own ratings, without replacement. A draw grows from one size to the next."""
    drawn = np.zeros((len(counts.item), draws))
    taken = 0

    def drawn_at(k: int) -> Floats:
        nonlocal taken
        items = np.flatnonzero(counts.sizes > taken)
        more = np.minimum(k, counts.sizes[items]) - taken
        wanted = np.repeat(more[:, None], draws, axis=1)
        left = np.repeat(counts.sizes[items, None] - taken, draws, axis=1)
        for nth in range(int(counts.widths[items].max(initial=0))):
            wide = counts.widths[items] > nth
            items, wanted, left = items[wide], wanted[wide], left[wide]
            cells = counts.starts[items] + nth
            available = counts.count[cells, None] - drawn[cells]
            if more.max() == 1:
                got = wanted * (rng.random(left.shape) * left < available)
            else:
                got = rng.hypergeometric(*(x.astype(np.int64) for x in (available, left - available, wanted)))
            drawn[cells] += got
            wanted, left = wanted - got, left - available
        taken = k
        return drawn

    return drawn_at


def rater_places(
    ratings: Ratings, items: Ints, sample: Counts, draws: int, rng: np.random.Generator
) -> Places:
    """Every item gets the same k raters. `sample` has a row for each of `items`."""
    position = np.full(ratings.n_items, -1)
    position[items] = np.arange(len(items))
    # Raters are ordered by what they said, so that neither their names nor the row order matter.
    signature = np.zeros(ratings.n_raters, dtype=np.uint64)
    np.add.at(
        signature,
        ratings.rater,
        scramble(ratings.counts.fingerprints()[ratings.item] + scramble(ratings.value)),
    )
    active = np.flatnonzero(ratings.workloads)
    active = active[np.argsort(signature[active], kind="stable")]
    used = ratings.where(position[ratings.item] >= 0)
    cell = sample.locate(position[used.item], used.value)
    gave = csr_array((np.ones(len(cell)), (cell, used.rater)), shape=(len(sample.item), ratings.n_raters))
    gave, places = gave[:, active], np.tile(np.arange(len(active)), (draws, 1))
    if len(active) > MOST_RATERS_DRAWN_AFRESH:
        return _growing_panels(gave.T.tocsr(), rng.permuted(places, axis=1))
    return lambda k: gave @ (rng.permuted(places, axis=1) < k).T.astype(np.float64)


def _growing_panels(cells_of_rater: Any, queues: Ints) -> Places:
    """Each draw (rows of `queues`) takes its raters in turn, so all sizes together cost one pass."""
    drawn, taken = np.zeros((cells_of_rater.shape[1], len(queues))), 0

    def drawn_at(k: int) -> Floats:
        nonlocal drawn, taken
        joining = queues[:, taken:k]
        starts = joining.shape[1] * np.arange(len(queues) + 1)
        chosen = csr_array((np.ones(joining.size), joining.ravel(), starts), shape=queues.shape)
        drawn, taken = drawn + (chosen @ cells_of_rater).toarray().T, k
        return drawn

    return drawn_at
