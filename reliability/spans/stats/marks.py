"""The spans of many ratings as parallel arrays."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from reliability.stats.arrays import Ints, Mask, scramble, spans
from reliability.stats.lazy import lazy


@dataclass(frozen=True, eq=False)
class Marks:
    """A row for each unbroken piece of a span, by rating. `opens` marks the first piece of each span.

    Offsets count code points from the start of the document, and `end` is exclusive.
    """

    rating: Ints
    label: Ints
    start: Ints
    end: Ints
    opens: Mask
    n_ratings: int

    @lazy
    def span(self) -> Ints:
        """The span that each piece belongs to."""
        return np.cumsum(self.opens) - 1

    @lazy
    def firsts(self) -> Ints:
        """The first piece of each span."""
        return np.flatnonzero(self.opens)

    @lazy
    def bounds(self) -> Ints:
        """Where each rating's pieces begin, and where the last one's end."""
        return np.searchsorted(self.rating, np.arange(self.n_ratings + 1))

    def keys(self, owner: Ints) -> Ints:
        """A hash of each span's label and pieces, and of its rating's `owner`."""
        pieces = scramble(self.start.astype(np.int64) << 32 | self.end)
        extent = pieces if self.opens.all() else np.add.reduceat(pieces, self.firsts)
        whose = owner[self.rating[self.firsts]].astype(np.int64) << 24 | self.label[self.firsts]
        return scramble(extent + whose.astype(np.uint64))

    def pieces(self, rows: Ints | Mask) -> Marks:
        return Marks(
            self.rating[rows],
            self.label[rows],
            self.start[rows],
            self.end[rows],
            self.opens[rows],
            self.n_ratings,
        )

    def where(self, kept: Mask) -> Marks:
        """The marked pieces. A span that loses its first piece opens with the next."""
        if kept.all():
            return self
        return replace(self.pieces(kept), opens=np.diff(self.span[kept], prepend=-1) > 0)

    def take(self, ratings: Ints) -> Marks:
        """The given ratings, renumbered in that order."""
        sizes = self.bounds[ratings + 1] - self.bounds[ratings]
        taken = self.pieces(spans(self.bounds[ratings], sizes))
        return replace(taken, rating=np.repeat(np.arange(len(ratings)), sizes), n_ratings=len(ratings))

    def distinct(self) -> Marks:
        """Without a rating's identical repeats, and in an order that depends only on the spans."""
        keys = self.keys(np.zeros(self.n_ratings, dtype=np.int64))
        place = self.rating[self.firsts].astype(np.int64) << 32 | self.start[self.firsts]
        order = np.argsort(place, kind="stable")
        if (np.diff(place[order]) == 0).any():
            order = np.lexsort((keys, place))
            order = order[np.append(True, (np.diff(place[order]) != 0) | (np.diff(keys[order]) != 0))]
        return self.pieces(spans(self.firsts[order], np.diff(self.firsts, append=len(self.opens))[order]))
