"""A whole plan for some files with the same columns."""

from dataclasses import replace

from reliability.notices.errors import InputError
from reliability.notices.wording import in_full, listed, quoted
from reliability.reading.plans.by_rater import by_rater_proposals
from reliability.reading.plans.choice import Case, Proposal, choose
from reliability.reading.plans.exports import export_proposal, with_options_as_questions
from reliability.reading.plans.long import long_proposals
from reliability.reading.plans.optional import with_optional_columns
from reliability.reading.plans.plan import Plan
from reliability.reading.plans.scope import with_scope
from reliability.reading.plans.seats import seat_proposals
from reliability.reading.plans.surveys import survey_proposal
from reliability.reading.plans.votes import counts_proposals, lists_proposals
from reliability.reading.plans.wide import wide_proposals
from reliability.reading.tables.roles import named, words_of

_PROPOSERS = {
    "long": (long_proposals,),
    "wide": (seat_proposals, wide_proposals),
    "by-rater": (by_rater_proposals,),
    "counts": (counts_proposals,),
    "lists": (lists_proposals,),
}


def guess_plan(case: Case, given: Plan) -> Proposal:
    _check_shape(case, given)
    export = case.export
    is_long = bool(given.item) and len(given.label) == 1
    layout = given.layout or ("long" if is_long and export.layout == "by-rater" else export.layout)
    plan = with_scope(case, replace(given, layout=layout))
    if export.platform and layout == "long":
        chosen = export_proposal(case, plan)
    elif export.platform and layout == export.layout and not plan.label:
        chosen = survey_proposal(case, plan)
    else:
        layouts = [layout] if layout else _possible_layouts(case, plan)
        proposals = [each for name in layouts for propose in _PROPOSERS[name] for each in propose(case, plan)]
        if not proposals:
            raise InputError(f"{listed(case.files, 3)}: {_why_no_plan(case, given)}")
        chosen = choose(proposals, case)
        _check_for_spans(case, given, chosen.plan)
    if not given.label:
        chosen = with_options_as_questions(case, chosen)
    return replace(chosen, plan=with_optional_columns(case, chosen.plan))


def _why_no_plan(case: Case, given: Plan) -> str:
    names = case.profile.names
    if empty := [name for name in named(names, "label") if not case.profile[name].filled]:
        return (
            f"the column {quoted(empty[0])} is empty. Export the ratings again, or choose their column "
            "with --label."
        )
    return (
        "it is not clear which columns hold the items and their ratings. Choose them with --item, --rater "
        f"and --label from {in_full(names, 12)}{', or correct --layout' * bool(given.layout)}."
    )


def _possible_layouts(case: Case, plan: Plan) -> list[str]:
    """What the user's other choices leave open."""
    if plan.count or plan.candidates or (case.options.columns == "questions" and (plan.label or plan.rater)):
        return ["long"]
    if len(plan.label) == 1:
        return ["long", "lists"]
    return ["long", "by-rater"] if plan.rater else list(_PROPOSERS)


def _check_for_spans(case: Case, given: Plan, plan: Plan) -> None:
    """Where raters differ on an end, they marked stretches of their own, and rated no given ones."""
    offsets = [name for name in case.profile.names if {"start", "end"} & set(words_of(name))]
    offsets = [name for name in offsets if case.profile[name].is_numeric and len(words_of(name)) <= 2]
    if plan.layout == "long" and not given.label and len(offsets) == 2 and set(offsets) & set(plan.label):
        raise InputError(
            f"{listed(case.files, 3)}: {in_full(offsets)} seem to mark spans. To score those, name the "
            "columns start, end and label, and add a column “text” with the whole document. If they do "
            "not, choose the ratings with --label."
        )


def _check_shape(case: Case, plan: Plan) -> None:
    profile, file = case.profile, case.files[0]
    first, *rest = profile.names
    if plan.layout or plan.label:
        return
    if not rest and not named([first], "label"):
        raise InputError(
            f"{file} has only one column, {quoted(first)}. Ratings need a column for the item and one for "
            "the label, separated by commas, semicolons, tabs or bars."
        )
    if len(rest) > 1 and len(profile) <= len(rest) + 1 and set(rest) <= set(profile[first].texts):
        raise InputError(
            f"{file} has the same names on its rows and its columns, as a cross table does. Give the ratings "
            "behind it, with a row per item. If it is no cross table, set --layout to wide."
        )
