"""Filling in a notice's template. The template says what each field is, so a report can hide names exactly.

| Field | Holds | In a report that hides names |
| --- | --- | --- |
| `{x:files}`, `{x:place}` | Files; a file with a line | Numbered, unless known to be several people's |
| `{x:raters}` | Rater IDs | Numbered |
| `{x:columns}` | Headings | Counted, unless the study knows them as harmless |
| `{x:names}` | Runs, questions, judges and other names | Left out, unless the study knows them as harmless |
| `{x:texts}`, `{x:prose}` | Item IDs and cells; sentences that may quote them | Left out |
| `{x:roles}` | Each role with its columns, and whether they may be names | As `columns` |
| `{x:labels}`, `{x:pairs as}` | Labels, systems and groups; pairs of labels or of runs | Shown |
| `{x:count noun}`, `{x:is/are}`, `{x:list}`, `{x}` | Numbers and our own words, never the user's | Shown |
"""

import string
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from reliability.notices.wording import counted, listed, names, quoted


class Place(NamedTuple):
    """A line, row or record of a file."""

    file: str
    unit: str = ""
    number: int = 0

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}" if self.unit else self.file


class Voice(string.Formatter):
    """Says everything, and names options by their flags. Subclasses say less."""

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
        """A notice of which only the sentence was saved."""
        return message

    def parse(self, format_string: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
        for literal, *field in super().parse(format_string):
            yield self.own_words(literal), *field  # type: ignore[misc]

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
