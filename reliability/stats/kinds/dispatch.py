"""How a kind of label that is not one label for a whole item puts its own code in place of the usual.

Shared code marks each such place `@by_kind`. The kind has a folder in each layer, and there `overrides.py`
marks its own functions `@instead_of(the_usual_one)`. That module is imported when it is first needed, so
shared code never names it, and a study of another kind never loads it.
"""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from inspect import unwrap
from typing import Any, TypeVar, cast

from reliability.stats.kinds.kind import Kind

Usual = TypeVar("Usual", bound=Callable[..., Any])
T = TypeVar("T")

_OVERRIDES: dict[tuple[object, str], Callable[..., Any]] = {}


def by_kind(usual: Usual) -> Usual:
    """The function's first argument is a `Kind`, or has a `kind`."""
    layer = usual.__module__.split(".")[1]

    @wraps(usual)
    def chosen(subject: Any, *args: Any, **kwargs: Any) -> Any:
        folder = (subject if isinstance(subject, Kind) else subject.kind).folder
        module = import_module(f"reliability.{folder}.{layer}.overrides").__name__ if folder else ""
        return _OVERRIDES.get((usual, module), usual)(subject, *args, **kwargs)

    return cast(Usual, chosen)


def instead_of(usual: Callable[..., T]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    def register(own: Callable[..., T]) -> Callable[..., T]:
        _OVERRIDES[unwrap(usual), own.__module__] = own
        return own

    return register
