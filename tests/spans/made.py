"""Small span studies, and their statistics worked out the slow way from the definitions."""

import re
from itertools import combinations
from statistics import fmean

import numpy as np
import pandas as pd

import reliability
from reliability.spans.study import spans_in

WORDS = ["Ada", "met", "the", "Bank", "of", "Zoë", ",", "😀", "in", "St", ".", "2024"]


def random_study(seed, runs=1, documents=8, raters=4):
    """{(run, document, rater): spans} and the texts. Spans overlap, nest and end inside words."""
    rng, ratings, texts = np.random.default_rng(seed), {}, {}
    for document in range(documents):
        text = texts[f"d{document}"] = " ".join(rng.choice(WORDS, rng.integers(4, 14)))
        solid = [nth for nth, character in enumerate(text) if character != " "]
        offered = [
            (int(first), int(last) + 1, str(rng.choice(list("ABC"))))
            for _ in range(5)
            for nth in [rng.integers(len(solid))]
            for first, last in [(solid[nth], solid[min(nth + rng.integers(9), len(solid) - 1)])]
        ]
        chances = rng.choice([0.1, 0.85], len(offered))
        for run in range(runs):
            for rater in range(raters):
                if rater < 1 or rng.random() < 0.8:
                    kept = {span for span, p in zip(offered, chances, strict=True) if rng.random() < p}
                    ratings[f"run {run}", f"d{document}", f"r{run}{rater}"] = kept
    return ratings, texts


def as_frame(ratings, texts):
    rows = [
        (*key, *span, texts[key[1]])
        for key, spans in ratings.items()
        for span in sorted(spans) or [(None,) * 3]
    ]
    return pd.DataFrame(rows, columns=["run", "item", "rater", "start", "end", "label", "text"])


def card_of(ratings, texts, **options):
    return reliability.score(reliability.read(as_frame(ratings, texts), level="spans", **options))


def unit_labels(ratings, texts, pattern=r"\w+|[^\w\s]"):
    """A row for each rating of each unit, with its set of labels."""
    rows = [
        (run, document, f"{document} {unit.start()}", rater, frozenset(labels))
        for (run, document, rater), spans in ratings.items()
        for unit in re.finditer(pattern, texts[document])
        for labels in [{label for start, end, label in spans if start < unit.end() and unit.start() < end}]
    ]
    return pd.DataFrame(rows, columns=["run", "document", "item", "rater", "label"])


def as_multilabel(units):
    """The same units as the items of a multi-label study, which has tests of its own."""
    frame = units.drop(columns="document").assign(label=units["label"].map(sorted))
    return reliability.score(
        reliability.read(frame, level="multilabel", item="item", rater="rater", run="run")
    )


def mean_f1(ratings, *, exact, keep=lambda pair: True):
    def found(own, other):
        return sum(
            span in other
            if exact
            else any(span[2] == b[2] and span[0] < b[1] and b[0] < span[1] for b in other)
            for span in own
        )

    by_rater = {}
    for (_, document, rater), spans in ratings.items():
        by_rater.setdefault(rater, {})[document] = spans
    f1s = []
    for pair in filter(keep, combinations(sorted(by_rater), 2)):
        a, b = map(by_rater.get, pair)
        if total := sum(len(a[each]) + len(b[each]) for each in a.keys() & b.keys()):
            f1s.append(sum(found(a[d], b[d]) + found(b[d], a[d]) for d in a.keys() & b.keys()) / total)
    return fmean(f1s) if f1s else None


def marked(study):
    """What was read: {(document, rater): [(quote, label)]}."""
    records = study.main.records
    return {
        (item, rater): [(span.quote(text), span.label) for span in spans_in(label)]
        for item, rater, text, label in zip(
            *(records[key].cells() for key in ("item", "rater", "text", "label")), strict=True
        )
    }
