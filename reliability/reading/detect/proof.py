"""Whether a table proves a plan. Each rule gives, as a clause, something that the table leaves open.

A role needs no proof once the user has chosen it. Otherwise plain role words must state it, the table's
structure must bear them out, and no column that is left over may be able to change the result.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reliability.notices.wording import names, quoted
from reliability.reading.detect import long, sheets
from reliability.reading.detect.answers import grids_in
from reliability.reading.detect.case import Case
from reliability.reading.detect.families import (
    MOST_COMPARED,
    families,
    has_own_labels,
    share_labels,
    unlike_raters,
    use_the_same_few_labels,
)
from reliability.reading.detect.headings import Grid, slots_of
from reliability.reading.detect.plan import Plan
from reliability.reading.tables.profile import FEW_VALUES, NEARLY, ColumnProfile
from reliability.reading.tables.roles import (
    PLAINEST,
    is_asked,
    names_a_rater,
    names_a_run,
    names_an_item,
    role_of,
)

_ROWS = "nothing says whether a row is an item or a rater"
_BY_POSITION = "no column names the items, so only their order could match the rows"


def doubts_about(case: Case, given: Plan, plan: Plan) -> list[str]:
    """None if the plan is proved. `given` has the roles that the user chose, and those that are plainly called so."""
    if plan.layout == "long":
        rules = [_keys, _raters, _answers]
    elif plan.layout == "by-rater":
        rules = [_items_in_columns]
    else:
        rules = [
            {"wide": _raters_in_columns, "counts": _votes, "lists": _lists}[plan.layout or ""],
            _row_keys,
        ]
    return [doubt for rule in (*rules, _scope) for doubt in rule(case, given, plan)]


def _scope(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    for role in ("run", "question_column", "round", "count"):
        name = getattr(plan, role)
        if name != getattr(given, role) and not (role == "count" and case.profile[name].role.says("count")):
            yield f"nothing says what {quoted(name or getattr(given, role))} is"


def _keys(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    profile = case.profile
    if not case.is_open(given, "item"):
        yield from (f"nothing says what {quoted(name)} is" for name in plan.item if name not in given.item)
        return
    if not plan.item:
        yield _BY_POSITION
        return
    unnamed = [
        name for name in plan.item if not profile[name].role.says("item", "text", "question", "system")
    ]
    # Beside a rater and a label, the only other column that differs between ratings can only be the item.
    is_all_else_called = (
        plan.rater and len(plan.item) == 1 and len(profile.named(plan.label, "label")) == len(plan.label)
    )
    if unnamed and not is_all_else_called:
        yield f"nothing says that {names(unnamed)} names the items"
    if len(plan.item) > 1 and not (plan.rater or case.is_one_raters or not case.has_pairs(plan)):
        yield f"{names(plan.item, joiner='or')} may name the raters"
    plainness = min(profile[name].role.plainness for name in plan.item)
    for name in profile.named([*case.free(plan), *plan.item[: 0 if len(plan.item) < 2 else None]], "item"):
        rival = replace(plan, item=(name,))
        is_coarser = profile.count(*plan.scope, name) < profile.count(*plan.scope, *plan.item)
        if (
            plan.rater
            and is_coarser
            and profile[name].role.plainness >= plainness
            and long.identifies(case, rival)
        ):
            yield f"{quoted(name)} could name the items as well as {names(plan.item)}"
    if not case.has_pairs(plan) and any(
        case.has_pairs(replace(plan, item=(name,))) and profile[name].role.plainness == PLAINEST
        for name in profile.named(case.free(plan), "item")
    ):
        yield f"{names(plan.item)} may only number the rows"


def _raters(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    profile = case.profile
    if not case.is_open(given, "rater") or plan.count:
        return
    if plan.rater and not profile[plan.rater].role.says("rater"):
        yield f"nothing says that {quoted(plan.rater)} names the raters"
    if plan.rater or not case.has_pairs(plan):
        return
    within = (profile.file, *plan.scope, *plan.item)
    turning = [
        name
        for name in long.varying(case, plan)
        if profile.takes_turns(name, *within) and not profile[name].has_fractions
    ]
    for name in [*long.called_raters(case, plan), *([] if given.label and given.item else turning)][:1]:
        yield f"{quoted(name)} may name the raters"


def _answers(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    profile, columns = case.profile, plan.label
    if given.label and not case.is_open(given, "item"):
        return
    left_over = long.dividers(case, plan) if given.label else long.varying(case, plan)
    yield from (f"nothing says what {quoted(name)} is" for name in left_over[:2])
    if (
        plan.rater
        and not long.identifies(case, plan)
        and profile.uniqueness(*plan.scope, plan.rater, *plan.item) < NEARLY
        and case.free(plan)
    ):
        yield "raters seem to have rated items twice"
    if given.label:
        return
    if any(profile[name].holds_ratings(None) for name in columns[:3]) and not plan.rater:
        yield f"a cell of {quoted(columns[0])} may hold several ratings"
    called = profile.named(columns, "label")
    unanswered = replace(plan, label=())
    if called and not plan.rater and len(columns) > 1 and not case.is_one_raters:
        yield f"{names(columns, 3)} may be raters or questions"
    if called and len(called) < len(columns) and plan.columns != "runs":
        yield f"nothing says whether {names([name for name in columns if name not in called], 3)} was rated too"
    if called:
        if (
            profile.named(long.varying(case, unanswered), "label")[:1] != called[:1]
            and case.is_among_others
            and case.is_copied(called[0])
        ):
            yield f"{quoted(called[0])} is the same in another file"
        return
    odd = [
        name
        for name in columns
        if name not in long.varying(case, unanswered)
        or long.counts_rows(case, plan, name)
        or profile[name].role.says("summary", "count")
    ]
    odd += [
        name
        for name in columns
        if len(columns) > 1
        and (profile[name].distinct > long.MOST_ANSWERS or name in long.dividers(case, unanswered))
    ]
    odd += [
        name for name in profile.named(case.free(plan), "label") if profile[name].role.plainness == PLAINEST
    ]
    odd += long.never_differing(case, plan)
    if odd:
        yield f"nothing says whether {names(dict.fromkeys(odd), 3)} holds the labels"
    is_codebook = (
        len(columns) > 1
        and case.is_among_others
        and not case.has_pairs(plan)
        and len(families(profile, columns)[:1][0]) <= len(columns) / 2 + 0.7
    )
    if not (plan.rater or plan.count or case.is_one_raters or is_codebook):
        yield f"nothing shows that {names(columns, 3)} holds repeated ratings"
    if (
        len(columns) > 1
        and not given.columns
        and case.has_pairs(plan)
        and all(profile[name].is_ticks for name in columns)
    ):
        yield f"{names(columns, 3)} may be questions, or the labels of one"


def _has_plain_key(case: Case, given: Plan, plan: Plan) -> bool:
    """Whether the user, or a column that is called "item", says that the rows are items."""
    return bool(given.layout or given.item) or any(
        case.profile[name].role.plainness == PLAINEST and case.profile[name].role.kind == "item"
        for name in plan.item
    )


def _raters_in_columns(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    profile, first = case.profile, plan.answers[0]
    if first.rater_column:
        around = next(around for around, own in slots_of(profile.names).items() if plan.rater in own.values())
        if not role_of(" ".join(around)).says("rater"):
            yield f"nothing says that {quoted(plan.rater or '')} and its like name the raters"
        return
    if not given.label and next(sheets.slot_plans(case, given), None):
        yield "some columns may name the raters of those beside them"
    if plan.columns in ("questions", "runs") and (len(plan.questions) > 1 or (first.run and first.rater)):
        yield from _grid(case, given, plan)
        return
    columns = [name for name in plan.label if name not in case.options.judge]
    are_called = all(map(names_a_rater, columns)) or plan.columns == "runs"
    is_chosen = bool(given.layout or given.columns)
    may_be_other = not is_chosen and sheets.may_be_votes(profile, columns)
    if not given.label and not is_chosen:
        may_be_other = (
            may_be_other
            or not use_the_same_few_labels(profile, columns)
            or any(is_asked(name) or names_an_item(name) for name in columns)
        )
    if not are_called and (may_be_other or not _has_plain_key(case, given, plan)):
        yield f"nothing shows that {names(columns, 3)} are raters’ repeated ratings"
    if given.label:
        return
    usable = [name for name in case.free(plan) if sheets.may_hold_ratings(profile[name])]
    unnamed = [
        name
        for name in usable
        if not profile[name].role.strong or profile[name].role.says("rater") or names_a_rater(name)
    ]
    peers = [profile[name] for name in columns[:MOST_COMPARED] if profile[name].words]
    alike = [
        name
        for name in unnamed
        if names_a_rater(name) or (peers and _holds_their_labels(profile[name], peers))
    ]
    grids = [] if plan.columns == "raters" else grids_in(case, [*plan.label, *usable], is_wide=True)[:1]
    in_grid = {
        name
        for grid in grids
        if sum(name in grid.parts for name in columns) > len(columns) / 2
        for name in grid.parts
    }
    if any(
        set(columns) > set(grid.columns_of(grid.parts[name][0]))
        and set(columns) > set(grid.turned().columns_of(grid.parts[name][1]))
        for grid in grids
        for name in columns[:1]
        if name in in_grid
    ):
        yield "the headings may name a rater and a question"
    elif [
        name
        for name in in_grid.intersection(usable)
        if role_of(name).kind not in ("aside", "seconds", "gold", "summary")
    ]:
        yield "the headings may name further questions"
    odd = [name for name in alike if name not in in_grid]
    if not are_called:
        recurring = (
            [] if is_chosen else [name for name in unnamed if profile[name].distinct <= len(profile) / 2]
        )
        worded = [
            name
            for name in columns
            if profile[name].role.strong
            and profile[name].stem is None
            and not profile[name].role.says("rater")
        ]
        odd += [
            *recurring,
            *profile.named(usable, "label"),
            *sheets.namesakes(case, plan),
            *unlike_raters(profile, columns),
            *worded,
        ]
        if len({profile[name].stem is None for name in columns}) > 1:
            odd += [name for name in columns if profile[name].stem is None]
    if odd:
        yield f"nothing says whether {names(dict.fromkeys(odd), 3)} holds a rater’s labels"


def _holds_their_labels(column: ColumnProfile, raters: list[ColumnProfile]) -> bool:
    """Among a few whole numbers, a column of fractions is no further rater."""
    is_finer = (
        column.has_fractions
        and not any(each.has_fractions for each in raters)
        and column.distinct > 2 * FEW_VALUES
    )
    return bool(column.words) and share_labels([column], raters) and not is_finer


def _grid(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    if plan.columns == "runs":
        yield from [] if given.columns else ["the headings may name runs"]
        return
    grid = Grid({each.column: (each.question, each.rater) for each in plan.answers})
    are_called = all(names_a_rater(each) or role_of(each).says("rater") for each in grid.others)
    is_shown = has_own_labels(case.profile, grid) and not has_own_labels(case.profile, grid.turned())
    is_plain = are_called or (is_shown and _has_plain_key(case, given, plan))
    is_chosen = any(name in grid.questions for name in case.options.question)
    if not is_chosen and (not is_plain or any(map(names_a_run, (*grid.questions, *grid.others)))):
        yield "nothing says which part of the headings names the raters"


def _votes(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    votes = np.nan_to_num(case.profile.numbers(list(plan.label)))
    is_steady = np.unique(votes.sum(axis=1), return_counts=True)[1].max() >= NEARLY * len(votes)
    is_steady = is_steady and (len(votes) >= FEW_VALUES or _has_plain_key(case, given, plan))
    if not given.layout and not (is_steady and votes.min() == 0 and sheets.unsteadiness(votes) < 0.3):
        yield f"nothing shows that {names(plan.label, 3)} count votes"


def _lists(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    if not (given.layout or given.label or case.profile[plan.label[0]].role.says("label")):
        yield f"nothing shows that {quoted(plan.label[0])} lists repeated ratings"


def _row_keys(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    profile = case.profile
    called = [
        name
        for name in profile.named([*case.free(plan), *plan.item], "rater")
        if not profile[name].holds_ratings(None)
    ]
    if not given.layout and any(
        name in plan.item or profile[name].role.plainness == PLAINEST for name in called
    ):
        yield f"{quoted(called[0])} may name the raters"
    if not case.is_open(given, "item"):
        return
    crossed = sheets.crossed_key(case, plan)
    if crossed and not (
        profile[crossed[1]].role.says("system")
        or (profile[crossed[1]].role.says("item") and profile[crossed[1]].role.is_key)
    ):
        yield f"nothing says what {quoted(crossed[1])} is"
    repeated = [
        name
        for name in profile.named([*plan.item, *case.free(plan)], "item")
        if profile[name].filled == len(profile) and profile[name].distinct > 1
    ]
    if repeated and (not plan.item or case.has_pairs(plan)):
        yield f"some values of {quoted(repeated[0])} have several rows"
    is_counted = not plan.item or all(
        profile[name].is_row_number and not profile[name].role.strong for name in plan.item
    )
    if (
        is_counted
        and (case.is_among_others or any(plan.scope))
        and case.options.files not in ("batches", "questions")
    ):
        yield _BY_POSITION


def _items_in_columns(case: Case, given: Plan, plan: Plan) -> Iterator[str]:
    profile, columns = case.profile, plan.label
    if plan.answers[0].item_column:
        yield f"nothing says that {quoted(plan.item[0])} and its like name the items"
        return
    is_called = bool(plan.rater) and (
        bool(given.rater)
        or profile[plan.rater or ""].role.says("rater")
        and profile[plan.rater or ""].role.plainness == PLAINEST
    )
    has_other_roles = any(
        profile[name].role.plainness == PLAINEST or names_a_rater(name)
        for name in (*columns, *profile.named(case.free(plan), "item", "label"))
    )
    if not given.layout and (
        not is_called
        or has_other_roles
        or len(columns) < 3
        or profile.uniqueness(plan.run, plan.rater) <= NEARLY
    ):
        yield _ROWS
    if len(plan.questions) > 1 and not any(name in plan.questions for name in case.options.question):
        yield "the headings may name a question and an item"
    if given.label or len(plan.questions) > 1:
        return
    usable = [name for name in case.free(plan) if sheets.may_be_an_item(profile[name])]
    if not plan.columns and any(
        2 * len(grid.parts) > len(columns) and len(grid.others) > 2
        for grid in grids_in(case, [*columns, *usable], is_wide=False)
    ):
        yield "the headings may name a question and an item"
    is_numeric = profile[columns[0]].is_numeric
    is_one_family = len(families(profile, columns, are_items=True)) == 1 or not is_numeric
    are_numbered = {any(map(str.isdigit, name)) for name in columns}
    has_more = (
        any(profile[name].is_numeric == is_numeric and not profile[name].role.is_key for name in usable)
        or len(usable) > 2
    )
    if not given.layout and (has_more or not is_one_family or len(are_numbered) > 1):
        yield "not all columns may be items of one question"
