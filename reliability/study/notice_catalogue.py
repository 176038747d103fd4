"""Every wording of every notice."""

from functools import cache

from reliability.notices import files, labels, platforms, ratings, results, rounds
from reliability.notices.notice import Template, templates_in
from reliability.notices.voice import PLAIN
from reliability.study.kinds import KINDS, code_of
from reliability.systems import notices as systems

_MAY_NAME_SOMEONE = {"raters", "columns", "names", "texts", "prose", "roles"}


@cache
def templates() -> dict[str, Template]:
    """The shared wordings and those of every kind of label, by their keys."""
    modules = (files, labels, platforms, ratings, results, rounds, systems)
    found = [each for module in modules for each in templates_in(module)]
    of_kinds = [each for kind in KINDS.values() for each in code_of(kind).notices()]
    return {each.key: each for each in (*found, *ratings.BLANK_KEYS.values(), *of_kinds)}


@cache
def codes_without_names() -> set[str]:
    """The codes none of whose wordings can hold a rater's name or an item's text."""
    naming = {
        each.code
        for each in templates().values()
        if _MAY_NAME_SOMEONE & {kind for _, _, kind, _ in PLAIN.parse(each.text)}
    }
    return {each.code for each in templates().values()} - naming
