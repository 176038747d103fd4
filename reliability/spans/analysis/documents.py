"""The documents of a span question: which are disputed, who marked what, and the phrases at fault."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.spans.analysis.results import SpanRun, span_runs
from reliability.spans.analysis.scored import scored
from reliability.spans.stats.matching import EXACT
from reliability.spans.study.text import Span, spans_in
from reliability.stats.arrays import Floats, Ints, sum_by
from reliability.study.question import Question
from reliability.study.spelling import folded

MOST_PHRASES = 200


@dataclass(frozen=True)
class Annotation:
    run: str
    rater: str
    spans: list[Span]


@dataclass(frozen=True)
class Phrase:
    """Of the `places` where anyone marked just these words, the raters differed at `disputed`.

    `labels`, `other_boundaries` and `unmarked` count what the raters did at the disputed ones.
    """

    text: str
    places: int
    disputed: int
    labels: dict[str, int]
    other_boundaries: int
    unmarked: int
    example: int


def text_of(question: Question, document: int) -> str:
    return scored(question).corpus.texts[document]


def annotations(question: Question, document: int, run: int | None = None) -> list[Annotation]:
    found, human = scored(question), question.human
    own = slice(*found.corpus.bounds[document : document + 2])
    rows = found.rows[own] if run is None else found.rows[own][found.run[own] == run]
    return [
        Annotation(human["run"][row], human["rater"][row], spans_in(human["label"][row]))
        for row in rows.tolist()
    ]


@remembered()
def outcomes_by_document(run: SpanRun) -> Floats:
    matches = run.scored.matches
    return matches.summed(run.pairs_within, matches.document, run.corpus.n_documents)


@remembered()
def disputes(analysis: Analysis, label: int | None = None) -> Floats:
    """For each document, how many of a typical rater's spans another rater did not match.

    Runs are compared with each other too, as they may have one rater each.
    """
    found = scored(analysis.question)
    corpus, matches = found.corpus, found.matches
    own = np.ones(len(matches.label)) if label is None else matches.label == label
    unmatched = matches.outcomes.sum(axis=1) - matches.outcomes[:, EXACT]
    ratings = np.diff(corpus.bounds)
    return sum_by(matches.document, own * unmatched, len(ratings)) / np.maximum(ratings * (ratings - 1), 1)


def most_disputed(analysis: Analysis, label: int | None = None) -> Ints:
    """All documents; or with a label, those in which it is disputed."""
    found = disputes(analysis, label)
    order = np.argsort(-found.round(12), kind="stable")
    return order if label is None else order[found[order] > 0]


def find_documents(
    analysis: Analysis, search: str = "", label: int | None = None, *, only_ties: bool = False
) -> Ints:
    order, question = most_disputed(analysis, label), analysis.question
    if only_ties:
        order = order[np.any([run.tied for run in span_runs(analysis.runs)], axis=0)[order]]
    if wanted := " ".join(search.casefold().split()):
        entries = (f"{question.items[nth]} {text_of(question, nth)}".casefold() for nth in order.tolist())
        order = order[np.array([wanted in " ".join(entry.split()) for entry in entries], dtype=bool)]
    return order


@remembered()
def inconsistent_phrases(analysis: Analysis) -> list[Phrase]:
    """Those disputed in the most places first. A place is a stretch of one document, in one run."""
    found = scored(analysis.question)
    corpus, marks = found.corpus, found.corpus.marks
    rating = marks.rating[marks.firsts]
    _, panel, sizes = np.unique(
        corpus.document.astype(np.int64) * len(analysis.runs) + found.run,
        return_inverse=True,
        return_counts=True,
    )
    _, same, backers = np.unique(marks.keys(panel), return_inverse=True, return_counts=True)
    unlabelled = replace(marks, label=np.zeros_like(marks.label))
    _, example, place = np.unique(unlabelled.keys(panel), return_index=True, return_inverse=True)
    is_disputed = sum_by(place, backers[same] < sizes[panel[rating]], len(example)) > 0
    starts, ends, firsts = (
        marks.start.tolist(),
        marks.end.tolist(),
        [*marks.firsts.tolist(), len(marks.start)],
    )
    documents = corpus.document[rating].tolist()

    def span_at(nth: int) -> Span:
        own = slice(firsts[nth], firsts[nth + 1])
        return Span(tuple(zip(starts[own], ends[own], strict=True)), "")

    places, disputed = Counter[str](), defaultdict[str, list[int]](list)
    is_compared = sizes[panel[rating[example]]] > 1
    for nth, differs in zip(example[is_compared].tolist(), is_disputed[is_compared].tolist(), strict=True):
        phrase = folded(span_at(nth).quote(corpus.texts[documents[nth]]))
        places[phrase] += 1
        if differs:
            disputed[phrase].append(nth)

    def described(phrase: str) -> Phrase:
        own = sorted(disputed[phrase])
        labels, others = Counter[str](), Counter[bool]()
        for nth in own:
            span = span_at(nth)
            for each in annotations(analysis.question, documents[nth], int(found.run[rating[nth]])):
                if exact := [other.label for other in each.spans if other.pieces == span.pieces]:
                    labels.update(exact)
                else:
                    others[any(overlap(span, other) for other in each.spans)] += 1
        first = documents[own[0]]
        written = " ".join(span_at(own[0]).quote(corpus.texts[first]).split())
        return Phrase(
            written, places[phrase], len(own), dict(labels.most_common()), others[True], others[False], first
        )

    ranked = sorted(disputed, key=lambda phrase: (-len(disputed[phrase]), places[phrase], phrase))
    return list(map(described, ranked[:MOST_PHRASES]))


def overlap(one: Span, other: Span) -> bool:
    return any(a < d and c < b for a, b in one.pieces for c, d in other.pieces)


@remembered()
def agreement_by_document(run: SpanRun) -> tuple[Floats, Floats, Floats]:
    """Each one's own exact F1, overlap F1 and alpha."""
    exact, overlapping = run.scored.matches.f1s_of_each_document(run.pairs_within)
    return exact, overlapping, run.scored.agreement.alpha_of_each_document(run.panel)
