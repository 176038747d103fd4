"""The queue as the files that Label Studio and MTurk import."""

import io
import json
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import pandas as pd

from reliability.notices.wording import without_controls
from reliability.reading.formats.guard import guarded
from reliability.reading.platforms.mturk import INPUT, as_entities

DATA = "data."
# MTurk refuses characters of four bytes, and pastes each cell into the task's HTML. There an entity also
# stands for the start of a formula, where raters would see an apostrophe.
_FOUR_BYTES = re.compile("[\U00010000-\U0010ffff]")
_NOT_PLAIN = re.compile(f'[<>&"\r\n]|{_FOUR_BYTES.pattern}')


def for_label_studio(table: pd.DataFrame) -> bytes:
    """What came from Label Studio gets back the lists and nesting that its project expects."""
    theirs = [name for name in table if str(name).startswith(DATA)]
    tops = {str(name).split(".")[1] for name in theirs}
    ours = [str(name) for name in table if name not in theirs]
    renamed = dict(zip(ours, _apart(ours, tops), strict=True))
    tasks = []
    for row in table.to_dict("records"):
        data = {new: row[old] for old, new in renamed.items()}
        for name in theirs:
            _put(data, str(name).split(".")[1:], _as_exported(row[name]))
        tasks.append({"data": data})
    return json.dumps(tasks, indent=1).encode()


def _put(data: dict[str, Any], path: list[str], value: Any) -> None:
    while path[1:] and isinstance(inner := data.setdefault(path[0], {}), dict):
        data, path = inner, path[1:]
    data[".".join(path)] = value


def _as_exported(cell: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if cell.startswith("[") else cell
    return cell


def for_mturk(table: pd.DataFrame) -> bytes:
    """A batch has one number of assignments for all its rows, so each number gets a file."""
    shown = table.drop(columns=["more_ratings", "rated_by"], errors="ignore")
    variables = []
    for name in map(str, shown.columns):
        # What came from MTurk is HTML already, and its template knows the name.
        is_theirs = name.startswith(INPUT)
        shown[name] = shown[name].str.replace(
            _FOUR_BYTES if is_theirs else _NOT_PLAIN, as_entities, regex=True
        )
        shown[name] = shown[name].map(_without_formula)
        variables.append(name.removeprefix(INPUT) if is_theirs else re.sub(r"\W+", "_", name))
    shown.columns = pd.Index(_apart(variables, ()))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for more, rows in shown.groupby(table["more_ratings"]):
            text = without_controls(rows.to_csv(index=False, lineterminator="\r\n"))
            archive.writestr(zipfile.ZipInfo(f"{more} assignments each.csv"), text, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _without_formula(cell: str) -> str:
    return cell if guarded(cell) == cell else re.sub(r"(?s)^.", as_entities, cell)


def _apart(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    found, used = [], set(taken)
    for wanted in names:
        name = wanted
        while name in used:
            name += "_"
        used.add(name)
        found.append(name)
    return found
