"""A notice is a code and fields. Its sentence is made from them whenever it is shown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from reliability.notices.errors import Fix
from reliability.notices.voice import PLAIN, Voice
from reliability.notices.wording import names

# Ends the key of a notice of which only the sentence was saved.
RECORDED = "/recorded"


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
        return self._filled(voice, f"{self.template.text} {self.template.advice * with_advice}")

    def stated(self, voice: Voice = PLAIN) -> str:
        """As an author would disclose it; blank for a notice that is no such choice."""
        return self.template.stated and self._filled(voice, self.template.stated)

    def _filled(self, voice: Voice, template: str) -> str:
        sentences = voice.format(template, **self.fields).strip()
        return f"{names(self.questions, 4)}: {sentences}" if self.questions else sentences


def said_once(notices: Iterable[Notice]) -> list[Notice]:
    """The same thing about several files, or several questions, is one notice."""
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
