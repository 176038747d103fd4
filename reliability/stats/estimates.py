"""Many estimates of one statistic, such as one for each label or rater."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reliability.stats import reasons
from reliability.stats.arrays import Floats, Mask
from reliability.stats.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Estimates(Sequence[Estimate]):
    """Kept as arrays, as making the objects would take longer than the statistic.

    A value of NaN is undefined, for the `reason`. One that is not `bounded` rests on a single item.
    """

    values: Floats
    lows: Floats
    highs: Floats
    bounded: Mask
    thin: Mask
    reason: str

    @classmethod
    def undefined(cls, count: int, reason: str) -> Estimates:
        nothing, never = np.full(count, np.nan), np.zeros(count, dtype=bool)
        return cls(nothing, nothing, nothing, never, never, reason)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, nth: int) -> Estimate:  # type: ignore[override]
        if np.isnan(value := float(self.values[nth])):
            return Estimate.undefined(self.reason)
        if not self.bounded[nth]:
            return Estimate(value, reason=reasons.TOO_FEW_ITEMS, thin=True)
        return Estimate(value, float(self.lows[nth]), float(self.highs[nth]), None, bool(self.thin[nth]))

    def __iter__(self) -> Iterator[Estimate]:
        return map(Estimate, *self.columns())

    def take(self, which: Any) -> Estimates:
        arrays = (self.values, self.lows, self.highs, self.bounded, self.thin)
        values, lows, highs, bounded, thin = (each[which] for each in arrays)
        return Estimates(values, lows, highs, bounded, thin, self.reason)

    def columns(self) -> list[list[Any]]:
        """A list for each field of `Estimate`."""
        defined, none = ~np.isnan(self.values), np.array(None)
        whole = defined & self.bounded
        why = np.array([self.reason, reasons.TOO_FEW_ITEMS, None], dtype=object)[defined.astype(int) + whole]
        return [
            np.where(defined, self.values, none).tolist(),
            np.where(whole, self.lows, none).tolist(),
            np.where(whole, self.highs, none).tolist(),
            why.tolist(),
            (defined & (self.thin | ~whole)).tolist(),
        ]
