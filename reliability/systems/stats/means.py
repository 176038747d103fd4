"""Systems whose outputs were rated one by one: mean scores, and differences paired over inputs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy

from reliability.stats.arrays import Floats, Ints, Mask, divide, factorize, pair_keys, sum_by
from reliability.stats.lazy import lazy
from reliability.systems.stats.fit import ROUNDING, Fit, resolution, summed, table


@dataclass(frozen=True, eq=False)
class Rated:
    """Parallel arrays, with an entry for each rating or for `weight` ratings that are alike."""

    item: Ints
    input: Ints
    system: Ints
    rater: Ints | None
    value: Floats
    weight: Floats
    n_inputs: int
    n_systems: int

    def take(self, rows: Ints | Mask) -> Rated:
        arrays = {name: getattr(self, name)[rows] for name in ("item", "input", "system", "value", "weight")}
        return replace(self, rater=None if self.rater is None else self.rater[rows], **arrays)

    @lazy
    def item_sizes(self) -> Floats:
        return sum_by(self.item, self.weight, 0)

    @lazy
    def share_of_item(self) -> Floats:
        """Each rating's weight in its item's mean."""
        return self.weight / self.item_sizes[self.item]

    @lazy
    def items(self) -> Floats:
        """How many each system has."""
        return np.round(sum_by(self.system, self.share_of_item, self.n_systems))

    @lazy
    def cells(self) -> tuple[Ints, Ints, Ints]:
        """The input and system of each output, and each rating's output."""
        keys, cell = factorize(pair_keys(self.input, self.system, self.n_systems))
        return keys // self.n_systems, keys % self.n_systems, cell

    @lazy
    def share_of_cell(self) -> Floats:
        cell = self.cells[2]
        return self.share_of_item / sum_by(cell, self.share_of_item, 0)[cell]

    def by_cell(self, values: Floats) -> scipy.sparse.csr_array:
        return table(self.cells[0], self.cells[1], values, (self.n_inputs, self.n_systems))

    @lazy
    def answered(self) -> scipy.sparse.csr_array:
        return self.by_cell(np.ones(len(self.cells[0])))

    @lazy
    def shared_inputs(self) -> Floats:
        return (self.answered.T @ self.answered).toarray()

    @lazy
    def fit(self) -> Fit:
        share = self.share_of_item
        scores = divide(sum_by(self.system, share * self.value, self.n_systems), self.items)
        residuals = sum_by(self.cells[2], share * (self.value - scores[self.system]), 0)
        residuals[np.abs(residuals) <= resolution(scores)] = 0
        inputs = sum_by(self.cells[1], None, self.n_systems)
        leverage = divide(np.sqrt(divide(inputs, inputs - 1, 0)), self.items, 0)
        return Fit(scores, inputs, self.by_cell(residuals), np.diag(leverage))

    @lazy
    def rating_noise(self) -> float | None:
        """The variance of the ratings of one item; None unless some item has two."""
        freedom = self.weight.sum() - np.count_nonzero(self.item_sizes)
        means = sum_by(self.item, self.share_of_item * self.value, 0)
        return float(self.weight @ (self.value - means[self.item]) ** 2 / freedom) if freedom else None


def differences(rated: Rated) -> tuple[Floats, Floats, Floats]:
    """Values, variances and degrees of freedom. Two systems that share no input get Welch's test."""
    fit, shared = rated.fit, rated.shared_inputs
    _, system, cell = rated.cells
    # Centred, so that the sums of squares lose no digits.
    centred = sum_by(cell, rated.share_of_cell * rated.value, 0) - fit.scores[system]
    own = rated.by_cell(centred)
    sums, squares = ((each.T @ rated.answered).toarray() for each in (own, rated.by_cell(centred**2)))
    shift, total = divide(sums - sums.T, shared), squares + squares.T
    spread = total - 2 * (own.T @ own).toarray() - shared * shift**2
    spread = np.where(spread <= ROUNDING * total + resolution(fit.scores) ** 2, 0, spread)
    apart, freedom = _unpaired(fit)
    values = fit.scores[:, None] - fit.scores + np.where(shared > 0, shift, 0)
    return (
        np.where(np.abs(values) <= resolution(fit.scores), 0, values),
        np.where(shared > 0, divide(spread, shared * (shared - 1)), apart),
        np.where(shared > 0, shared - 1, freedom),
    )


def _unpaired(fit: Fit) -> tuple[Floats, Floats]:
    variances, freedom = (np.tile(each, (len(each), 1)) for each in (fit.variances, fit.inputs - 1))
    return summed((variances, freedom), (variances.T, freedom.T))
