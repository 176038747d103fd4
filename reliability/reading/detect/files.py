"""What separate files are: runs, raters, batches, questions, a further round, or a model's answers."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from reliability.notices.errors import Doubt, Fix
from reliability.notices.wording import names
from reliability.reading.detect.export_keys import better_key
from reliability.reading.detect.families import MOST_COMPARED, share_labels
from reliability.reading.piece import Piece
from reliability.reading.tables.profile import FEW_VALUES, NEARLY, ColumnProfile
from reliability.reading.tables.roles import named, names_a_run, role_of, words_of
from reliability.study.options import ReadOptions

RUNS = Fix("Each file is a run", {"files": "runs"})
RATERS = Fix("Each file is one rater", {"files": "raters"})
BATCHES = Fix("The files are batches of one run", {"files": "batches"})
QUESTIONS = Fix("Each file or sheet is one question", {"files": "questions"})
# The share of the smaller file's items that two runs have in common, at least.
_SHARED = 0.3


def role_of_files(pieces: Sequence[Piece], options: ReadOptions) -> dict[str, Any] | Doubt:
    """The options that the files prove, which are none for plain runs; or else the question about them."""
    pieces = [each for each in pieces if not each.body.is_among((*options.judge, *options.further_round))]
    is_settled = (
        options.files or options.rename_run or options.skip_run or all(each.is_run for each in pieces)
    )
    if len(pieces) < 2 or is_settled or any(each.plan.run or each.plan.round for each in pieces):
        return {}
    singles = [each for each in pieces if not _has_pairs(each)]
    if singles and len(singles) < len(pieces):
        return _beside_full_runs(singles, options)
    if not _share_items(pieces):
        if all(each.export.platform for each in pieces) and not singles and not better_key(pieces):
            return dict(BATCHES.options)
        if pieces[0].plan.system:
            return {}
        answers = [*filter(None, [better_key(pieces)]), *([RATERS] if singles else []), BATCHES, RUNS]
        return Doubt("files", "the files share few items or none", tuple(answers))
    if not _ask_alike(pieces, options):
        return Doubt(
            "files",
            "the files hold different labels",
            (QUESTIONS, RATERS, RUNS) if singles else (QUESTIONS, RUNS),
        )
    if singles:
        return _of_one_rating_each(pieces, options)
    if (
        all(" › " in each.name for each in pieces)
        and not _are_a_series(pieces)
        and _have_the_same_raters(pieces)
    ):
        return Doubt("files", "nothing says whether the sheets are runs or questions", (RUNS, QUESTIONS))
    return {}


def is_like(sheet: Piece, main: Piece, *, is_proved: bool) -> bool:
    """Whether a sheet with other columns than the main one's holds ratings with its items or labels."""

    def labels(each: Piece) -> set[str]:
        return {text.casefold() for name in each.plan.label[:20] for text in each.body[name].tally(500)}

    has_the_labels = len(labels(sheet) & labels(main)) >= len(labels(sheet)) / 2
    if is_proved and _has_pairs(sheet):
        return has_the_labels or _share_items([main, sheet])
    return has_the_labels and sheet.plan.layout == main.plan.layout


def _of_one_rating_each(pieces: Sequence[Piece], options: ReadOptions) -> dict[str, Any] | Doubt:
    raters = [set(each.body[each.plan.rater].tally()) if each.plan.rater else set() for each in pieces]
    are_called_runs = any(names_a_run(each.body.stem) for each in pieces)
    if all(len(own) == 1 for own in raters) and len(set.union(*raters)) == len(pieces):
        return dict(RATERS.options)
    is_codebook = all(not each.plan.rater and _questions_in(each, options) > 1 for each in pieces)
    if all(each.export.one_rater_a_file for each in pieces) or (
        is_codebook and not are_called_runs and not pieces[0].plan.system
    ):
        settled = [each for each in pieces if role_of(each.body.stem).says("summary", "gold")]
        if not settled:
            return dict(RATERS.options)
    doubt = "each file has one rating an item, and may be a rater or a run"
    if any(len(own) > 1 for own in raters):
        return Doubt("files", doubt, (BATCHES, RUNS))
    answers = [RUNS, RATERS] if are_called_runs or pieces[0].plan.system else [RATERS, RUNS]
    sheets = [each.body.stem for each in pieces if not role_of(each.body.stem).says("summary", "gold")]
    if 1 < len(sheets) < len(pieces) and not options.sheet and all(" › " in each.name for each in pieces):
        answers.insert(
            0, Fix(f"Only {names(sheets, 4)} are raters", {"files": "raters", "sheet": tuple(sheets)})
        )
    return Doubt("files", doubt, tuple(answers))


