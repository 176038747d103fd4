"""The final labels and the queue, as the files that other tools take."""

import pandas as pd

from reliability.analysis.results import Analysis
from reliability.analysis.tables import dataset
from reliability.export.files import check_form
from reliability.export.queue_files import for_label_studio, for_mturk
from reliability.export.spreadsheets import to_csv, to_sheet
from reliability.notices.errors import InputError
from reliability.notices.wording import quoted, without_controls
from reliability.presentation.anonymous import anonymous
from reliability.presentation.keywords import warn
from reliability.spans.export import final_spans
from reliability.stats.kinds import spans

# Whole numbers that a spreadsheet holds exactly, and writes back as they were.
_WHOLE = r"0|[1-9][0-9]{0,14}"


def final_labels(analysis: Analysis, form: str) -> bytes:
    check_form("final_labels", form)
    analysis = anonymous(analysis)
    if form in ("jsonl", "conll"):
        return _final_spans(analysis, form).encode()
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


def _final_spans(analysis: Analysis, form: str) -> str:
    questions = [each for each in analysis.each if each.kind is spans.KIND]
    if not questions:
        raise InputError(
            f"A .{form} file is for spans, and this study has none. Use .csv, .xlsx or .parquet."
        )
    if form == "jsonl":
        return "".join(map(final_spans.to_json_lines, questions))
    if questions[1:]:
        raise InputError(
            "A .conll file holds one question, and several are of spans. Choose one with --question."
        )
    written = final_spans.to_conll(questions[0])
    if written.warning:
        warn([written.warning], UserWarning)
    return without_controls(written.text)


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
