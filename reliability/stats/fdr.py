"""Control of false discoveries among many tests."""

import numpy as np

from reliability.stats.arrays import Floats

LEVEL = 0.05


def adjust(p_values: Floats, *, dependent: bool = False) -> Floats:
    """Adjusted p-values by Benjamini and Hochberg (1995). NaN stays NaN.

    For `dependent` tests they follow Benjamini and Yekutieli (2001).
    """
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(p_values[tested])]
    ranks = np.arange(1, len(order) + 1)
    scaled = p_values[order] * len(order) / ranks * ((1 / ranks).sum() if dependent else 1)
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return adjusted
