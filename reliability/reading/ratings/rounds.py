"""Numbering the rounds of each run, and setting aside what a rater rated again in a later batch."""

from itertools import takewhile

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.ratings import RATED_AGAIN
from reliability.reading.ratings.draft import Draft
from reliability.stats.arrays import Ints, distinct_rows, ranges
from reliability.study import limits
from reliability.study.column import Column
from reliability.study.edits import known_names
from reliability.study.options import ReadOptions
from reliability.study.records import AGAIN
from reliability.study.spelling import natural


def number_rounds(draft: Draft, options: ReadOptions, everywhere: list[str]) -> Draft:
    """From 1. A run that is named as a further round, or has no first round, joins the run before it."""
    if "round" not in draft.records and not options.further_round:
        return draft
    further = known_names(list(options.further_round), everywhere, "run") if options.further_round else ()
    written, run = draft.records.get("round").compact(), draft["run"].compact()
    number = (
        np.argsort(np.array([written.values.index(each) for each in _in_order(written)]))[written.codes] + 1
    )
    codes, last = run.codes.copy(), None
    is_human = ~draft["rater"].where(options.judge.__contains__)
    in_order = np.unique(run.codes[is_human]).tolist()
    # A shell lists "videos-round2.csv" before "videos.csv".
    leading = list(takewhile(lambda code: run.values[code] in further, in_order))
    if leading and len(leading) == len(in_order):
        raise InputError(
            "Every run is named as a further round, so there is no first one. Correct --further-round."
        )
    rest = in_order[len(leading) :]
    for code in [*rest[:1], *leading, *rest[1:]]:
        own = run.codes == code
        if last is not None and (run.values[code] in further or number[own].min() > 1):
            number[own] += number[codes == last].max() + 1 - number[own].min()
            codes[own] = last
        else:
            last = code
    number[~is_human] = 1
    rounds = Column(number - 1, [str(nth + 1) for nth in range(number.max())])
    return draft.put(run=Column(codes, run.values), round=rounds)


def _in_order(rounds: Column) -> list[str]:
    """By their numbers; words such as "initial" and "tie-break" by size, as later rounds are smaller."""
    if all(any(map(str.isdigit, each)) for each in rounds.values if each):
        return sorted(rounds.values, key=lambda each: (bool(each), natural(each)))
    return sorted(rounds.values, key=lambda each: (bool(each), -rounds.tally().get(each, 0), each))


def mark_tie_breaks(draft: Draft, options: ReadOptions) -> Draft:
    """Each item's ratings past the first `first_round`, in the order of the file, become a second round."""
    first, label = options.first_round, draft["label"].codes
    if not first:
        return draft
    if "count" in draft.records or "round" in draft.records:
        raise InputError(
            "--first-round needs a row or a cell for each rating, and no other option on rounds."
        )
    is_judge = draft["rater"].where(options.judge.__contains__)
    example, item = distinct_rows(draft["run"].codes, draft["item"].codes, is_judge)
    sizes = np.bincount(item)

    def positions(rank: Ints) -> Ints:
        found = np.zeros(len(item), dtype=np.int64)
        found[np.lexsort((rank, item))] = ranges(np.zeros_like(sizes), sizes)
        return found

    position = positions(np.arange(len(item)))
    leading = np.zeros(len(example), dtype=label.dtype)
    leading[item[position == 0]] = label[position == 0]
    dissents = label != leading[item]
    if first > 1 and np.array_equal(
        (np.bincount(item, dissents) > 0)[~is_judge[example]], (sizes > first)[~is_judge[example]]
    ):
        # Exactly the contested items got more, so however the file is sorted, the first round held a dissent.
        earliest = np.full(len(sizes), len(item))
        np.minimum.at(earliest, item[dissents], position[dissents])
        position = positions(np.where(position == earliest[item], 0, position))
    return draft.put(round=Column(((position >= first) & ~is_judge).astype(np.int32), ["1", "2"]))


def mark_ratings_again(draft: Draft) -> Draft:
    """Items that recur to check for drift are often rated by the same people each time."""
    batches = draft["batch"].distinct if "batch" in draft.records else 0
    limits.check(batches, limits.BATCHES, "batches", "The study", "Choose a coarser column for --batch.")
    if batches < 2 or draft["rater"].blank.any():
        return draft
    example, rating = distinct_rows(*(draft[key].codes for key in ("run", "item", "rater")))
    if len(example) == len(rating):
        return draft
    batch = draft["batch"].led_by(sorted(draft["batch"].values, key=natural)).codes
    earliest = np.full(len(example), batch.max())
    np.minimum.at(earliest, rating, batch)
    again = batch > earliest[rating]
    if not again.any():
        return draft
    draft.ledger.note(RATED_AGAIN(ratings=int(again.sum()), warning=bool(again.mean() > 0.3)))
    return draft.put(**{AGAIN: Column(again.astype(np.int32), ["", "yes"])})
