"""Whether a model can stand in for a rater."""

from collections.abc import Iterator

from reliability.analysis.raters import judges
from reliability.analysis.results import Analysis
from reliability.notices.wording import names
from reliability.presentation import judges as words
from reliability.presentation.finding import Finding

_FOCUS = {"tab": "Model judges"}


def failing(analysis: Analysis) -> Iterator[Finding]:
    if found := [each for each in judges(analysis) if each.stands_in is False]:
        who = list(dict.fromkeys(each.name for each in found))
        first = next((each for each in found if each.test.passes), found[0])
        yield Finding(
            "judge-fails",
            f"{names(who, 3)} cannot stand in for a rater",
            f"{names([first.name]) if len(who) > 1 else 'It'} {words.why(first, analysis.settings.epsilon)}",
            "raters",
            f"Do not replace raters with {names(who, 3, 'or')}",
            f"{'Its' if len(who) == 1 else 'Their'} labels would be further from people’s than another "
            "person’s are.",
            _FOCUS,
        )


def passing(analysis: Analysis) -> Iterator[Finding]:
    found = judges(analysis)
    failed = {each.name for each in found if each.stands_in is False}
    if passed := [each for each in found if each.stands_in and each.name not in failed]:
        who, first = (
            list(dict.fromkeys(each.name for each in passed)),
            min(passed, key=lambda each: bool(each.stricter.passes)),
        )
        margin = analysis.settings.epsilon
        yield Finding(
            "judge-passes",
            f"{names(who, 3)} can stand in for a rater",
            f"{names([first.name]) if len(who) > 1 else 'It'} {words.why(first, margin)} "
            f"{words.stricter(first, margin)}",
            "raters",
            focus=_FOCUS,
        )
