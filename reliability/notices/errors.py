"""Refusals, and the choices that would end them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

MOST_OFFERED = 4


@dataclass(frozen=True)
class Fix:
    """An answer to a question about the input: the reading options that it stands for."""

    title: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Doubt:
    """Something that the input leaves open and that changes the numbers.

    Attributes:
        topic: Doubts of one topic are answered alike in all questions.
        cause: What is open, as a clause.
        answers: The likeliest first. Of labels, the last takes the file most literally.
    """

    topic: str
    cause: str
    answers: tuple[Fix, ...]

    def answer(self, nth: int) -> Fix:
        """The nth answer, or the likeliest where there are too few."""
        return self.answers[nth if nth + 1 < len(self.answers) else 0]


class InputError(ValueError):
    """The input cannot be used. The message names the file, the place, the cause and the fix.

    >>> import reliability
    >>> try:
    ...     reliability.read([])
    ... except reliability.InputError as error:
    ...     print(error)
    Give at least one file.
    """

    def __init__(self, message: str, fixes: Iterable[Fix] = ()) -> None:
        super().__init__(message)
        self.fixes = tuple(fixes)
        # The public functions reword the message to name their keywords.
        self.with_flags = message

    @property
    def readings(self) -> list[dict[str, Any]]:
        """The ways to go on, the likeliest first: each a `title`, and the `keywords` for `read`."""
        return [{"title": fix.title, "keywords": dict(fix.options)} for fix in self.fixes[:MOST_OFFERED]]


class InputWarning(UserWarning):
    """Something about the input may change the conclusions. `Study.notices` has the milder notes as well.

    >>> import warnings, reliability
    >>> warnings.simplefilter("error", reliability.InputWarning)
    """


class NoRatingsError(InputError):
    """A table holds no repeated ratings. Beside files that do, it is set aside."""


class WhichReadingError(InputError):
    """The input can be read in several ways that give different numbers. Each fix is one of them.

    A question about labels also has each question's own `doubts`, which can be answered one by one.
    """

    def __init__(
        self, asks: str, fixes: Iterable[Fix] = (), doubts: Mapping[str, Sequence[Doubt]] = {}
    ) -> None:
        super().__init__(asks, fixes)
        self.doubts = doubts
