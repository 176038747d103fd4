"""One rater rating one item more than once in a run."""

from collections import defaultdict

import numpy as np

from reliability.notices import ratings as say
from reliability.notices.errors import Fix, InputError
from reliability.notices.labels import ROWS_UNITED
from reliability.notices.wording import counted, in_full, quoted
from reliability.reading.plans.repeats import columns_that_end_repeats
from reliability.reading.plans.thresholds import FEW_VALUES
from reliability.reading.ratings.draft import Draft
from reliability.reading.ratings.times import in_order_of_time
from reliability.stats.arrays import Ints, Mask, pair_keys, recurring
from reliability.study.column import Column
from reliability.study.options import ReadOptions
from reliability.study.spelling import set_labels, set_text

SUSPICIOUS_SHARE = 0.1
_CHOICES = {"first": "Keep the first", "last": "Keep the last", "drop": "Drop them all"}


def resolve_repeats(draft: Draft, options: ReadOptions, *, sets: bool) -> Draft:
    rows, group = _repeats(draft, by_batch=not options.duplicates)
    if not len(rows):
        return draft
    is_timed = (
        bool(options.duplicates) and "time" in draft.records and not draft["time"].take(rows).blank.any()
    )
    if is_timed:
        rows = rows[in_order_of_time(draft["time"].take(rows), group, draft.place(int(rows[0])))]
    label = draft["label"]
    first, last = np.append(True, np.diff(group) > 0), np.append(np.diff(group) > 0, True)
    conflicting = np.bincount(group, label.codes[rows] != label.codes[rows[first]][group])[group] > 0
    if conflicting.any() and not options.duplicates:
        if sets and all(len(set_labels(text)) <= 1 for text in label.tally()):
            return _unite(draft, rows, group, first)
        raise _which_to_keep(draft, rows[conflicting], group[conflicting], options)
    kept = {"last": np.where(conflicting, last, first), "drop": first & ~conflicting}.get(
        options.duplicates or "", first
    )
    if same := int((~kept & ~conflicting).sum()):
        place = draft.place(int(rows[~kept & ~conflicting][0]))
        template = (
            say.MANY_IDENTICAL_REPEATS if same > SUSPICIOUS_SHARE * len(label) else say.IDENTICAL_REPEATS
        )
        draft.ledger.note(template(repeats=same, place=place))
    if conflicting.any():
        which = (
            {"first": "earliest", "last": "latest"}.get(options.duplicates or "")
            if is_timed
            else options.duplicates
        )
        done = "dropped them all" if options.duplicates == "drop" else f"kept the {which} of each"
        cases = int((first & conflicting).sum())
        draft.ledger.note(say.CONFLICTING_REPEATS(cases=cases, done=done))
        if cases > SUSPICIOUS_SHARE * len(label) and (
            found := _telling_column(draft, int(rows[conflicting][0]))
        ):
            draft.ledger.note(say.NO_REPEATS(*found[1], column=found[0]))
    draft.lose(rows[~kept & ~conflicting], "identical repeat")
    draft.lose(rows[~kept & conflicting], "conflicting repeat")
    return draft.take(~_marked(draft, rows[~kept]))


def _repeats(draft: Draft, *, by_batch: bool) -> tuple[Ints, Ints]:
    """The rows whose run, item and rater recur, in file order within each recurrence, and its number."""
    item, rater = draft["item"], draft["rater"]
    keys = pair_keys(
        pair_keys(draft["run"].codes, item.codes, len(item.values)), rater.codes, len(rater.values)
    )
    if by_batch and "batch" in draft.records:
        keys = pair_keys(keys, draft["batch"].codes, len(draft["batch"].values))
    repeated = recurring(keys if rater.filled == len(rater) else keys[~rater.blank])
    rows = np.flatnonzero(np.isin(keys, repeated)) if len(repeated) else np.zeros(0, dtype=np.int64)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    return rows, np.searchsorted(repeated, keys[rows])


def _marked(draft: Draft, rows: Ints) -> Mask:
    marked = np.zeros(len(draft.origin), dtype=bool)
    marked[rows] = True
    return marked


def _unite(draft: Draft, rows: Ints, group: Ints, first: Mask) -> Draft:
    """A row for each chosen label: a rater's rows for an item are one set."""
    label = draft["label"]
    members = {code: set_labels(label.values[code]) for code in np.unique(label.codes[rows]).tolist()}
    united: dict[int, list[str]] = defaultdict(list)
    for number, code in zip(group.tolist(), label.codes[rows].tolist(), strict=True):
        united[number] += members[code]
    both = Column.concat([label, Column.of(map(set_text, united.values()))])
    codes = both.codes[: len(label)].copy()
    codes[rows[first]] = both.codes[len(label) :]
    draft.ledger.note(ROWS_UNITED())
    draft.ledger.mark(draft.origin[rows], "")
    return draft.put(label=Column(codes, both.values)).take(~_marked(draft, rows[~first]))


def _telling_column(draft: Draft, row: int) -> tuple[str, list[Fix]] | None:
    """A column under which the repeats are none, and the roles that it could have."""
    piece = draft.ledger.piece_of(int(draft.origin[row])) if draft.origin[row] >= 0 else None
    if not piece or not (telling := columns_that_end_repeats(piece)):
        return None
    name, shown, plan = telling[0], in_full(telling[:1]), piece.plan
    fixes = [Fix(f"{shown} tells items apart", {"item": (*plan.item, name)})]
    if piece.body[name].distinct <= FEW_VALUES:
        fixes += [Fix(f"{shown} names questions", {"question_column": name})] * (not plan.question_column)
        fixes += [Fix(f"{shown} names runs", {"run": name})] * (not plan.run)
    return name, fixes


def _which_to_keep(draft: Draft, rows: Ints, group: Ints, options: ReadOptions) -> InputError:
    label, one = draft["label"], int(rows[0])
    other = int(rows[(label.codes[rows] != label.codes[one]).argmax()])
    cases = len(np.unique(group))
    message = (
        f"{draft.place(other)}: rater {quoted(draft['rater'][one])} gave item {quoted(draft['item'][one])} "
        f"the label {quoted(label[other])}, but {quoted(label[one])} at {draft.place(one)}. "
        f"This happens {counted(cases, 'time')}."
    )
    if found := _telling_column(draft, one):
        return InputError(
            f"{message} The column {in_full([found[0]])} differs there. {say.NO_REPEATS.advice}", found[1]
        )
    fixes = []
    if len(rows) >= SUSPICIOUS_SHARE * len(label) and cases > 2:
        message += " So many repeats may mean that --item needs a second column, or that --run is missing."
        if options.files == "batches":
            message += " If each file is another person, set --files to raters."
            fixes.append(Fix("Each file is one rater", {"files": "raters"}))
        if not options.level:
            message += " If raters could choose several labels, set --level to multilabel."
            fixes.append(Fix("Raters could choose several labels", {"level": "multilabel"}))
    return InputError(
        f"{message} If the rater did answer twice, choose what to keep with --duplicates: first, last or "
        "drop.",
        [*fixes, *(Fix(title, {"duplicates": choice}) for choice, title in _CHOICES.items())],
    )
