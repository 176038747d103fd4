"""What the columns of systems say about an item's key, and the columns that look like systems."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from reliability.notices.errors import Fix, InputError
from reliability.notices.notice import Notice
from reliability.notices.wording import in_full
from reliability.reading.detect.plan import Plan
from reliability.reading.tables.roles import named, role_of, words_of
from reliability.reading.tables.side_words import side_named
from reliability.reading.tables.table import Table
from reliability.study import limits
from reliability.study.options import ReadOptions
from reliability.study.spelling import number
from reliability.systems import notices as say

_SIDES = (("left", "right"), ("a", "b"), ("1", "2"), ("first", "second"))
_COLUMNS_EXAMINED = 40
_ROLES_KEPT = ("rater", "label", "run", "question", "count", "gold", "seconds")


def with_systems_key(table: Table, plan: Plan) -> Plan:
    """Without --item, an item is what the systems made of one input."""
    if bool(plan.left) != bool(plan.right):
        raise InputError("A side-by-side comparison needs both --left and --right.")
    if plan.system and plan.left:
        raise InputError("Set --system for outputs rated one by one, or --left and --right, but not both.")
    systems = tuple(filter(None, (plan.system, plan.left, plan.right)))
    if not systems:
        return plan
    free = plan.free(table)
    verdicts = plan.label or _verdicts(table, plan, free)
    if plan.left and len(verdicts) == 1:
        plan = replace(plan, label=verdicts)
    free = [name for name in free if name not in verdicts]
    if not plan.layout and (
        plan.rater or 1 in map(len, (plan.label, named(free, "label"), named(free, "rater")))
    ):
        plan = replace(plan, layout="long")
    if plan.item:
        rest = [name for name in plan.item if name not in systems]
        return replace(plan, input=plan.input or rest[0]) if len(rest) == 1 < len(plan.item) else plan
    if keys := [plan.input] if plan.input else _keys(table, free):
        # A finer key tells several outputs for one input apart, unless it only numbers the rows.
        finest = next((name for name in keys[::-1] if table[name].distinct < len(table)), keys[0])
        return replace(plan, item=(*dict.fromkeys((keys[0], finest)), *systems), input=keys[0])
    if plan.system or not verdicts:
        return plan
    # An arena's log names no item, and its other columns, such as the language, are no key.
    others = [name for name in free if role_of(name).kind not in _ROLES_KEPT]
    return replace(plan, ignore=(*plan.ignore, *others))


def _verdicts(table: Table, plan: Plan, free: list[str]) -> tuple[str, ...]:
    """The columns that mostly hold sides, or the names of the systems."""
    if not plan.left or not plan.right:
        return ()
    known = {
        plan.left,
        plan.right,
        *table[plan.left].tally(limits.SYSTEMS),
        *table[plan.right].tally(limits.SYSTEMS),
    }

    def holds_sides(name: str) -> bool:
        counts = table[name].tally(limits.SYSTEMS)
        sides = sum(count for text, count in counts.items() if text in known or side_named(text))
        return sides > table[name].filled / 2 and role_of(name).kind not in ("rater", "run", "gold", "item")

    return tuple(filter(holds_sides, free[:_COLUMNS_EXAMINED]))


def _keys(table: Table, names: list[str]) -> list[str]:
    """Those with the fewest values first, as an input has several items."""
    called = named(names, "item", "text") or named(names, "question")
    keys = [name for name in called if table[name].distinct > 1]
    return sorted(keys, key=lambda name: table[name].distinct)


def offers(table: Table, plan: Plan, given: ReadOptions) -> Iterator[Notice]:
    if plan.system or plan.left or plan.layout == "by-rater":
        return
    # Where nothing else tells an item's rows apart, the systems pass for one more answer.
    answers = plan.label if plan.layout == "long" and not plan.rater and len(plan.label) > 1 else ()
    names = [name for name in (*plan.item, *answers, *plan.free(table))[:_COLUMNS_EXAMINED] if name in table]
    names = [name for name in names if 0 < table[name].distinct <= limits.SYSTEMS]
    for left, right in combinations(names, 2):
        if _are_sides(table, left, right):
            fix = Fix("Rank the systems", {"left": left, "right": right} | _keys_as_they_are(table, plan))
            yield say.SIDES_OFFERED(fix, columns=[left, right])
            return
    for name in named(names, "system"):
        if not 1 < table[name].distinct <= len(table) / 2:
            continue
        others = [each for each in table.names if each not in (name, plan.rater, *plan.label, *plan.scope)]
        rest = [each for each in plan.item if each != name]
        inputs = rest if name in plan.item and len(rest) == 1 else _keys(table, others)[:1]
        options = {"system": name} | ({"input": inputs[0]} if inputs else {})
        # Scores are means, and agreement should then take the labels as numbers too.
        by_mean = not given.level and _are_scores(table, [each for each in plan.label if each != name])
        title = f"Rank the systems in {in_full([name])}{' by mean score' if by_mean else ''}"
        yield say.OFFERED(Fix(title, options | ({"level": "interval"} if by_mean else {})), column=name)
        return


def _keys_as_they_are(table: Table, plan: Plan) -> dict[str, Any]:
    """A judge's file may have only the item's own ID, so that stays the key."""
    keys = _keys(table, [*plan.item, *plan.free(table)])
    if len(plan.item) != 1 or plan.item[0] not in keys:
        return {}
    return {"item": plan.item} | ({"input": keys[0]} if keys[0] != plan.item[0] else {})


def _are_scores(table: Table, names: list[str]) -> bool:
    labels = [list(table[name].tally(limits.SYSTEMS)) if name in table else [] for name in names]
    return bool(labels) and all(len(own) > 2 and None not in map(number, own) for own in labels)


def _are_sides(table: Table, left: str, right: str) -> bool:
    """Named alike but for the side, and with names that recur on both."""
    first, second = words_of(left), words_of(right)
    differing = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(differing) != 1 or differing[0] not in _SIDES:
        return False
    rest = [word for word in first if word != differing[0][0]]
    is_called = bool(named(rest, "system"))
    recur = table[left].distinct <= len(table) / 4 and not set(table[left].tally()).isdisjoint(
        table[right].tally()
    )
    return is_called or (not rest and differing[0][0] == "left" and recur)
