"""An item's ratings and final label, in a few words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from reliability.stats.counts import Counts
from reliability.stats.votes import final_labels, means
from reliability.study.question import Question
from reliability.study.scale import Scale

LABELS_SHOWN = 8
TIE_JOINER = " or "
T = TypeVar("T")


@dataclass(frozen=True)
class Votes:
    """One item's votes, as text and as each label's code, name and count.

    On a scale of so many `steps`, the codes are in its order.
    """

    text: str
    parts: tuple[tuple[int, str, float], ...]
    steps: int

    def __str__(self) -> str:
        return self.text


def final_label_texts(counts: Counts, question: Question, votes: Counts | None = None) -> list[str]:
    """Each item's final label as text, which is blank for an item without ratings.

    Tied labels are joined by "or"; in a set, a tied label is marked.
    """
    scale, final = question.scale, question.final
    if final.averages:
        return [
            "" if np.isnan(mean) else f"{mean:.10g}"
            for mean in means(counts, final.numbers).round(4).tolist()
        ]
    votes = votes or final_labels(counts, final)
    if not scale.kind.of_sets:
        return _per_item(votes, lambda cells: TIE_JOINER.join(scale.labels[label] for label, _ in cells))
    texts = _per_item(
        votes,
        lambda cells: " + ".join(
            scale.labels[label] + (" (tie)" if vote < 1 else "") for label, vote in cells
        ),
    )
    return [
        text or ("(none)" if size else "") for text, size in zip(texts, counts.sizes.tolist(), strict=True)
    ]


def distribution_texts(counts: Counts, scale: Scale) -> list[str]:
    """Each item's votes as text, such as "spam ×4, ham ×1": commonest first, or in order on a scale."""

    def describe(cells: list[tuple[int, float]]) -> str:
        if not scale.kind.ordered:
            cells = sorted(cells, key=lambda cell: -cell[1])
        more = f", and {len(cells) - LABELS_SHOWN} more" if len(cells) > LABELS_SHOWN + 3 else ""
        return (
            ", ".join(
                f"{scale.labels[label]} ×{count:.0f}"
                for label, count in cells[: LABELS_SHOWN if more else None]
            )
            + more
        )

    texts = _per_item(scale.metric.picks(counts), describe)
    return [
        text or ("(none)" if size else "") for text, size in zip(texts, counts.sizes.tolist(), strict=True)
    ]


def vote_bars(counts: Counts, scale: Scale) -> list[Votes]:
    """Each item's votes, to be drawn as a bar."""

    def cells_of(cells: list[tuple[int, float]]) -> tuple[tuple[int, str, float], ...]:
        return tuple((label, scale.labels[label], count) for label, count in cells)

    parts, texts = _per_item(scale.metric.picks(counts), cells_of), distribution_texts(counts, scale)
    steps = len(scale.labels) if scale.kind.ordered else 0
    return [Votes(text, own, steps) for text, own in zip(texts, parts, strict=True)]


def _per_item(counts: Counts, describe: Callable[[list[tuple[int, float]]], T]) -> list[T]:
    """What `describe` gives for each item's cells. Each distinct row is described once."""
    _, example, position = np.unique(counts.fingerprints(), return_index=True, return_inverse=True)
    rows = counts.take(example)
    cells = list(zip(rows.value.tolist(), rows.count.tolist(), strict=True))
    texts = [
        describe(cells[start : start + width])
        for start, width in zip(rows.starts.tolist(), rows.widths.tolist(), strict=True)
    ]
    return [texts[each] for each in position.tolist()]
