"""The columns that divide a table whatever its layout: the run, the question, and a key's second column."""

from dataclasses import replace

import numpy as np

from reliability.notices.wording import quoted
from reliability.reading.detect.case import Case
from reliability.reading.detect.plan import Plan
from reliability.reading.tables.profile import FEW_VALUES, NEARLY, Profile
from reliability.reading.tables.roles import PLAINEST, names_a_run
from reliability.study import limits

_ITEMS_A_QUESTION = 3
_FEWER_RUNS = (
    "Score fewer runs at a time. If it names no runs, give it its role with --rater, --batch or --item, "
    "or leave it out with --ignore."
)


def with_scope(case: Case, plan: Plan) -> Plan:
    """With the columns that are plainly called the run and the question, where the table bears that out."""
    free = [name for name in case.free(plan) if name not in case.export.questions]
    if case.is_open(plan, "run"):
        plan = replace(
            plan, run=_run_column(case, plan, [each for each in free if each not in case.export.inputs])
        )
    if plan.run and plan.run in case.profile.names:
        fix = f"{quoted(plan.run)} has {case.profile[plan.run].distinct:,} values. {_FEWER_RUNS}"
        limits.check(case.profile[plan.run].distinct, limits.RUNS, "runs", case.files[0], fix)
    if case.is_open(plan, "question_column") and plan.layout != "by-rater":
        plan = replace(
            plan, question_column=_question_column(case, plan, [each for each in free if each != plan.run])
        )
    return plan


def roles_of_divider(case: Case, plan: Plan, name: str) -> list[Plan]:
    """The plans for a column that divides each item's rows: part of the key, the question, or the run."""
    column = case.profile[name]
    is_called_key = column.role.is_key or column.role.kind in ("item", "text", "system")
    are_words = column.distinct <= FEW_VALUES and not any(map(str.isdigit, "".join(column.texts)))
    found = [replace(plan, item=tuple(sorted((*plan.item, name))))]
    if not plan.question_column and column.distinct <= 4 * FEW_VALUES and not column.role.says("system"):
        is_likely = (
            column.role.kind == "question"
            or (are_words and not is_called_key)
            or _divides_the_labels(case, plan, name)
        )
        found.insert(0 if is_likely else 1, replace(plan, question_column=name))
    if not plan.run and column.distinct <= FEW_VALUES and not column.role.says("system"):
        is_likely = names_a_run(name) or all(map(names_a_run, column.texts))
        found.insert(0 if is_likely else 2, replace(plan, run=name))
    if names_a_run(name) and plan.layout == "long" and case.is_open(plan, "round"):
        found.insert(1 if _holds_all_items(case.profile, plan, name) else 0, replace(plan, round=name))
    return found


def _holds_all_items(profile: Profile, plan: Plan, name: str) -> bool:
    return profile.count(name, *plan.item) >= NEARLY * profile.count(name) * profile.count(*plan.item)


def _divides_the_labels(case: Case, plan: Plan, name: str) -> bool:
    """Whether two of its values have no label in common."""
    profile = case.profile
    label = next(iter(plan.label or profile.named(case.free(plan), "label")), None)
    if label is None or profile[label].distinct > 4 * FEW_VALUES:
        return False
    used = np.zeros((profile.count(name), profile.count(label)), dtype=int)
    used[profile.groups(name), profile.groups(label)] = 1
    return not (used @ used.T).all()


def _run_column(case: Case, plan: Plan, free: list[str]) -> str | None:
    profile = case.profile
    item = plan.item or profile.named(free, "item")[:1]
    rater = plan.rater or next(iter(profile.named(free, "rater")), None)
    for name in profile.named(free, "run"):
        column = profile[name]
        is_called = column.role.plainness == PLAINEST
        is_called = is_called or (
            bool(item)
            and column.distinct > 1
            and _holds_all_items(profile, replace(plan, item=tuple(item)), name)
            and profile.uniqueness(plan.question_column, rater, *item) < NEARLY
        )
        # Beside "original", in a sheet with a row per item, "rerun" holds ratings.
        holds_ratings = sum(map(names_a_run, free)) > 1 and profile.uniqueness(*item) > NEARLY
        is_other_key = column.distinct > limits.RUNS and any(
            each and profile.count(each, name) == profile.count(each) for each in (rater, *item)
        )
        if is_called and column.distinct <= len(profile) / 2 and not holds_ratings and not is_other_key:
            return name
    return None


def _question_column(case: Case, plan: Plan, free: list[str]) -> str | None:
    """It is called so, and each of its values is asked of several items. A "question" may also be the item."""
    profile = case.profile
    rater = plan.rater or case.export.rater or next(iter(profile.named(free, "rater")), None)
    for name in profile.named(free, "question"):
        column, rest = profile[name], [other for other in free if other not in (name, rater)]
        recurring = [
            other for other in profile.named(rest, "item", "text") if profile.uniqueness(other) <= NEARLY
        ]
        key = (plan.run, *(plan.item or recurring[:1]))
        has_answers = plan.label or case.export.questions or len(rest) > (0 if plan.item else 1)
        most = 2 * FEW_VALUES if column.is_wordy else limits.QUESTIONS
        if len(key) < 2 or not has_answers or column.distinct > most or profile.is_fixed_by(name, *key):
            continue
        is_asked_often = (
            profile.count(name, *key) >= min(_ITEMS_A_QUESTION, profile.count(*key)) * column.distinct
        )
        # Otherwise it is an answer, as an "aspect" that each rater picks is.
        is_designed = (
            profile.splits_evenly(name, profile.file, *key)
            or (
                profile.uniqueness(*key, rater) <= NEARLY
                if rater
                else profile.uniqueness(*key, name) > NEARLY
            )
            or (rater and profile.is_fixed_by(name, rater))
        )
        if is_asked_often and is_designed and column.filled >= NEARLY * len(profile):
            return name
    return None
