"""A score for each system, with each input's part in its error."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy
from scipy import special

from reliability.stats.arrays import Floats, Ints
from reliability.stats.estimate import Estimate
from reliability.stats.lazy import lazy

SIGNIFICANCE = 0.05
# Differences below this share of the largest score are rounding error.
ROUNDING = 1e-9
ONE_INPUT = "An interval over inputs needs two inputs or more."
NO_SPREAD = "Every input gave the same result, which leaves no spread to make an interval from."
NOT_RATED = "It has no ratings here."


@dataclass(frozen=True, eq=False)
class Fit:
    """An input's influence on the scores is its row of `residuals` times `leverage`.

    `inputs` counts each system's inputs. A system without a score has NaN.
    """

    scores: Floats
    inputs: Floats
    residuals: scipy.sparse.csr_array
    leverage: Floats

    def covariance_with(self, other: Fit) -> Floats:
        """Between the scores of two fits whose inputs have the same codes."""
        return self.leverage.T @ (self.residuals.T @ other.residuals).toarray() @ other.leverage

    @lazy
    def covariance(self) -> Floats:
        return self.covariance_with(self)

    @property
    def variances(self) -> Floats:
        return np.where(self.inputs > 1, np.maximum(np.diag(self.covariance), 0), np.nan)


def table(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> scipy.sparse.csr_array:
    """Values in the same cell add up."""
    return scipy.sparse.coo_array((values, (rows, columns)), shape=shape).tocsr()


def resolution(scores: Floats) -> float:
    return ROUNDING * float(np.abs(scores[np.isfinite(scores)]).max(initial=0)) or ROUNDING


def with_interval(value: float, variance: float, freedom: float) -> Estimate:
    """Student's interval. The variance is NaN where there is a single input."""
    if np.isnan(value):
        return Estimate.undefined(NOT_RATED)
    if np.isnan(variance) or variance <= 0:
        return Estimate(float(value), reason=ONE_INPUT if np.isnan(variance) else NO_SPREAD)
    reach = special.stdtrit(freedom, 1 - SIGNIFICANCE / 2) * np.sqrt(variance)
    return Estimate(float(value), float(value - reach), float(value + reach))


def share_with_interval(share: float, variance: float, units: int) -> Estimate:
    """Wilson's interval, on as many yes/no answers as would give the same variance."""
    n = share * (1 - share) / variance if variance * units > ROUNDING else units
    z = special.ndtri(1 - SIGNIFICANCE / 2)
    centre, reach = share + z**2 / (2 * n), z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + z**2 / n), 0, 1).tolist()
    return Estimate(share, min(low, share), max(high, share))


def two_sided_p(values: Floats, variances: Floats, freedom: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * special.stdtr(freedom, -np.abs(values) / np.sqrt(variances))


def holm(p_values: Floats) -> Floats:
    """Adjusted over those that are not NaN."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(p_values[tested], kind="stable")]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def summed(*parts: tuple[Floats, Floats | float]) -> tuple[Floats, Floats]:
    """The sum of some variances, each with its degrees of freedom, and Satterthwaite's for the sum."""
    total = np.sum([variance for variance, _ in parts], axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = total**2 / sum(variance**2 / own for variance, own in parts)
    return total, np.where(np.isfinite(freedom), freedom, parts[0][1])
