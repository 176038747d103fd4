"""Keeping rater IDs and item texts out of a report unless they are asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reliability.notices.notice import Notice
from reliability.notices.wording import counted, listed, quoted
from reliability.presentation.command_line import PageVoice, without_flags
from reliability.presentation.origins import INSIDE, Origins, has_ids
from reliability.stats.lazy import lazy
from reliability.study.notice_catalogue import codes_without_names
from reliability.study.question import Question
from reliability.study.study import Study

UNTITLED = "Annotation study"
_HIDDEN = "…"
_QUOTE = re.compile("“([^”]*)”")
_FROM_FIRST_QUOTE_TO_LAST = re.compile("“.*”", re.DOTALL)
# The path of a file in an archive may name its rater.
_MEMBER = rf"(?:{INSIDE}.*?\.\w+(?=[\s.,:;)]|$))?"


@dataclass(frozen=True, eq=False)
class Privacy(PageVoice):
    """`study` is the one that was read, and not its `anonymous` form."""

    study: Study
    show_raters: bool = False
    show_texts: bool = False

    @lazy
    def aliases(self) -> dict[str, str]:
        """Raters by number, in the study's order."""
        raters = [] if self.show_raters else self.study.original.all_raters
        return {name: f"rater {nth}" for nth, name in enumerate(raters, start=1)}

    @property
    def file_aliases(self) -> dict[str, str]:
        return {} if self.show_raters else self._origins.file_aliases

    @property
    def files_note(self) -> str:
        """Why a table numbers the files, if it does."""
        if not self.file_aliases:
            return ""
        return "A file or sheet that may be named after its rater is numbered, in the order given."

    @property
    def title(self) -> str:
        return self.study.provenance.title or (UNTITLED if self.hides_title else self.study.title)

    @property
    def hides_title(self) -> bool:
        """Whether the first file, which a study is called after, may be named after a person."""
        return any(source.name in self.file_aliases for source in self.study.sources[:1])

    def items(self, question: Question, keys: Sequence[str]) -> list[str]:
        """The items' keys, or numbers where those may be their texts."""
        if self.show_texts or has_ids(question):
            return list(keys)
        return [f"item {question.item_codes[key] + 1}" for key in keys]

    def items_note(self, question: Question) -> str:
        """Why a table numbers the items, if it does."""
        if self.show_texts or has_ids(question):
            return ""
        return "The items’ keys may be their texts, so they are printed only when item texts are shown."

    def name(self, name: str) -> str:
        """That of a run, a question or a column, if it may be shown."""
        return name if self._may_show(name) else _HIDDEN

    def notice(self, notice: Notice) -> str:
        if notice.is_recorded and notice.code in codes_without_names():
            return self._with_file_aliases(without_flags(notice.message))
        return notice.worded(self)

    def file(self, name: str) -> str:
        if self.show_raters:
            return name
        # Some notices are about a whole workbook, and some about one file of an archive.
        for source in (each.name for each in self.study.sources):
            if name == source or name.startswith(source + INSIDE):
                return self.file_aliases.get(source, source)
        return "a file" if self.file_aliases else name

    def raters(self, ids: Sequence[str]) -> str:
        if self.show_raters:
            return super().raters(ids)
        return listed(self.aliases.get(name, quoted(_HIDDEN)) for name in ids)

    def columns(self, headings: Sequence[str]) -> str:
        if headings and set(headings) <= self._origins.raters:
            return self.raters(headings)
        if all(map(self._may_show, headings)):
            return super().columns(headings)
        return counted(len(headings), "column")

    def names(self, given: Sequence[str]) -> str:
        return super().names(list(dict.fromkeys(map(self.name, given))))

    def texts(self, cells: Sequence[str]) -> str:
        return super().texts(cells) if self._shows_all else quoted(_HIDDEN)

    def prose(self, sentences: str) -> str:
        return without_flags(sentences) if self._shows_all else ""

    def recorded(self, message: str) -> str:
        if self._shows_all:
            return without_flags(message)
        # Where a quoted text holds quotes itself, nothing tells where it ends.
        if "”" in _QUOTE.sub("", message):
            message = _FROM_FIRST_QUOTE_TO_LAST.sub(quoted(_HIDDEN), message)
        return self._with_file_aliases(without_flags(_QUOTE.sub(self._requoted, message)))

    def _requoted(self, found: re.Match[str]) -> str:
        """The quoted text may be anything: a rater, a file, a heading or a cell."""
        text = found[1]
        if text in self._origins.raters:
            return self.raters([text])
        is_file = any(text == each.name for each in self.study.sources)
        return quoted(text if is_file or text in self._origins.harmless else _HIDDEN)

    def _may_show(self, name: str) -> bool:
        return (
            self._shows_all
            or name in self._origins.harmless
            or (self.show_raters and not self._origins.headings_may_be_texts)
        )

    def _with_file_aliases(self, text: str) -> str:
        sources = [each.name for each in self.study.sources]
        files = {*sources, *(name.partition(INSIDE)[0] for name in sources)}
        if self.show_raters or not files:
            return text
        either = "|".join(map(re.escape, sorted(files, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)({either})(?!\w){_MEMBER}", lambda found: self.file(found[1]), text)

    @property
    def _shows_all(self) -> bool:
        return self.show_raters and self.show_texts

    @lazy
    def _origins(self) -> Origins:
        return Origins(self.study)
