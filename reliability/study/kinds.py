"""How the layers find a kind of label, and its code, by the level that a user or a saved study names."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from reliability.stats.kinds import Kind, Level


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
