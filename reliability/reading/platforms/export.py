"""What a platform's module knows about its export, and the helpers that the modules share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reliability.notices.notice import Notice
from reliability.reading.tables.profile import is_free_text
from reliability.reading.tables.roles import words_of
from reliability.reading.tables.table import Table
from reliability.spans.reading.offsets import CODE_POINTS
from reliability.stats.arrays import Mask
from reliability.study.column import Column

TRUE = ("true", "1", "yes", "t")
_ASIDES = {"comment", "comments", "feedback", "note", "notes", "reason", "confidence", "age", "gender"}


@dataclass(frozen=True)
class SpanSource:
    """What a column of spans points into.

    Attributes:
        text: The column of documents; None where other files must give them.
        counting: What the format's offsets count.
        lists_unopened: The format writes a document that was never opened as one without spans.
        has_tokens: The text is the file's own tokens, with spaces between them.
    """

    text: str | None
    counting: str = CODE_POINTS
    lists_unopened: bool = False
    has_tokens: bool = False

    def columns(self, table: Table) -> dict[str, Column]:
        flags = {"lists_unopened": self.lists_unopened, "has_tokens": self.has_tokens}
        facts = {"counting": self.counting} | {name: "yes" for name, holds in flags.items() if holds}
        text = table[self.text].as_written if self.text else Column.constant("", len(table))
        return {"text": text} | {name: Column.constant(fact, len(table)) for name, fact in facts.items()}


@dataclass(frozen=True, eq=False)
class Export:
    """A table with what is known about it beforehand; a plain file has nothing but the table.

    Attributes:
        inputs: The columns that describe the item, and so identify it across batches.
        task: The platform's own item key, for when the inputs cannot serve.
        prefer_task: Key a single file on `task`, as two of its tasks may have the same content.
        left_out: The rows that are no ratings, by reason.
        tests: The rows of test questions, which count only toward raters' accuracy.
        gold: For each question, the column of its known answers.
        unsupported: The questions that hold boxes, relations or stretches of audio.
        spans: The questions that hold stretches of text.
        housekeeping: The columns that are neither ratings nor attributes.
        texts: In a by-rater export, the text of each column's question.
        blank_is_none: A blank answer to a select-all question means that nothing was ticked.
        undecided: Some `inputs` may be answers, which only a comparison of the files can show.
        rankings: The questions whose answers put things in order.
        sets: The select-all questions, in which ticking nothing is an answer.
        extras: In a survey, the columns that its platform fills in, which may describe the raters.
        loops: In a survey, the question and the item of each column that a loop repeats.
        one_rater_a_file: The platform writes a file for each rater.
        lists_unopened: An item that a rater never opened has an empty list of labels.
        joins_by_comma: Several choices may stand in a cell with a comma and a space between them.
    """

    table: Table
    platform: str = ""
    layout: str | None = None
    rater: str | None = None
    inputs: tuple[str, ...] = ()
    task: tuple[str, ...] = ()
    prefer_task: bool = False
    questions: tuple[str, ...] = ()
    left_out: Mapping[str, Mask] = field(default_factory=dict)
    tests: Mask | None = None
    gold: Mapping[str, str] = field(default_factory=dict)
    seconds: str | None = None
    unsupported: tuple[str, ...] = ()
    spans: Mapping[str, SpanSource] = field(default_factory=dict)
    housekeeping: tuple[str, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict)
    blank_is_none: bool = False
    undecided: bool = False
    rankings: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    loops: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    one_rater_a_file: bool = False
    lists_unopened: bool = False
    joins_by_comma: bool = False
    notices: tuple[Notice, ...] = ()

    def noting(self, *notices: Notice) -> "Export":
        return replace(self, notices=(*self.notices, *notices))


def likeliest_first(table: Table, questions: list[str]) -> tuple[str, ...]:
    """In file order, but with free text, constants, asides and seldom answered questions last."""
    most = max((table[name].filled for name in questions), default=0)

    def doubts(name: str) -> tuple[bool, ...]:
        column = table[name]
        is_aside = not _ASIDES.isdisjoint(words_of(name)[-1:])
        return is_free_text(column), column.distinct < 2, is_aside, column.filled < most / 2

    return tuple(sorted((name for name in questions if table[name].filled), key=doubts))


def varying_within(table: Table, key: str, names: list[str]) -> list[str]:
    """The columns that differ between the rows of one task, as answers do and inputs do not."""
    return [name for name in names if table[name].first_exception(table[key].codes) is not None]


def are_rankings(answers: Iterable[Sequence[str]]) -> bool:
    """Every answer names all the options, and not always in one order, as no select-all answers would."""
    orders = {tuple(each) for each in answers if each}
    return len(orders) > 1 and len({tuple(sorted(each)) for each in orders}) == 1
