"""Amazon Mechanical Turk batch results. `HITId` changes between batches, so items are keyed on the inputs."""

import re

from reliability.notices.files import JOINED_OPTIONS
from reliability.reading.formats.grid import trimmed
from reliability.reading.formats.json_records import flatten
from reliability.reading.platforms.buttons import button_groups, picks_of
from reliability.reading.platforms.export import Export, likeliest_first
from reliability.reading.tables.lists import as_records
from reliability.reading.tables.table import Table
from reliability.study.options import ReadOptions

ANSWER, INPUT = "Answer.", "Input."
# The queue writes these. Their five digits tell them from a template's own entities.
_OUR_ENTITY = re.compile(r"&#x(000[0-9A-F]{2}|0FF[0-9A-F]{2}|(?:10|[1-9A-F])[0-9A-F]{4});")


def as_entities(found: re.Match[str]) -> str:
    return "".join(f"&#x{ord(each):05X};" for each in found[0])


def _as_queued(cell: str) -> str:
    return _OUR_ENTITY.sub(lambda found: chr(int(found[1], 16)), cell)


def recognize(table: Table, options: ReadOptions) -> Export | None:
    if "WorkerId" not in table or not table.starting(ANSWER):
        return None
    table = _unpack_task_answers(table)
    # MTurk writes an unanswered field as {}.
    table = table.put(
        {name: table[name].map(lambda text: "" if text == "{}" else text) for name in table.starting(ANSWER)}
    )
    table = table.put(
        {name: trimmed(table[name].as_written.map(_as_queued), table.name) for name in table.starting(INPUT)}
    )
    fields = table.starting(ANSWER)
    groups = button_groups(table, fields, ANSWER)
    table = table.put({each.question: picks_of(table, each) for each in groups})
    folded = [name for each in groups for name in each.options]
    # Buttons with names of their own stand where the first of them stood; other groups come last.
    leads = {next(iter(each.options)): each.question for each in groups if each.is_inferred}
    asked = [leads.get(name, name) for name in table.starting(ANSWER) if name in leads or name not in folded]
    rejected = table.says("AssignmentStatus", "rejected")
    if "Reject" in table:
        rejected |= ~table["Reject"].blank
    return Export(
        table,
        "MTurk",
        "long",
        rater="WorkerId",
        inputs=tuple(table.starting(INPUT)),
        task=("HITId",) if "HITId" in table else (),
        questions=likeliest_first(table, list(dict.fromkeys(asked))),
        left_out={"rejected assignment": rejected},
        seconds="WorkTimeInSeconds" if "WorkTimeInSeconds" in table else None,
        housekeeping=(*folded, *(name for name in table.names if not name.startswith((ANSWER, INPUT)))),
        blank_is_none=True,
        notices=(JOINED_OPTIONS(files=[table.name], columns=folded, count=len(groups)),)
        if groups and not options.label
        else (),
    )


def _unpack_task_answers(table: Table) -> Table:
    """Crowd HTML elements put all answers in one JSON cell."""
    packed = ANSWER + "taskAnswers"
    if packed not in table:
        return table
    answers = [(as_records(text) or [{}])[0] for text in table[packed].cells()]
    return table.without([packed]).unfold(
        [(row, dict(flatten(each, ANSWER, table.name))) for row, each in enumerate(answers)]
    )
