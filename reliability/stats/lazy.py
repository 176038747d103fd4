"""An attribute that is computed once, on first use."""

from collections.abc import Callable
from threading import Lock
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801
    """Like `functools.cached_property`, whose lock in Python 3.11 makes one visitor wait for another."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        result = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return result


class lazy_and_large(lazy[T]):  # noqa: N801
    """A thread that asks while another computes it waits, and does not make a second one."""

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        own, name = instance.__dict__, self.compute.__name__
        with own.setdefault(f"making {name}", Lock()):
            result: T = own[name] if name in own else super().__get__(instance)
        own.pop(f"making {name}", None)
        return result
