"""Each rating with the system that it is about, and the input that the system answered."""

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.wording import quoted
from reliability.reading.detect.plan import Plan
from reliability.reading.ratings.draft import Draft, Ledger
from reliability.study import limits
from reliability.study.column import Column
from reliability.systems import notices as say


def with_systems(draft: Draft) -> Draft:
    if "system" not in draft.records:
        return draft if "left" in draft.records else draft.without("input")
    draft = with_one_each(filled_in(draft, "system"), [draft["system"]], "systems")
    draft = filled_in(draft, "input") if "input" in draft.records else draft
    check_count(draft["system"], "--system")
    return draft


def check_count(systems: Column, flag: str) -> None:
    limits.check(systems.distinct, limits.SYSTEMS, "systems", "The study", f"Check {flag}.")


def filled_in(draft: Draft, role: str) -> Draft:
    """A file that names only the item, as a judge's may, takes the rest from the item's other ratings."""
    column, item = draft[role], draft["item"]
    if not column.blank.any():
        return draft
    both = Column.concat([column, column.by_key(item.codes, len(item.values)).take(item.codes)])
    own, shared = np.split(both.codes, 2)
    filled = Column(np.where(column.blank, shared, own), both.values)
    is_open = np.isin(item.codes, item.codes[~column.blank & (own != shared)]) & column.blank
    if (unknown := is_open | (filled.blank & (role != "input"))).any():
        raise InputError(
            f"{draft.place(unknown)}: the column for --{role} is blank or missing here, and the other "
            "ratings "
            f"of the item {quoted(item[int(unknown.argmax())])} do not settle it. Fill it in."
        )
    return draft.put(**{role: filled})


def with_one_each(draft: Draft, systems: list[Column], what: str) -> Draft:
    """An item that has several `systems` is an input, and their columns join its key."""
    item, shown = draft["item"], Column.key(systems)
    if shown.take(~shown.blank).first_exception(item.codes[~shown.blank]) is None:
        return draft
    draft.ledger.note(say.ITEMS_SPLIT(what=what))
    inputs = draft["input"] if "input" in draft.records else item
    is_key = any(piece.plan.item[1:] for piece in draft.ledger.pieces)
    return draft.put(item=Column.key([item, *systems], first_is_key=is_key), input=inputs)


def key_columns(plan: Plan, ledger: Ledger) -> tuple[str, ...]:
    """The columns whose cells make an item's name."""
    is_split = any(each.code == say.ITEMS_SPLIT.code for each in ledger.notices)
    systems = filter(None, (plan.system, plan.left, plan.right) * is_split)
    return (*(plan.item if plan.item and plan.layout != "by-rater" else ("item",)), *systems)
