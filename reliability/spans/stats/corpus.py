"""All ratings of a span question: which of them meet in a document, and what each says of every unit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reliability.spans.stats.marks import Marks
from reliability.spans.stats.tokens import Characters, Unit
from reliability.stats.arrays import Floats, Ints, Mask, spans, sum_by
from reliability.stats.counts import Counts
from reliability.stats.lazy import lazy


@dataclass(frozen=True, eq=False)
class Segments:
    """Stretches of units within which no span begins or ends, so that one stands for `units` alike.

    Only those that someone marked are listed. `picked` has a cell for each rating, segment and label.
    """

    document: Ints
    units: Floats
    document_units: Floats
    picked: tuple[Ints, Ints, Ints]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Ratings are in the order of their documents. A panel, such as a run, is a mask over them.

    A pair is two ratings of one document, in order. Each rating is also paired with itself.
    """

    marks: Marks
    document: Ints
    rater: Ints
    texts: Sequence[str]
    unit: Unit
    n_raters: int
    n_labels: int

    @property
    def n_documents(self) -> int:
        return len(self.texts)

    def sizes(self, panel: Mask) -> Floats:
        """The panel's ratings of each document."""
        return sum_by(self.document[panel], None, self.n_documents)

    def pairable(self, panel: Mask) -> Mask:
        return panel & (self.sizes(panel) >= 2)[self.document]

    @lazy
    def bounds(self) -> Ints:
        """Where each document's ratings begin, and where the last one's end."""
        return np.searchsorted(self.document, np.arange(self.n_documents + 1))

    @lazy
    def pairs(self) -> tuple[Ints, Ints]:
        return self.with_peers(np.arange(len(self.document)))

    def with_peers(self, ratings: Ints) -> tuple[Ints, Ints]:
        """Each position in `ratings` once for every rating of the same document, and that rating."""
        document = self.document[ratings]
        peers = np.diff(self.bounds)[document]
        return np.repeat(np.arange(len(ratings)), peers), spans(self.bounds[document], peers)

    def pair_of(self, one: Ints, other: Ints) -> Ints:
        return self._pair_base[one] + other

    @lazy
    def _pair_base(self) -> Ints:
        peers = np.diff(self.bounds)[self.document]
        return np.cumsum(peers) - peers - self.bounds[self.document]

    def between(self, first: Mask, second: Mask) -> Mask:
        """The pairs of a rating in one panel and another in the other."""
        one, other = self.pairs
        return first[one] & second[other] & (one != other)

    @lazy
    def segments(self) -> Segments:
        characters, marks = Characters.of(self.texts), self.marks
        starts = characters.unit_starts(self.unit)
        base = characters.starts[self.document[marks.rating]]
        first = np.searchsorted(starts, base + marks.start, side="right") - 1
        last = np.searchsorted(starts, base + marks.end)
        is_cut = np.zeros(len(starts) + 1, dtype=bool)
        is_cut[first] = is_cut[last] = True
        cuts = np.flatnonzero(is_cut)
        first, last = np.searchsorted(cuts, first), np.searchsorted(cuts, last)
        covered = spans(first, last - first)
        is_marked = np.zeros(len(cuts), dtype=bool)
        is_marked[covered] = True
        kept, edges = np.flatnonzero(is_marked), np.searchsorted(starts, characters.starts)
        piece = np.repeat(np.arange(len(first)), last - first)
        segment, labels = (np.cumsum(is_marked) - 1)[covered], max(self.n_labels, 1)
        cells = np.sort(
            (marks.rating[piece].astype(np.int64) * len(kept) + segment) * labels + marks.label[piece]
        )
        slot, label = np.divmod(cells[np.diff(cells, prepend=-1) > 0], labels)
        rating, segment = np.divmod(slot, max(len(kept), 1))
        return Segments(
            np.searchsorted(edges, cuts[kept], side="right") - 1,
            (cuts[kept + 1] - cuts[kept]).astype(np.float64),
            np.diff(edges).astype(np.float64),
            (rating, segment, label),
        )

    def picks(self, panel: Mask) -> Counts:
        """How many of the panel's ratings give each segment each label."""
        rating, segment, label = self.segments.picked
        own = panel[rating]
        return Counts.tally(segment[own], label[own], len(self.segments.units), self.n_labels)
