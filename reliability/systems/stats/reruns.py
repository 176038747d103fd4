"""Two rankings of the same systems against each other, and the scores of several runs."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reliability.stats.arrays import Floats, divide
from reliability.stats.estimate import finite
from reliability.systems.stats.ranking import order_of, true_spread

_QUANTILES = special.ndtri((np.arange(64) + 0.5) / 64)


@dataclass(frozen=True)
class OrderAgreement:
    """Over the `systems` that both rankings place."""

    systems: int
    spearman: float | None = None
    kendall: float | None = None
    same_order: float | None = None
    reason: str | None = None


def order_agreement(first: Floats, second: Floats) -> OrderAgreement:
    """Each is a table like `Ranking.above`."""
    known = ~np.isnan(first) & ~np.isnan(second) & ~np.eye(len(first), dtype=bool)
    placed = known.any(axis=1)
    if not placed.any():
        return OrderAgreement(0, reason="They have no two ranked systems in common.")
    a, b = first[known], second[known]
    kendall = finite(float(divide(a @ b, np.sqrt((a @ a) * (b @ b)))))
    # Wins minus losses is twice the centred mid-rank.
    x, y = (np.where(known, each, 0).sum(axis=1) for each in (first, second))
    return OrderAgreement(
        int(placed.sum()),
        finite(float(divide(x @ y, np.sqrt((x @ x) * (y @ y))))),
        kendall,
        float(1 - np.abs(a - b).mean() / 2),
        "One side ties all systems." if kendall is None else None,
    )


def cv_star(scores: Floats, minimum: float) -> float | None:
    """The small-sample coefficient of variation of Belz, Popović and Mille (2022), in percent."""
    shifted, n = scores[~np.isnan(scores)] - minimum, int(np.count_nonzero(~np.isnan(scores)))
    if n < 2 or shifted.mean() <= 0 or shifted.min() < 0:
        return None
    c4 = np.sqrt(2 / (n - 1)) * np.exp(special.gammaln(n / 2) - special.gammaln((n - 1) / 2))
    return float(100 * (1 + 1 / (4 * n)) * shifted.std(ddof=1) / c4 / shifted.mean())


def right_after_repeats(scores: Floats, most: int) -> Floats | None:
    """The expected share of pairs that the mean over runs orders as endless repeats would.

    `scores` has a row for each run. The result is for 0 to `most` further runs.
    """
    scores = scores[:, ~np.isnan(scores).any(axis=0)]
    runs, systems = scores.shape
    if runs < 2 or systems < 2:
        return None
    means = scores.mean(axis=0)
    residuals = scores - means - scores.mean(axis=1, keepdims=True) + scores.mean()
    noise = 2 * (residuals**2).sum() / ((runs - 1) * (systems - 1))
    upper = np.triu_indices(systems, 1)
    gaps = np.abs((means[:, None] - means) * order_of(means))[upper]
    if not noise > 0:
        return np.ones(most + 1)
    spread = true_spread(gaps, np.full(len(gaps), noise / runs), systems)
    if spread == 0:
        return np.full(most + 1, 0.5)
    doubts = 1 / (1 / spread + (runs + np.arange(most + 1)) / noise)
    believed = gaps * doubts[0] * runs / noise
    return np.array(
        [
            special.ndtr(
                np.abs(believed[:, None] + np.sqrt(doubts[0] - doubt) * _QUANTILES) / np.sqrt(doubt)
            ).mean()
            for doubt in doubts
        ]
    )
