"""The last line of defence, whatever the layout: results that look like errors of reading."""

from typing import Any

import numpy as np

from reliability.notices.errors import Fix
from reliability.notices.ratings import (
    AGREED_QUESTIONS,
    ITEMS_SPLIT,
    LONE_RATERS,
    LONE_RUNS,
    PERFECT_AGREEMENT,
)
from reliability.notices.wording import names
from reliability.reading.piece import Piece
from reliability.reading.plans import thresholds as limit
from reliability.reading.plans.answers import may_be_answer
from reliability.reading.plans.export_keys import better_key
from reliability.reading.questions import Part
from reliability.reading.ratings.draft import Ledger
from reliability.reading.tables.profile import Profile
from reliability.reading.tables.sample import profile_of
from reliability.study.question import Question

_MOST_NAMED = 20


def note_lone_members(question: Question, pieces: list[Piece], ledger: Ledger) -> None:
    """A run, or a rater with some work, none of whose items anyone else has."""
    records = question.records
    item = records["item"]
    for role in ("run", "rater"):
        who = records[role]
        if who.distinct < 2 or who.filled < len(who):
            continue
        first, last = (np.full(len(item.values), code, who.codes.dtype) for code in (len(who.values), 0))
        np.minimum.at(first, item.codes, who.codes)
        np.maximum.at(last, item.codes, who.codes)
        is_shared = first < last
        if not is_shared.any() or not (first == last).any():
            continue
        joins = np.bincount(who.codes, is_shared[item.codes], len(who.values)) > 0
        lone = np.flatnonzero(~joins & (who.frequencies >= limit.FEWEST_ROWS_A_RATER))
        if not len(lone):
            continue
        rows = np.isin(who.codes, lone)
        examples: dict[str, Any] = {
            "own": item[int(rows.argmax())],
            "theirs": item.values[int(is_shared.argmax())],
        }
        members, fixes = [who.values[code] for code in lone[:_MOST_NAMED]], filter(None, [better_key(pieces)])
        if role == "run":
            ledger.note(LONE_RUNS(*fixes, runs=members, **examples))
        else:
            ledger.note(LONE_RATERS(*fixes, raters=members, ratings=int(rows.sum()), **examples))
        return


def note_perfect_agreement(question: Question, parts: list[Part], ledger: Ledger) -> None:
    """Raters who never differ, beside a column in which they do."""
    human = question.human
    pieces = [
        part.piece
        for part in parts
        if part.piece.plan.layout == "long" and part.piece.plan == parts[0].piece.plan
    ]
    if (
        not pieces
        or len(question.items) < limit.FEWEST_ITEMS
        or human["label"].first_exception(human["item"].codes) is not None
    ):
        return
    plan, export = pieces[0].plan, pieces[0].export
    profile, columns = (
        profile_of([piece.body for piece in pieces], plan.item),
        [each.column for each in parts[0].answers],
    )
    others = [
        name
        for name in (*plan.label, *plan.free(profile.table))
        if name not in (*columns, *export.housekeeping)
    ]
    varying = [
        name
        for name in others[: limit.MOST_COMPARED]
        if _varies(profile, name, (*plan.scope, *plan.item), plan.rater)
    ]
    if varying:
        fixes = [
            Fix(f"Score {names([name])}", {"label": (name,)})
            for name in varying[:3]
            if name not in plan.label
        ]
        ledger.note(PERFECT_AGREEMENT(*fixes, columns=columns, varying=varying))


def _varies(profile: Profile, name: str, key: tuple[str | None, ...], rater: str | None) -> bool:
    is_of_rater = profile.is_fixed_by(name, profile.file, rater)
    return (
        may_be_answer(profile[name], len(profile)) and not profile.is_fixed_by(name, *key) and not is_of_rater
    )


def note_doubtful_questions(questions: list[Question], ledger: Ledger) -> None:
    """Of several that were guessed."""
    agreed = [
        each.name
        for each in questions
        if len(each.items) >= limit.FEWEST_ITEMS
        and each.human["label"].first_exception(each.human["item"].codes) is None
        and all(notice.code != AGREED_QUESTIONS.code for notice in each.notices)
    ]
    if agreed:
        rest = [each.name for each in questions if each.name not in agreed[len(agreed) == len(questions) :]]
        ledger.note(
            AGREED_QUESTIONS(Fix(f"Score only {names(rest, 3)}", {"question": rest}), questions=agreed)
        )
    for piece in ledger.pieces:
        plan = piece.plan
        # No heading names such a question, so it is called after its first item.
        if (
            plan.layout == "by-rater"
            and not piece.export.platform
            and len(set(plan.questions) & set(plan.label)) > 1
        ):
            fix = Fix("They are one question", {"label": plan.label, "layout": "by-rater"})
            ledger.note(ITEMS_SPLIT(fix, files=[piece.name], count=len(plan.questions)))
            break
