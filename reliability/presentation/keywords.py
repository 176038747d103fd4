"""Errors and warnings for a caller in Python, who has keywords and no flags."""

import inspect
import re
import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from reliability.notices.errors import Fix, InputError, InputWarning
from reliability.presentation.report_options import ReportOptions
from reliability.study.fields import changed_options, flag, options_of
from reliability.study.options import ReadOptions
from reliability.study.settings import Settings

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
_PACKAGE = Path(__file__).parents[1]
_KEYWORDS = {
    flag(name): name
    for names in (*map(options_of, (ReadOptions, Settings, ReportOptions)), ["decisions"])
    for name in names
}
_METHODS = {
    "--overwrite": "overwrite=True",
    "--exclude-rater": "Study.exclude_raters",
    "--merge-labels": "Study.merge_labels",
    "--drop-label": "Study.drop_labels",
    "--groups-as-runs": "Study.groups_as_runs",
    "--provenance": "Study.with_provenance",
    "--final-labels": "Scorecard.to_final_labels",
    "--queue": "Scorecard.to_queue",
    "--json": "Scorecard.to_json",
}
_QUOTE_OR_FLAG = re.compile(r"“[^”]*”|--[a-z]+(?:-[a-z]+)*")


def in_keywords(message: str) -> str:
    """What it quotes from the user's data stays as it is."""

    def reworded(found: re.Match[str]) -> str:
        return f"{_KEYWORDS[found[0]]}=" if found[0] in _KEYWORDS else _METHODS.get(found[0], found[0])

    return _QUOTE_OR_FLAG.sub(reworded, message)


def naming_keywords(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Rewords a public function's refusals, and adds the keywords that would end them as notes."""

    @wraps(function)
    def call(*args: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            return function(*args, **keywords)
        except InputError as error:
            error.args = (in_keywords(error.with_flags),)
            error.__notes__ = [*map(_as_keywords, error.fixes), *_of_read(error, function)]
            # The steps inside the reader would push the message off a notebook's screen.
            raise error.with_traceback(None) from None

    return call


def warn(messages: Iterable[str], category: type[Warning] = InputWarning) -> None:
    """At the caller's own line, however deep in the package it comes from."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(in_keywords(message), category, stacklevel=level)


def _as_keywords(fix: Fix) -> str:
    chosen = changed_options(ReadOptions(**fix.options))
    return f"{fix.title}: {', '.join(f'{name}={value!r}' for name, value in chosen.items())}"


def _of_read(error: InputError, function: Callable[..., object]) -> list[str]:
    named = {_KEYWORDS.get(each, "") for each in _QUOTE_OR_FLAG.findall(error.with_flags)}
    named |= {name for fix in error.fixes for name in fix.options}
    others = sorted(named & set(options_of(ReadOptions)) - set(inspect.signature(function).parameters))
    return [f"Give {', '.join(f'{name}=' for name in others)} to reliability.read."] * bool(others)
