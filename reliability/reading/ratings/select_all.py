"""A select-all task against its candidates: each option of each item becomes a yes/no item."""

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.labels import BLANK_PICKS, SELECT_ALL, STRAY_PICKS
from reliability.notices.wording import quoted
from reliability.reading.detect.optional import candidate_separator
from reliability.reading.piece import Piece
from reliability.reading.ratings.draft import NO_RATING, Draft
from reliability.reading.tables.lists import first_separator, split
from reliability.stats.arrays import distinct_rows, ranges
from reliability.study import limits
from reliability.study.column import Column
from reliability.study.spelling import folded


def expand_candidates(draft: Draft, piece: Piece, picks: str, offers: str, separator: str | None) -> Draft:
    if not piece.export.blank_is_none:
        draft = draft.drop(draft["label"].blank, NO_RATING)
    draft = draft.drop(draft["candidates"].blank, "no options offered")
    label, candidates = draft["label"], draft["candidates"]
    offered_by = separator or candidate_separator(piece.body, picks, offers)
    picked_by = (
        offered_by
        if offered_by and any(offered_by in text for text in label.values)
        else first_separator(label.values)
    )
    example, number = distinct_rows(candidates.codes, label.codes)
    options: list[str] = []
    strays: dict[str, int] = {}
    answers, sizes = [], []
    for row in example.tolist():
        offered = {folded(option): option for option in split(candidates[row], offered_by) if option}
        whole = folded(label[row]) in offered
        picked = {folded(pick): pick for pick in split(label[row], None if whole else picked_by) if pick}
        strays |= {pick: row for key, pick in picked.items() if key not in offered}
        options += offered.values()
        answers += [key in picked for key in offered]
        sizes.append(len(offered))
    if strays and not any(answers):
        pick, row = next(iter(strays.items()))
        raise InputError(
            f"{draft.place(row)}: {quoted(pick)} is not among the options {quoted(candidates[row])}, and no "
            "pick is. Check --candidates, and set --separator to what stands between the options."
        )
    if strays:
        draft.ledger.note(STRAY_PICKS(files=[piece.name], picks=list(strays)))
    widths = np.array(sizes, dtype=np.int64)
    limits.check(widths[number].sum(), limits.ROWS, "ratings once expanded", piece.name)
    positions = ranges((np.cumsum(widths) - widths)[number], widths[number])
    draft.ledger.note(SELECT_ALL(files=[piece.name], column=offers))
    if label.filled < len(label):
        draft.ledger.note(BLANK_PICKS(files=[piece.name], answers=len(label) - label.filled))
    draft = draft.take(np.repeat(np.arange(len(number)), widths[number])).without(
        "candidates", "gold", "seconds"
    )
    return draft.put(
        item=Column.key([draft["item"], Column.of(options).take(positions)]),
        label=Column(np.array(answers, dtype=np.int32)[positions], ["no", "yes"]),
    )
