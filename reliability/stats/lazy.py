"""A result that is computed on first use, and kept with the object that it is about."""

from collections.abc import Callable
from threading import Lock
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801
    """Decorates an attribute, or a function of one object. A second thread that asks waits for the first.

    `functools.cached_property` has one lock for all objects in Python 3.11, so visitors would wait in line.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.name = compute, f"{compute.__module__}.{compute.__qualname__}"
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        return self if instance is None else self(instance)  # type: ignore[return-value]

    def __call__(self, instance: Any) -> T:
        kept, lock_name = vars(instance), f"lock of {self.name}"
        if self.name not in kept:
            with kept.setdefault(lock_name, Lock()):
                if self.name not in kept:
                    kept[self.name] = self.compute(instance)
            kept.pop(lock_name, None)
        result: T = kept[self.name]
        return result
