"""How the layers find a kind of label, its code and its notices in the registry."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from reliability.notices import files, labels, ratings, results
from reliability.notices.notice import PLAIN, Template, templates_in
from reliability.stats.kinds import Kind, Level
from reliability.systems import notices as systems

_MAY_NAME_SOMEONE = {"raters", "columns", "names", "texts", "prose", "roles"}


def _registry() -> Mapping[Level, Any]:
    # The kinds build on the layers, so the layers cannot import them. This is their only way up.
    return import_module("reliability.registry").REGISTRY


def code_of(kind: Kind) -> Any:
    """The kind's entry in the registry. Each layer gives its own part of it a type."""
    return _registry()[kind.level]


class _Kinds(Mapping[Level, Kind]):
    """The registered kinds by level. The registry is loaded on first use."""

    def __getitem__(self, level: Level) -> Kind:
        return _registry()[level].kind

    def __iter__(self) -> Iterator[Level]:
        return iter(_registry())

    def __len__(self) -> int:
        return len(_registry())


KINDS = _Kinds()


@cache
def templates() -> dict[str, Template]:
    """The shared wordings and those of every kind of label, by their keys."""
    modules = (files, labels, ratings, results, systems)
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
