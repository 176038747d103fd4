"""Each item's final label: by vote or by decision, and how sure it is."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from reliability.analysis.item_texts import distribution_texts, final_label_texts, vote_bars
from reliability.analysis.items import tied
from reliability.analysis.memo import Results, remembered
from reliability.analysis.run_results import RunResults
from reliability.notices.errors import InputError
from reliability.notices.wording import listed, quoted
from reliability.reading.formats.grid import tidy
from reliability.stats.arrays import Floats, Ints, Mask
from reliability.stats.estimate import finite
from reliability.stats.kinds.dispatch import by_kind
from reliability.stats.panels.means import OfMeans
from reliability.stats.panels.prospects import OfVotes, prospects
from reliability.stats.votes import final_labels
from reliability.study.decisions import EMPTY_SET, IN_A_SET, Decision, checked
from reliability.study.question import Question
from reliability.study.records import CONTENT, WRITTEN_KEY
from reliability.study.spelling import number, set_labels

SURE_ENOUGH, DOUBTFUL_MEANS = 0.8, 0.1
MOST_NUMBERS_SHOWN = 30


@dataclass(frozen=True, eq=False)
class Voted:
    """For the run's own `items`. A mean has a standard error in place of a confidence."""

    items: Ints
    labels: list[str]
    confidence: Floats
    standard_error: Floats


@remembered("seed")
def prospects_of(run: RunResults) -> OfVotes | OfMeans:
    """Of the items that it rated, in their order."""
    return prospects(
        run.final_counts.select(run.final_counts.sizes > 0), run.counts, run.final, run.settings.seed
    )


@remembered("seed")
@by_kind
def voted(run: RunResults) -> Voted:
    """A tie goes to the likelier label."""
    items, found, scale = np.flatnonzero(run.final_counts.sizes), prospects_of(run), run.question.scale
    counts, unknown = run.final_counts.take(items), np.full(len(items), np.nan)
    if isinstance(found, OfMeans):
        return Voted(items, final_label_texts(counts, run.question), unknown, found.standard_errors)
    votes = final_labels(counts, run.final)
    if scale.kind.of_sets:
        texts = final_label_texts(counts, run.question, votes.with_counts(found.picks_kept(votes)))
        return Voted(items, texts, found.confidence, unknown)
    codes = found.favourite_labels
    if codes is None:
        codes = votes.value[np.lexsort((-counts.totals[votes.value], votes.item))[votes.starts]]
    return Voted(items, [scale.labels[code] for code in codes.tolist()], found.confidence, unknown)


def with_their_spaces(question: Question, column: str, items: list[str], cells: list[str]) -> list[str]:
    """The `cells` that some items have in one column of their key, as the input first wrote them."""
    if WRITTEN_KEY + column not in question.records:
        return cells
    records = question.records.take(~question.records[WRITTEN_KEY + column].blank)
    firsts = records.take(np.unique(records["item"].codes, return_index=True)[1])
    written = dict(zip(firsts["item"].cells(), firsts[WRITTEN_KEY + column].cells(), strict=True))
    found = (written.get(item, "") for item in items)
    return [text if tidy(text) == cell else cell for text, cell in zip(found, cells, strict=True)]


def decisions(results: Results) -> dict[int, Decision]:
    """Those of this question that fit it, by item."""
    question, known = results.question, results.question.memo.setdefault(decisions, {})
    for each in results.study.decisions:
        if each not in known and each.question == question.name:
            try:
                known[each] = checked(each, question)
            except InputError:
                known[each] = None
    fitting = filter(None, map(known.get, results.study.decisions))
    return {question.item_codes[each.item]: each for each in fitting}


def decided(run: RunResults) -> Mask:
    marked = np.zeros(run.final_counts.n_items, dtype=bool)
    marked[list(decisions(run))] = True
    return marked & (run.final_counts.sizes > 0)


def open_ties(run: RunResults) -> int:
    return int((tied(run) & ~decided(run)).sum()) if run.study.decisions else run.ties


@remembered("seed")
@by_kind
def doubtful(run: RunResults) -> Ints:
    """Tied items and those under `SURE_ENOUGH`, most doubtful first; of means, the least sure tenth."""
    found = voted(run)
    if run.final.averages:
        spread = np.nan_to_num(run.item_variability[found.items])
        order = np.argsort(-spread, kind="stable")[: max(int(DOUBTFUL_MEANS * len(spread)), 1)]
        return found.items[order[spread[order] > 0]]
    is_tied = tied(run)[found.items]
    order = np.lexsort((found.confidence, ~is_tied))
    return found.items[order[(is_tied | (found.confidence < SURE_ENOUGH))[order]]]


@by_kind
def votes_in_words(run: RunResults, items: Ints) -> list[str]:
    return distribution_texts(run.final_counts.take(items), run.question.scale)


def still_open(run: RunResults) -> Ints:
    items = doubtful(run)
    return items[~decided(run)[items]]


def next_open(run: RunResults, skipped: Collection[str]) -> int | None:
    """Items that were skipped come again last, in that order."""
    items, codes = still_open(run), run.question.item_codes
    later = [codes[name] for name in skipped if name in codes]
    fresh = items[~np.isin(items, later)]
    return int(fresh[0]) if len(fresh) else next((item for item in later if item in items), None)


@dataclass(frozen=True)
class Ballot:
    """All that a person needs to decide one item. `voted_for` has the commonest label first."""

    content: dict[str, str]
    votes_text: str
    voted_for: list[str]
    label: str
    confidence: float | None
    models: dict[str, str]


def ballot(run: RunResults, item: int) -> Ballot:
    question, found = run.question, voted(run)
    position = int(np.searchsorted(found.items, item))
    records = question.records
    own = records.take(records["item"].codes == records["item"].values.index(question.items[item]))
    columns = {name: CONTENT + name for name in own.facts(CONTENT)} or {"text": "text"}
    content = {name: text for name, key in columns.items() if (text := max(own.get(key).cells()))}
    said = zip(own["rater"].cells(), own["label"].cells(), strict=True)
    models = {
        rater: IN_A_SET.join(set_labels(label)) or EMPTY_SET if question.kind.of_sets else label
        for rater, label in said
        if rater in question.judges
    }
    (votes,) = vote_bars(run.final_counts.take(np.array([item])), question.scale)
    parts = sorted(votes.parts, key=lambda part: -part[2])
    text = listed((f"{count:,.0f} for {quoted(label)}" for _, label, count in parts), 9) or "no label"
    if run.final.averages:
        in_order = sorted(parts, key=lambda part: number(part[1]) or 0)
        text = listed(
            (label + f" ({n:,.0f} times)" * (n > 1) for _, label, n in in_order), MOST_NUMBERS_SHOWN
        )
    return Ballot(
        content,
        text,
        [label for _, label, _ in parts],
        found.labels[position],
        finite(found.confidence[position]),
        models,
    )
