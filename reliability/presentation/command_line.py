"""Options as their user knows them: flags on the command line, controls on a page, keywords in Python."""

import inspect
import re
import shlex
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from reliability.notices.errors import Fix, InputError, InputWarning
from reliability.notices.notice import Voice
from reliability.presentation.report_options import ReportOptions
from reliability.study.edits import Edit
from reliability.study.fields import changed_options, flag, join_list, options_of
from reliability.study.options import ReadOptions
from reliability.study.settings import PRESETS, Settings

CUT_OFFS_FILE = "cut-offs.json"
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
_TITLES = {
    flag(name): f"“{about.title}”"
    for owner in (ReadOptions, Settings)
    for name, about in options_of(owner).items()
}
# A flag is a word of its own, outside quotes: a file may be called "may--level.csv".
_QUOTE_OR_FLAG = re.compile(r"“[^”]*”|(?<![\w./-])--[a-z]+(?:-[a-z]+)*+(?!\.?\w)")


def without_flags(message: str) -> str:
    """The message with the title of a page's control for each flag. The user's own text stays as it is."""
    return _renamed(message, _TITLES)


def in_keywords(message: str) -> str:
    """The message with Python's keyword or method for each flag. The user's own text stays as it is."""
    return _renamed(message, _METHODS | {each: f"{name}=" for each, name in _KEYWORDS.items()})


def _renamed(message: str, names: Mapping[str, str]) -> str:
    return _QUOTE_OR_FLAG.sub(lambda found: names.get(found[0], found[0]), message)


class PageVoice(Voice):
    def own_words(self, text: str) -> str:
        return without_flags(text)

    def prose(self, sentences: str) -> str:
        return without_flags(sentences)

    def recorded(self, message: str) -> str:
        return without_flags(message)


ON_A_PAGE = PageVoice()


def command_for(
    files: Sequence[str], options: ReadOptions, settings: Settings, edits: Sequence[Edit] = ()
) -> str:
    words = [f"./{name}" if name.startswith("-") else name for name in files if name != options.rater_table]
    return shlex.join(
        ["reliability", "score", *words, *arguments(options), *_edit_arguments(edits), *arguments(settings)]
    )


def arguments(chosen: Any, beyond: Any = None) -> Iterator[str]:
    """The flags that give some options, or that turn those `beyond` into them."""
    about, given = options_of(chosen), changed_options(beyond) if beyond else {}
    for name, value in changed_options(chosen).items():
        kind = about[name].kind
        if value == given.get(name):
            continue
        if kind in ("texts", "pairs"):
            value = [each for each in value if each not in given.get(name, ())]
        if kind == "switch":
            yield flag(name)
            continue
        if name == "thresholds":
            value = value.name if value in PRESETS.values() else CUT_OFFS_FILE
        values = (
            value
            if kind == "texts"
            else [_pair_text(pair, about[name].placeholder) for pair in value]
            if kind == "pairs"
            else [join_list(value) if kind == "list" else value]
        )
        for each in values:
            yield from (flag(name), str(each))


def _pair_text(pair: tuple[str, str], form: str) -> str:
    """A NAME=VALUE as it is typed. One for a file or question keeps its own "=": `tone:rename=a=b`."""
    return "=".join(pair) if ":OPTION=" in form and '"' not in pair[1] else join_list(pair, "=")


def _edit_arguments(edits: Sequence[Edit]) -> Iterator[str]:
    for edit in edits:
        whose = f"{edit.question}:" if edit.question else ""
        if edit.kind == "merge_labels":
            yield from ("--merge-labels", whose + join_list([join_list(edit.names), edit.into], "="))
        elif edit.kind == "groups_as_runs":
            yield from ("--groups-as-runs", edit.names[0])
        else:
            for name in edit.names:
                yield flag(edit.kind.removesuffix("s"))
                yield f"{whose}{name}@{edit.run}" if edit.run else whose + name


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
    """Give each message as a warning at the caller's own line, however deep in the package it arises."""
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
    return [f"Give {', '.join(f'{name}=' for name in others)} to reliability.read."] if others else []
