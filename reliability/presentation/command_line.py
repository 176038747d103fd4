"""Between controls and flags: the command that repeats what was done in the dashboard, and the reverse."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from reliability.notices.voice import Voice
from reliability.study.edits import Edit
from reliability.study.fields import changed_options, flag, join_list, options_of
from reliability.study.options import ReadOptions
from reliability.study.settings import Settings
from reliability.study.thresholds import PRESETS

CUT_OFFS_FILE = "cut-offs.json"


def without_flags(message: str) -> str:
    """A message for people who see controls and not flags. What it quotes from their files stays as it is."""
    titles = {
        flag(name): about.title
        for owner in (ReadOptions, Settings)
        for name, about in options_of(owner).items()
    }
    return re.sub(
        r"“[^”]*”|--[a-z-]+",
        lambda found: f"“{titles[found[0]]}”" if found[0] in titles else found[0],
        message,
    )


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
    """A choice for one file or question keeps its own equals signs, as in `tone:rename=a=b`."""
    return "=".join(pair) if ":OPTION=" in form and '"' not in pair[1] else join_list(pair, "=")


def _edit_arguments(edits: Sequence[Edit]) -> Iterator[str]:
    for edit in edits:
        whose = f"{edit.question}:" * bool(edit.question)
        if edit.kind == "merge_labels":
            yield from ("--merge-labels", whose + join_list([join_list(edit.names), edit.into], "="))
        elif edit.kind == "groups_as_runs":
            yield from ("--groups-as-runs", edit.names[0])
        else:
            for name in edit.names:
                yield from (flag(edit.kind.removesuffix("s")), whose + name + f"@{edit.run}" * bool(edit.run))
