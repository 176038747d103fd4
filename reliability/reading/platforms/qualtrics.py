"""Qualtrics: a row per response, under up to three header rows."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from reliability.notices.errors import Fix, WhichReadingError
from reliability.notices.files import SEEN_UNANSWERED
from reliability.notices.wording import quoted
from reliability.reading.platforms.export import Export, likeliest_first
from reliability.reading.platforms.forms import may_be_sets, with_choices
from reliability.reading.platforms.qualtrics_parts import UNANSWERED, with_parts_joined
from reliability.reading.tables.lists import as_records
from reliability.reading.tables.roles import named, role_of, words_of
from reliability.reading.tables.table import Table
from reliability.stats.arrays import Mask
from reliability.study.options import ReadOptions
from reliability.study.spelling import number

_SYSTEM = (
    *("StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)", "Finished"),
    *("RecordedDate", "ResponseId", "RecipientLastName", "RecipientFirstName", "RecipientEmail"),
    *("ExternalReference", "LocationLatitude", "LocationLongitude", "DistributionChannel", "UserLanguage"),
)
_TIMING_AND_ORDER = re.compile(
    r"Q_.*|.*_DO_.*|.*_(?:First Click|Last Click|Page Submit|Click Count|TEXT|DO|NPS_GROUP)"
)
_SCORE_OR_BROWSER = re.compile(r"SC\d+(?:_.*)?|.*_(?:Browser|Version|Operating System|Resolution|User Agent)")
_QUESTION_ID = re.compile(r"(?:[^_]+_)?QID\d+")
_NO_ANSWER_ID = re.compile(
    r"_(?:BROWSER|VERSION|OS|RESOLUTION|FIRST_CLICK|LAST_CLICK|PAGE_SUBMIT|CLICK_COUNT|FILE_\w+|TEXT_\w+)$"
)
_LOOPED = re.compile(r"(\d+)_(\D.*)")
# Previews, tests and spam, as words and as the codes of a numeric export.
_NOT_REAL = (
    *("survey preview", "survey test", "spam", "preview spam", "offline preview"),
    *("1", "2", "8", "9", "12", "17"),
)
# Choices are joined by a bare comma. A label's own has a space after it, or groups thousands.
_BETWEEN_CHOICES = re.compile(r",(?!\s|\d{3}\b)")
_TWO_NUMBERS = re.compile(r"-?(\d+),(\d+)")
# A slider that reaches -99 also stops at other numbers below this one.
_FAR_BELOW_ZERO, _FEWEST_ON_A_SLIDER = -10, 4


def recognize(table: Table, options: ReadOptions) -> Export | None:
    if "ResponseId" not in table or not ("Finished" in table or "StartDate" in table):
        return None
    wording, imports = _header_rows(table)
    texts = {name: table[name][int(wording.argmax())] for name in table.names} if wording.any() else {}
    ids = (
        {name: _import_of(table[name][int(imports.argmax())]) for name in table.names}
        if imports.any()
        else {}
    )
    if not any(_QUESTION_ID.match(str(each.get("ImportId"))) for each in ids.values()):
        ids = {}
    own = [name for name in table.names if name not in _SYSTEM and not _TIMING_AND_ORDER.fullmatch(name)]
    people = [name for name in own if name.upper() == "PROLIFIC_PID"] + named(own, "rater")
    extras = _extras([name for name in own if name not in people[:1]], texts, ids)
    asked = [name for name in own if name not in extras and name not in people[:1]]
    headers = wording | imports
    export = Export(
        table,
        "Qualtrics",
        "by-rater",
        rater=people[0] if people else "ResponseId",
        left_out={
            "header row": headers,
            "preview, test or spam response": table.says("Status", *_NOT_REAL)
            | table.says("DistributionChannel", "preview", "test"),
            "unfinished response": _unfinished(table),
        },
        housekeeping=tuple(name for name in table.names if name not in own),
        texts={name: texts[name] for name in own if texts},
        extras=tuple(extras),
    )
    # What the header rows say is kept above, and would pass for answers below.
    export = replace(export, table=_blanked(table, asked, headers))
    export, asked = with_parts_joined(export, asked, ids, options)
    if UNANSWERED not in options.missing:
        export = _without_unanswered(export, asked)
    ticked = [name for name in asked if not str(ids.get(name, {}).get("ImportId")).endswith("_TEXT")]
    if may_be_sets(options) and not _has_decimal_commas(export.table, ticked, options):
        export = with_choices(
            export, ticked, lambda text: [text] if text[:1] == "[" else _BETWEEN_CHOICES.split(text)
        )
    return _with_items(export, asked, extras)


def _header_rows(table: Table) -> tuple[Mask, Mask]:
    """The questions' wording, in the account's language, and their IDs. A workbook has only the first."""
    imports = table["ResponseId"].where(lambda text: text.startswith('{"ImportId"'))
    wording = table.says("ResponseId", "response id") | np.append(imports[1:], False)
    if "StartDate" in table:
        is_dated = table["StartDate"].where(lambda text: not text or any(map(str.isdigit, text)))
        wording[0] |= not is_dated[0] and is_dated[1:].any()
    return wording & ~imports, imports


def _import_of(text: str) -> dict[str, Any]:
    return (as_records(f"[{text}]") or [{}])[0]


def _unfinished(table: Table) -> Mask:
    is_translated = ~table.says("Finished", "", "1", "true") & ("Finished" in table and "Progress" in table)
    return table.says("Finished", "0", "false") | (is_translated & ~table.says("Progress", "100", ""))


def _extras(names: list[str], texts: dict[str, str], ids: dict[str, dict[str, Any]]) -> list[str]:
    """Scores, browser details and embedded data. The last has no question's ID, and no wording."""

    def is_extra(name: str) -> bool:
        if ids:
            own = str(ids[name].get("ImportId"))
            return not _QUESTION_ID.match(own) or bool(_NO_ANSWER_ID.search(own))
        return texts.get(name) == name

    found = [name for name in names if is_extra(name)]
    # A survey's own script may keep all of its answers in embedded data.
    found = found if len(names) - len(found) > 1 or len(found) < len(names) / 2 else []
    return [name for name in names if name in found or _SCORE_OR_BROWSER.fullmatch(name)]


