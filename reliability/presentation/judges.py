"""What a sign-off on a model judge needs to say."""

from reliability.analysis.kinds import Judge
from reliability.notices.wording import counted, quoted
from reliability.presentation.formats import percent, two
from reliability.presentation.kinds import wording_of
from reliability.stats.alt_test import AltTest
from reliability.stats.kinds import Kind

FEWEST_HUMANS = 3


def verdict(found: Judge, margin: float) -> str:
    if found.stands_in is None:
        return f"There is no verdict on {quoted(found.name)}. {found.test.reason}"
    return (
        f"{quoted(found.name)} {'can' if found.stands_in else 'cannot'} stand in for a rater. It "
        f"{why(found, margin)}"
    )


def why(found: Judge, margin: float) -> str:
    """Why a judge can or cannot stand in for a rater, as a sentence that lacks its subject."""
    test = f"the alt-test at a margin of {margin:g}"
    if found.test.passes is False:
        return f"fails {test}: it wins against {_wins(found.test)}, and half is needed."
    if found.stands_in:
        return f"passes {test}, and on no label is it clearly behind the people."
    lead = f"passes {test}, but " if found.test.passes else ""
    missed = [each for each in found.weak_categories if (each.recall or 0) < (each.human_recall or 0)]
    if missed:
        return (
            f"{lead}agrees {percent(missed[0].recall)} of the time when a person says "
            f"{quoted(missed[0].label)}; another person agrees {percent(missed[0].human_recall)} of the time."
        )
    weak = found if found.falls_short else found.weak_categories[0]
    where = "" if found.falls_short else f" on {quoted(found.weak_categories[0].label)}"
    return (
        f"{lead}agrees with the people{where} at only {two(weak.xrr.value)} beyond chance, and they with "
        f"each other at {two(weak.human_alpha.value)}."
    )


def _wins(test: AltTest) -> str:
    return f"{round((test.winning_rate or 0) * test.humans):,} of {counted(test.humans, 'person', 'people')}"


def stricter(found: Judge, margin: float) -> str:
    if not found.test.passes:
        return ""
    outcome = "still passes" if found.stricter.passes else "would fail"
    return f"At a stricter margin of {margin / 2:g}, it {outcome}."


def details(found: Judge, kind: Kind, margin: float) -> str:
    test, own_measures = found.test, wording_of(kind).about_a_judge(found)
    if test.passes is None:
        return own_measures
    parts = [
        own_measures,
        f"The test compared it with {counted(test.humans, 'person', 'people')}, and left out "
        + (f"{test.untested:,} who had too few items." if test.untested else "none."),
        "With so few, take it as a hint." if test.humans < FEWEST_HUMANS else "",
        stricter(found, margin),
        f"{found.constant_answer} would {'pass' if found.constant.passes else 'fail'} the "
        f"alt-test, winning against {_wins(found.constant)}.",
    ]
    return " ".join(filter(None, parts))
