"""Every wording of every notice."""

from functools import cache

from reliability.notices import files, labels, platforms, ratings, results, rounds
from reliability.notices.notice import Template
from reliability.notices.voice import PLAIN
from reliability.spans import notices as spans
from reliability.systems import notices as systems

_MAY_NAME_SOMEONE = {"raters", "columns", "names", "texts", "prose", "roles"}

TEMPLATES = {
    template.key: template
    for module in (files, labels, platforms, ratings, results, rounds, spans, systems)
    for template in (*vars(module).values(), *ratings.BLANK_KEYS.values())
    if isinstance(template, Template)
}


@cache
def codes_without_names() -> set[str]:
    """The codes none of whose wordings can hold a rater's name or an item's text."""
    naming = {
        each.code
        for each in TEMPLATES.values()
        if _MAY_NAME_SOMEONE & {kind for _, _, kind, _ in PLAIN.parse(each.text)}
    }
    return {each.code for each in TEMPLATES.values()} - naming
