"""A document's final spans, by vote."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reliability.notices.wording import quoted
from reliability.spans.analysis.documents import annotations, overlap, text_of
from reliability.spans.analysis.results import SpanRun
from reliability.spans.stats.matching import EXACT
from reliability.spans.study.decided import as_label, spans_of_label
from reliability.spans.study.text import Span
from reliability.stats.arrays import Ints
from reliability.study.decisions import Decision


@dataclass(frozen=True)
class Vote:
    """`backers` has every span that anyone marked, and how many of the `raters` marked just that."""

    spans: list[Span]
    backers: dict[Span, int]
    raters: int
    is_tied: bool

    def described(self, text: str) -> str:
        """Each span as a decision would write it, with its words and its votes."""
        return "; ".join(
            f"{as_label([span])[1:-1]} {quoted(span.quote(text))} {count} of {self.raters}"
            for span, count in self.backers.items()
        )


def vote(run: SpanRun, document: int) -> Vote:
    """A span stands if more than half of the raters marked it. Where they differ on its ends, the stretch
    that more than half gave the label stands.
    """
    ratings = [each.spans for each in annotations(run.question, document, run.index)]
    backers = Counter(span for spans in ratings for span in spans)
    agreed = [span for span, count in backers.items() if 2 * count > len(ratings)]
    loose = {
        span for span in backers if not any(span.label == won.label and overlap(span, won) for won in agreed)
    }
    text = text_of(run.question, document)
    for label in {span.label for span in loose}:
        own = [
            [piece for span in spans if span.label == label and span in loose for piece in span.pieces]
            for spans in ratings
        ]
        agreed += [Span((piece,), label) for piece in _common(own, text)]
    return Vote(sorted(agreed), dict(sorted(backers.items())), len(ratings), bool(run.tied[document]))


def disputed_documents(run: SpanRun) -> Ints:
    """Those that are tied, and then the others in which its raters differ, the most disputed first."""
    corpus, matches, whole = run.corpus, run.scored.matches, run.scored.of_whole_run(run.index)
    outcomes = matches.summed(corpus.between(whole, whole), matches.document, corpus.n_documents)
    unmatched = outcomes.sum(axis=1) - outcomes[:, EXACT]
    order = np.lexsort((-unmatched, ~run.tied))
    return order[unmatched[order] > 0]


def _common(ratings: list[list[tuple[int, int]]], text: str) -> list[tuple[int, int]]:
    """The stretches that more than half cover, without white space at their ends."""
    found: list[tuple[int, int]] = []
    for start, end in pairwise(sorted({edge for pieces in ratings for piece in pieces for edge in piece})):
        if 2 * sum(any(a <= start and end <= b for a, b in pieces) for pieces in ratings) > len(ratings):
            found.append((found.pop()[0] if found and found[-1][1] == start else start, end))
    trimmed = ((b - len(text[a:b].lstrip()), a + len(text[a:b].rstrip())) for a, b in found)
    return [(start, end) for start, end in trimmed if start < end]


def final_spans(run: SpanRun, document: int, made: Mapping[int, Decision]) -> list[Span]:
    """`made` are the question's `decisions`."""
    return spans_of_label(made[document].label) if document in made else vote(run, document).spans
