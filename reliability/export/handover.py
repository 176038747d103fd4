"""The final labels and the queue, as the files that other tools take."""

from collections.abc import Callable, Mapping

import pandas as pd

from reliability.analysis.results import Analysis
from reliability.analysis.tables import dataset
from reliability.export.files import FORMS
from reliability.export.queue_files import for_label_studio, for_mturk
from reliability.export.spreadsheets import to_csv, to_sheet
from reliability.notices.errors import InputError
from reliability.notices.wording import listed, quoted, without_controls
from reliability.presentation.anonymous import anonymous
from reliability.presentation.keywords import warn
from reliability.stats.kinds import Kind
from reliability.study.kinds import KINDS, code_of

# For each ending of a file's name, a function that writes the questions of one kind of label.
FinalFiles = Mapping[str, Callable[[list[Analysis]], str]]
# Whole numbers that a spreadsheet holds exactly, and writes back as they were.
_WHOLE = r"0|[1-9][0-9]{0,14}"


def check_form(output: str, form: str) -> None:
    """Refuses an ending in which an output cannot be written."""
    if form in FORMS[output]:
        return
    own = [each for kind in KINDS.values() for each in _files_of(kind)] if output == "final_labels" else []
    if form not in own:
        forms = listed(dict.fromkeys([*FORMS[output], *own]), joiner="or")
        raise InputError(
            f"The {output.replace('_', ' ')} can be written as {forms}, not {quoted(form)}. End the name so."
        )


def final_labels(analysis: Analysis, form: str) -> bytes:
    check_form("final_labels", form)
    analysis = anonymous(analysis)
    if form not in FORMS["final_labels"]:
        return _in_a_kinds_own_format(analysis, form)
    table = dataset.final_labels(analysis)
    if form != "parquet":
        _warn_of_controls(table, "parquet")
    if form == "csv":
        return to_csv(table)
    keys = [name for name in analysis.question.item_columns if name in table]
    table = table.astype({name: "int64" for name in keys if table[name].str.fullmatch(_WHOLE).all()})
    return to_sheet(table, "final labels") if form == "xlsx" else table.to_parquet(index=False)


def _warn_of_controls(table: pd.DataFrame, exact_form: str) -> None:
    """An item's key that is written otherwise would no longer match the user's own files."""
    texts = (each for _, cells in table.select_dtypes(exclude="number").items() for each in cells.unique())
    changed = [each for each in texts if isinstance(each, str) and without_controls(each) != each]
    if changed:
        told = f"Control characters are written as \ufffd, as in {quoted(changed[0])}."
        warn([f"{told} A .{exact_form} file keeps them."], UserWarning)


def _files_of(kind: Kind) -> FinalFiles:
    return code_of(kind).final_files()


def _in_a_kinds_own_format(analysis: Analysis, form: str) -> bytes:
    if questions := [each for each in analysis.each if form in _files_of(each.kind)]:
        return _files_of(questions[0].kind)[form](questions).encode()
    kinds = listed((kind.title for kind in KINDS.values() if form in _files_of(kind)), joiner="or")
    raise InputError(f"A .{form} file is for {kinds}, and this study has none. Use .csv, .xlsx or .parquet.")


def queue(analysis: Analysis, form: str) -> bytes:
    check_form("queue", form)
    table = dataset.queue(analysis)
    if form != "json":
        _warn_of_controls(table, "json")
    if form == "csv":
        return to_csv(table)
    if form == "xlsx":
        return to_sheet(table, "queue")
    return for_label_studio(table) if form == "json" else for_mturk(table)
