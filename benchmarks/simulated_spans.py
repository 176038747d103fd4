"""Simulated documents and raters, who miss spans, add some, relabel them and cut them differently."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability.spans.stats.corpus import Corpus, Marks

LABELS, SHARES = ("PER", "ORG", "LOC", "MISC"), (0.4, 0.3, 0.2, 0.1)
# A place is where a span may be.
TOKENS_A_PLACE = 10


@dataclass(frozen=True)
class Task:
    """`errors` is the mean chance of each kind of error. Documents differ in it, and in their `density`.

    Errors are slips, or if `ambiguous`, each place divides the raters in its own way.
    """

    tokens: int = 100
    density: float = 0.4
    errors: float = 0.1
    vary_in_length: bool = True
    ambiguous: bool = False


def token_spans(task: Task, documents: int, raters: int, rng: np.random.Generator):
    """Each document's tokens; and each span's document, rater, label, first token and end."""
    places = np.full(documents, task.tokens // TOKENS_A_PLACE)
    if task.vary_in_length:
        places = np.maximum(rng.poisson(places * rng.gamma(4, 1 / 4, documents)), 1)
    document = np.repeat(np.arange(documents), places)
    offset = TOKENS_A_PLACE * (np.arange(len(document)) - np.repeat(np.cumsum(places) - places, places))
    is_true = rng.random(len(document)) < rng.beta(3, 3 / task.density - 3, documents)[document]
    slip = (rng.beta(2, 2 / task.errors - 2, documents)[document] * rng.gamma(2, 1 / 2, len(document)))[
        :, None
    ]
    shape = (len(document), raters)

    def errs(scale: float = 1) -> np.ndarray:
        if task.ambiguous:
            return rng.random(shape) < rng.beta(scale * task.errors, 1 - scale * task.errors, slip.shape)
        return rng.random(shape) < scale * slip

    label = np.where(errs(), rng.choice(4, shape, p=SHARES), rng.choice(4, len(document), p=SHARES)[:, None])
    start = offset[:, None] + 2 - errs()
    end = (offset + 2 + rng.integers(1, 5, len(document)))[:, None] + errs()
    place, rater = np.nonzero(np.where(is_true[:, None], ~errs(), errs(task.density / 2)))
    return TOKENS_A_PLACE * places, (
        document[place],
        rater,
        *(each[place, rater] for each in (label, start, end)),
    )


def corpus(task: Task, documents: int, raters: int, rng: np.random.Generator) -> Corpus:
    tokens, (document, rater, label, start, end) = token_spans(task, documents, raters, rng)
    rating = document * raters + rater
    order = np.argsort(rating, kind="stable")
    marks = Marks(
        rating, label, 2 * start, 2 * end - 1, np.ones(len(order), bool), documents * raters
    ).pieces(order)
    owner, seat = np.divmod(np.arange(documents * raters), raters)
    return Corpus(marks, owner, seat, ["a " * n for n in tokens.tolist()], "tokens", raters, len(LABELS))


def table(task: Task, documents: int, raters: int, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each span, over made-up words. Each document's text is on one row."""
    tokens, (document, rater, label, start, end) = token_spans(task, documents, raters, rng)
    letters = np.array(list("abcdeéfghijklmnoprstu"))
    vocabulary = np.array(["".join(rng.choice(letters, n)) for n in rng.integers(2, 9, 5000)], dtype=object)
    words = rng.integers(len(vocabulary), size=tokens.sum())
    edges = np.append(0, np.cumsum(np.array([len(each) + 1 for each in vocabulary])[words]))
    first = np.cumsum(tokens) - tokens
    base = first[document]
    spans = pd.DataFrame(
        {
            "item": document,
            "rater": rater,
            "start": pd.array(edges[base + start] - edges[base], "Int64"),
            "end": pd.array(edges[base + end] - 1 - edges[base], "Int64"),
            "label": np.array(LABELS)[label],
        }
    )
    silent = np.setdiff1d(np.arange(documents * raters), document * raters + rater)
    rows = pd.concat([spans, pd.DataFrame({"item": silent // raters, "rater": silent % raters})])
    rows = rows.sort_values(["item", "rater"], kind="stable").reset_index(drop=True)
    texts = [" ".join(vocabulary[own]) for own in np.split(words, first[1:])]
    text = pd.Series(texts, index=np.flatnonzero(~rows["item"].duplicated()))
    return rows.assign(item="d" + rows["item"].astype(str), rater="r" + rows["rater"].astype(str), text=text)


def label_studio(rows: pd.DataFrame) -> list[dict]:
    """The same table as Label Studio's tasks, each span with its quote."""
    tasks, results = {}, {}
    for item, rater, start, end, label, text in zip(*(rows[name].tolist() for name in rows), strict=True):
        task = tasks.setdefault(item, {"id": item, "data": {"text": text}, "annotations": []})
        if (item, rater) not in results:
            task["annotations"].append(
                {"completed_by": rater, "result": results.setdefault((item, rater), [])}
            )
        if isinstance(label, str):
            value = {"start": start, "end": end, "text": task["data"]["text"][start:end], "labels": [label]}
            results[item, rater].append({"from_name": "label", "type": "labels", "value": value})
    return list(tasks.values())
