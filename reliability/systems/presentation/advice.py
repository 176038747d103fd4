"""What the ranking of the systems means for the advice about the labels."""

from collections.abc import Iterator
from dataclasses import replace

from reliability.analysis.results import Analysis
from reliability.notices.wording import names
from reliability.presentation.kinds import Finding
from reliability.systems.analysis.judges import judges_of
from reliability.systems.analysis.reruns import survival
from reliability.systems.analysis.run import runs_of
from reliability.systems.presentation import words

# These ask for another task or more ratings, which a ranking that holds does not need.
_ABOUT_SINGLE_ITEMS = {
    *("chance-level", "high-variability", "target-unreachable", "no-single-cause", "single-ratings-weak"),
    *("weak-category", "nothing-to-compare"),
}


def ranking(analysis: Analysis) -> Iterator[Finding]:
    if not (found := survival(analysis)):
        return
    run = runs_of(analysis)[-1]
    told = words.survival(analysis).partition(": ")
    whose = "In the last run, " if analysis.pairs else ""
    yield Finding(
        "ranking-holds" if found.holds else "ranking-open",
        told[0],
        whose + words.leader(run),
        "systems",
        "Report the systems’ scores with the ranks that each could hold"
        if found.holds
        else "Report only the differences between systems that are clear",
        told[2][:1].upper() + told[2][1:],
    )


def biased_judges(analysis: Analysis) -> Iterator[Finding]:
    """A finding on a judge that tilts the ranking, as one may that matches a rater item by item."""
    found = [(run, each) for run in runs_of(analysis) for each in judges_of(run)]
    if biased := [(run, each) for run, each in found if each.favours or each.underrates]:
        who = list(dict.fromkeys(each.name for _, each in biased))
        yield Finding(
            "judge-favours",
            f"{names(who, 3)} would tilt the ranking of the systems",
            words.judge(*biased[0]),
            "systems",
            f"Do not rank the systems by {names(who, 3, 'or')} alone",
            "Human ratings of a random sample can correct a judge’s bias.",
            {"tab": "Model judges"},
        )


def beside_the_ranking(found: list[Finding]) -> list[Finding]:
    """The findings, allowing for a ranking that holds even where single labels do not."""
    holds = next((each for each in found if each.code == "ranking-holds"), None)
    if any(each.code == "judge-favours" for each in found):
        found = [
            replace(each, title=f"On single items, {each.title}") if each.code == "judge-passes" else each
            for each in found
        ]
    return [
        replace(
            each,
            action=f"For labels of single items, {each.action[0].lower()}{each.action[1:]}",
            effect=f"{each.effect} {holds.title} without that.",
        )
        if holds and each.action and each.code in _ABOUT_SINGLE_ITEMS
        else each
        for each in found
    ]
