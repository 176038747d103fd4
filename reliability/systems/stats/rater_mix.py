"""The error that strict and lenient raters add where they did not rate all systems alike.

A system's mix is each rater's share of its score. With a variance v among the raters' offsets, two mixes a
distance d apart move a difference by v * d². Mixes that only vary from input to input are in the interval
over inputs already, so d² is estimated from the products of different inputs alone.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from reliability.stats.arrays import Floats, Ints, divide, factorize, pair_keys, sum_by
from reliability.systems.stats.fit import table
from reliability.systems.stats.means import Rated

# Two systems with no rater in common, and up to twenty each, are further apart than this.
SEPARATE_PANELS = 0.1


@dataclass(frozen=True, eq=False)
class RaterMix:
    """Squared distances: of each system's mix from the mean mix, and between those of each pair.

    `offsets` is the variance of the raters' offsets. It is None where each system has a single rater.
    """

    own: Floats
    between: Floats
    offsets: float | None
    freedom: float

    @property
    def is_confounded(self) -> bool:
        return self.offsets is None and bool((self.between > SEPARATE_PANELS).any())


def rater_mix(rated: Rated) -> RaterMix:
    size = rated.n_systems
    if rated.rater is None:
        return RaterMix(np.zeros(size), np.zeros((size, size)), 0.0, 1)
    raters, rater = factorize(rated.rater)
    share, inputs = rated.share_of_cell, rated.fit.inputs
    totals = table(rated.system, rater, share, (size, len(raters))).toarray()
    mixes = divide(totals, inputs[:, None], 0)
    seats, seat = factorize(pair_keys(rated.input, rater, len(raters)))
    by_seat = table(seat, rated.system, share, (len(seats), size))
    squares = table(
        seats // len(raters), np.arange(len(seats)), np.ones(len(seats)), (rated.n_inputs, len(seats))
    ) @ by_seat.power(2)
    lengths = divide((totals**2).sum(axis=1) - squares.sum(axis=0), inputs * (inputs - 1), 0)
    mean = mixes[inputs > 0].mean(axis=0)
    own = np.where(inputs > 1, lengths - 2 * mixes @ mean + mean @ mean, 0)

    shared, alone = rated.shared_inputs, (squares.T @ rated.answered).toarray()
    same_input = alone + alone.T - 2 * (by_seat.T @ by_seat).toarray()
    paired = divide(_over_shared_inputs(rated, rater, totals) - same_input, shared * (shared - 1), 0)
    between = np.where(shared > 0, paired, lengths[:, None] + lengths - 2 * mixes @ mixes.T)
    between *= np.outer(inputs > 0, inputs > 0)
    return RaterMix(np.maximum(own, 0), np.maximum(between, 0), *_offsets(rated, rater, totals))


def _over_shared_inputs(rated: Rated, rater: Ints, totals: Floats) -> Floats:
    """For each pair, the squared length of the difference between the mixes, summed over their inputs."""
    products = totals @ totals.T
    found = np.diag(products)[:, None] + np.diag(products) - 2 * products
    shared, inputs, answered = rated.shared_inputs, rated.fit.inputs, rated.answered.tocsc()
    is_partial = (shared > 0) & (shared < np.maximum.outer(inputs, inputs))
    for system in np.flatnonzero(is_partial.any(axis=1)):
        is_shared, is_own = answered[:, [system]].toarray()[rated.input, 0] > 0, rated.system == system
        share = rated.share_of_cell
        theirs = table(rated.system[is_shared], rater[is_shared], share[is_shared], totals.shape)
        own = table(rated.input[is_own], rater[is_own], share[is_own], (rated.n_inputs, totals.shape[1]))
        found[system] = (answered.T @ own - theirs).power(2).sum(axis=1)
    return found


def _offsets(rated: Rated, rater: Ints, totals: Floats) -> tuple[float | None, float]:
    """A one-way analysis of variance of the raters within each system, and its degrees of freedom."""
    n_raters = totals.shape[1]
    keys, cell = factorize(pair_keys(rated.system, rater, n_raters))
    system, sizes = keys // n_raters, sum_by(cell, None, 0)
    means, ratings = sum_by(cell, rated.value, 0) / sizes, sum_by(system, sizes, 0)
    among, within = len(keys) - np.count_nonzero(ratings), len(cell) - len(keys)
    if not among:
        return None, 1
    noise = ((rated.value - means[cell]) ** 2).sum() / within if within else 0.0
    of_system = divide(sum_by(system, sizes * means, 0), ratings)[system]
    excess = sizes @ (means - of_system) ** 2 - among * noise
    links = scipy.sparse.csr_array(totals[totals.any(axis=1)])
    panels = scipy.sparse.csgraph.connected_components(links @ links.T, directed=False)[0]
    variance = max(0.0, float(excess / (len(cell) - (sizes**2 / ratings[system]).sum())))
    # Where raters link all systems, the offsets that bias a score are the very ones that were measured.
    return variance, np.inf if panels == 1 else max(n_raters - panels, 1)