def _blanked(table: Table, names: list[str], rows: Mask) -> Table:
    if not rows.any():
        return table
    led = {name: table[name].led_by([""]) for name in names}
    return table.put(
        {name: replace(each, codes=np.where(rows, 0, each.codes)).compact() for name, each in led.items()}
    )


def _without_unanswered(export: Export, asked: list[str]) -> Export:
    table = export.table
    values = {number(text) for name in asked for text in table[name].tally()}
    if sum(value is not None and value <= _FAR_BELOW_ZERO for value in values) >= _FEWEST_ON_A_SLIDER:
        return export
    cells = sum(int(table.says(name, UNANSWERED).sum()) for name in asked)
    table = table.put(
        {name: table[name].map(lambda text: "" if text == UNANSWERED else text) for name in asked}
    )
    return replace(export, table=table).noting(
        *([SEEN_UNANSWERED(files=[table.name], code=UNANSWERED, cells=cells)] if cells else [])
    )


def _has_decimal_commas(table: Table, names: list[str], options: ReadOptions) -> bool:
    """The export can write those. Choices differ from each other, and rise unless they were recoded."""
    cells = sorted({text for name in names for text in table[name].tally() if "," in text})
    pairs = {text: found.groups() for text in cells if (found := _TWO_NUMBERS.fullmatch(text))}
    has_three = any(text.count(",") > 1 and text.replace(",", "").isdigit() for text in cells)
    if not pairs or has_three or options.kind.of_sets:
        return False
    if any(first == second or second[0] == "0" for first, second in pairs.values()):
        return True
    are_halves = {second for _, second in pairs.values()} == {"5"}
    doubtful = [text for text, (first, second) in pairs.items() if are_halves or float(first) > float(second)]
    if doubtful and not options.level:
        raise WhichReadingError(
            f"In {table.name}, is {quoted(doubtful[0])} two choices, or a number with a decimal comma?",
            [Fix("They are choices", {"level": "multilabel"}), Fix("It is a number", {"decimal": "comma"})],
        )
    return bool(doubtful)


def _with_items(export: Export, asked: list[str], extras: list[str]) -> Export:
    """Embedded data may say which item a response is about. Else a loop's number does, or the column."""
    table = export.table
    body = table.take(~export.left_out["header row"])
    keys = [
        name
        for name in extras
        if any(role_of(word).says("item") and not role_of(word).is_key for word in words_of(name))
        and role_of(name).says("item")
        and {"task", "study"}.isdisjoint(words_of(name))
        and max(len(asked), 1) < body[name].distinct <= len(body) / 2
    ]
    if keys:
        return replace(
            export, layout="long", inputs=tuple(keys), questions=likeliest_first(table, asked), texts={}
        )
    loops = {name: (found[2], found[1]) for name in asked if (found := _LOOPED.fullmatch(name))}
    return replace(export, loops=loops)