def _questions_in(piece: Piece, options: ReadOptions) -> int:
    """With those that the user's choice of columns leaves out."""
    plan, is_chosen = piece.plan, options.label or options.question
    if not is_chosen or named(plan.label, "label"):
        return len(plan.questions)
    unscored = [
        name
        for name in plan.free(piece.body)
        if not role_of(name).kind and piece.body[name].distinct <= FEW_VALUES
    ]
    return len(plan.questions) + len(unscored)


def _beside_full_runs(singles: Sequence[Piece], options: ReadOptions) -> Doubt:
    stems = [each.body.stem for each in singles]
    further = Fix(
        f"A further round is in {names(stems, 3)}", {"further_round": (*options.further_round, *stems)}
    )
    judges = Fix(f"A model’s labels are in {names(stems, 3)}", {"judge": (*options.judge, *stems)})
    answers = (further, RUNS, BATCHES) if singles[0].plan.rater else (judges, RUNS, further)
    return Doubt("files", f"an item has only one rating in {names(stems, 3)}", answers)


def _has_pairs(piece: Piece) -> bool:
    plan, table = piece.plan, piece.body
    if plan.layout != "long" or plan.count or plan.answers[0].rater or plan.answers[0].run:
        return len(plan.label) > 1 or plan.layout != "wide"
    return bool(plan.item) and table.key(plan.question_column, *plan.item).distinct <= NEARLY * len(table)


def _items(piece: Piece) -> set[str]:
    plan = piece.plan
    if plan.layout == "by-rater":
        slots = (piece.body[each.item_column].tally() for each in plan.answers if each.item_column)
        return {each.item for each in plan.answers if each.item}.union(*slots)
    return set(piece.body.key(*plan.item).tally()) if plan.item else set(map(str, range(len(piece.body))))


def _share_items(pieces: Sequence[Piece]) -> bool:
    """Whether the items of later files were often in earlier ones."""
    seen, sharing = _items(pieces[0]), 0
    for items in map(_items, pieces[1:]):
        sharing += len(seen & items) >= _SHARED * min(len(seen), len(items))
        seen |= items
    return 2 * sharing > len(pieces) - 1


def _ask_alike(pieces: Sequence[Piece], options: ReadOptions) -> bool:
    """Whether the files have the same labels, and no headings that name different questions."""
    if pieces[0].export.drawn:
        return True
    mains = [
        [
            ColumnProfile(each.column, piece.body[each.column])
            for each in piece.plan.answers[:MOST_COMPARED]
            if each.question == piece.plan.answers[0].question
        ]
        for piece in pieces
    ]
    headed = [
        {frozenset(words_of(name)).difference(words_of(piece.body.stem)) for name in piece.plan.questions}
        for piece in pieces
        if not options.for_file(piece.name, piece.body.stem).label
        and all(name and not role_of(name).says("label") for name in piece.plan.questions)
    ]
    # Beside its own name, "fluency" in fluency.csv says nothing more, and neither does another file's.
    headed = [own if any(own) else {frozenset([str(nth)])} for nth, own in enumerate(headed)]
    if any(one.isdisjoint(other) for one, other in combinations(headed[:MOST_COMPARED], 2)):
        return False
    is_comparable = all(
        len(each.plan.questions) == 1
        and each.plan.layout in ("long", "wide", "by-rater")
        and not each.plan.question_column
        for each in pieces
    )
    mains = [[column for column in own if column.words] for own in mains]
    return not is_comparable or all(
        share_labels(mains[0], own)
        for own in mains[1:]
        if own and mains[0] and own[0].distinct > 1 < mains[0][0].distinct
    )


def _are_a_series(pieces: Sequence[Piece]) -> bool:
    """Whether the files are called as runs are, or differ only in their numbers."""
    stems = [each.body.stem for each in pieces]
    unnumbered = {re.sub(r"\d+", "", stem) for stem in stems}
    return any(map(names_a_run, stems)) or (
        len(unnumbered) == 1 and not role_of(unnumbered.pop()).says("question")
    )


def _have_the_same_raters(pieces: Sequence[Piece]) -> bool:
    def raters(piece: Piece) -> frozenset[str]:
        plan = piece.plan
        return frozenset(
            piece.body[plan.rater].tally() if plan.rater else (each.rater for each in plan.answers)
        )

    return len(set(map(raters, pieces))) == 1
