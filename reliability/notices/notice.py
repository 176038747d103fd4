"""A notice is a code and fields. Its sentence is made from them whenever it is shown.

The template says what each field is, so a report can hide exactly the names.
"""

from __future__ import annotations

import string
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any, NamedTuple

from reliability.notices.errors import Fix
from reliability.notices.wording import counted, listed, names, quoted

# Ends the key of a notice of which only the sentence was saved.
RECORDED = "/recorded"


class Place(NamedTuple):
    """A line, row or record of a file."""

    file: str
    unit: str = ""
    number: int = 0

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}" if self.unit else self.file


class Voice(string.Formatter):
    """Fills in a template with every name, and calls options by their flags. Subclasses say less."""

    def own_words(self, text: str) -> str:
        return text

    def file(self, name: str) -> str:
        return name

    def raters(self, ids: Sequence[str]) -> str:
        return names(ids)

    def columns(self, headings: Sequence[str]) -> str:
        return names(headings)

    def names(self, given: Sequence[str]) -> str:
        return names(given, 12)

    def texts(self, cells: Sequence[str]) -> str:
        return names(cells)

    def prose(self, sentences: str) -> str:
        return sentences

    def recorded(self, message: str) -> str:
        """The message of a notice of which only the sentence was saved."""
        return message

    def parse(self, format_string: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
        for literal, *rest in super().parse(format_string):
            yield self.own_words(literal), *rest  # type: ignore[misc]

    def format_field(self, value: Any, format_spec: str) -> str:
        kind, _, detail = format_spec.partition(" ")
        several = [value] if isinstance(value, str) else value
        if "/" in kind:
            return kind.split("/")[(value if isinstance(value, int) else len(several)) != 1]
        if kind in ("raters", "columns", "names", "texts"):
            return getattr(self, kind)(several)
        match kind:
            case "files":
                return listed(map(self.file, several), 4)
            case "place":
                return str(Place(self.file(value[0]), *value[1:]))
            case "prose":
                return self.prose(value)
            case "recorded":
                return self.recorded(value)
            case "labels":
                return names(several, 12)
            case "list":
                return listed(several, 12)
            case "pairs":
                return listed((f"{quoted(one)} {detail} {quoted(other)}" for one, other in value), 12)
            case "count":
                return counted(value, detail)
            case "roles":
                return "; ".join(f"{role} {self.columns(headings)}".rstrip() for role, headings, _ in value)
        return format(value, format_spec)


PLAIN = Voice()


@dataclass(frozen=True)
class Template:
    """One wording of a notice. Calling it with the fields makes the notice.

    Attributes:
        key: The public code, then a slash and a word where a code has several wordings.
        advice: What to do about it.
        stated: For a choice that changes the numbers, how an author would disclose it.
    """

    key: str
    text: str
    advice: str = ""
    warning: bool = False
    stated: str = ""

    @property
    def code(self) -> str:
        return self.key.partition("/")[0]

    @property
    def field_names(self) -> set[str]:
        return {name for _, name, _, _ in PLAIN.parse(self.text + self.advice + self.stated) if name}

    def __call__(self, *fixes: Fix, warning: bool | None = None, **fields: Any) -> Notice:
        if set(fields) != self.field_names:
            raise TypeError(f"The notice {self.key} takes {sorted(self.field_names)}, not {sorted(fields)}.")
        return Notice(self, fields, self.warning if warning is None else warning, fixes)


@dataclass(frozen=True, repr=False)
class Notice:
    """Something that was guessed, dropped or merged. A `warning` may change the conclusions.

    `questions` are those that it is about, in a study of several.
    """

    template: Template
    fields: Mapping[str, Any] = field(hash=False)
    warning: bool = False
    fixes: tuple[Fix, ...] = field(default=(), hash=False)
    questions: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Notice(code={self.code!r}, message={self.message!r}, warning={self.warning})"

    @property
    def code(self) -> str:
        return self.template.code

    @property
    def is_recorded(self) -> bool:
        return self.template.key.endswith(RECORDED)

    @property
    def message(self) -> str:
        return self.worded(PLAIN)

    def worded(self, voice: Voice, *, with_advice: bool = True) -> str:
        advice = self.template.advice if with_advice else ""
        return self._filled(voice, f"{self.template.text} {advice}")

    def stated(self, voice: Voice = PLAIN) -> str:
        """The notice as an author would disclose it; blank if it is no choice that changes the numbers."""
        return self.template.stated and self._filled(voice, self.template.stated)

    def _filled(self, voice: Voice, template: str) -> str:
        sentences = voice.format(template, **self.fields).strip()
        return f"{names(self.questions, 4)}: {sentences}" if self.questions else sentences


def said_once(notices: Iterable[Notice]) -> list[Notice]:
    """The notices, with those that say the same of several files or questions merged."""
    merged: dict[str, Notice] = {}
    for notice in notices:
        rest = {name: value for name, value in notice.fields.items() if name != "files"}
        first = merged.setdefault(key := repr((notice.template.key, notice.warning, rest)), notice)
        if first is notice:
            continue
        if "files" in notice.fields:
            rest["files"] = list(dict.fromkeys([*first.fields["files"], *notice.fields["files"]]))
        questions = tuple(dict.fromkeys([*first.questions, *notice.questions]))
        merged[key] = replace(first, fields=rest, questions=questions)
    return list(merged.values())


def templates_in(module: ModuleType) -> list[Template]:
    """The wordings that a module defines."""
    return [each for each in vars(module).values() if isinstance(each, Template)]
