"""The columns of a file: what was guessed, beside a preview, with every part open to correction."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from reliability.dashboard import controls
from reliability.dashboard.data.column_choices import with_choice
from reliability.dashboard.dataset import Dataset
from reliability.dashboard.text import say
from reliability.notices.wording import counted, shorten
from reliability.reading.detect.plan import LAYOUT_WORDS, OF_SYSTEMS, SEVERAL, Plan
from reliability.reading.formats.grid import Grid
from reliability.reading.tables.table import Table
from reliability.study.fields import options_of
from reliability.study.options import ReadOptions

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60
ENCODINGS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "mac_roman": "Western European, old Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
_LABEL_TITLES = {"wide": "Raters’ columns", "by-rater": "Items’ columns", "counts": "Labels’ columns"}


@dataclass(frozen=True)
class _File:
    """`table` is None when not even a header was found."""

    name: str
    table: Table | None
    plan: Plan
    platform: str = ""


@dataclass(frozen=True)
class _Form:
    """The controls for one file, whose choices hold for all files unless it is `alone`."""

    dataset: Dataset
    file: _File
    alone: bool

    def control(self, widget: Any, name: str, value: Any, title: str = "", **more: Any) -> None:
        about = options_of(ReadOptions)[name]
        controls.bound(
            widget,
            title or about.title,
            value,
            partial(self.report, name),
            name=name,
            help=about.help,
            **more,
        )

    def report(self, name: str, value: Any) -> None:
        plan, alone, options = self.file.plan, self.alone, self.dataset.options
        if name == "label" and value and len(plan.questions) > 1 and not self.chosen("columns"):
            options = replace(options, columns="questions")
        if name == "label" and plan.layout in _LABEL_TITLES and value:
            # Other sheets have raters of their own, which this one's list would cut off.
            if not self.chosen("label") and set(value) < set(plan.label):
                name, value = (
                    "ignore",
                    (*self.chosen("ignore"), *(each for each in plan.label if each not in value)),
                )
            else:
                alone = len(self.dataset.outcome.planned.pieces) > 1
        self.dataset.change(
            options=with_choice(options, plan, name, value, self.file.name if alone else None)
        )

    def chosen(self, name: str) -> Any:
        return getattr(self.dataset.options.for_file(self.file.name), name)

    def role(self, name: str, title: str = "", placeholder: str = "None") -> None:
        names = self.file.table.names if self.file.table else []
        value = getattr(self.file.plan, name) or self.chosen(name)
        if name in SEVERAL:
            options = list(dict.fromkeys([*names, *value]))
            self.control(st.multiselect, name, list(value), title, options=options, placeholder=placeholder)
        else:
            options = list(dict.fromkeys([*names, *filter(None, [value])]))
            self.control(
                st.selectbox, name, value, title, options=options, index=None, placeholder=placeholder
            )


def columns_tab(dataset: Dataset) -> None:
    files = _files(dataset)
    if not files and any(source.data is None for source in dataset.sources):
        return
    if not files and dataset.outcome.error and not any(source.study for source in dataset.sources):
        controls.reading_option("encoding", list(ENCODINGS))
        return
    if not files:
        say("A saved study has been read already. Add a file to choose its columns.", "note")
        return
    left, right = st.columns([2, 3], gap="medium")
    with right:
        file, alone = next(iter(files.values())), False
        if len(files) > 1:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                file = files[controls.pick("File", list(files), "file", width=380)]
                alone = controls.entry(st.checkbox, "Change this file only", "file only", False)
        _preview(dataset, file)
    form = _Form(dataset, file, alone)
    with left:
        _main_columns(form)
    controls.on_request("More columns and options", partial(_more, form))
    if dataset.options != ReadOptions():
        st.button(
            "Forget my choices and guess again",
            type="tertiary",
            on_click=partial(dataset.change, "Forgot the choices, to guess again.", options=ReadOptions()),
        )


def _files(dataset: Dataset) -> dict[str, _File]:
    planned = dataset.outcome.planned
    failed = [_File(each.name, each.table, Plan()) for each in planned.failures]
    read = [_File(each.name, each.body, each.plan, each.export.platform) for each in planned.pieces]
    return {file.name: file for file in [*failed, *read]}


def _main_columns(form: _Form) -> None:
    plan = form.file.plan
    layout = plan.layout or form.chosen("layout")
    words: dict[str, Any] = {
        "format_func": lambda key: LAYOUT_WORDS[key].capitalize(),
        "placeholder": "Choose one",
    }
    form.control(st.selectbox, "layout", layout, options=list(LAYOUT_WORDS), index=None, **words)
    if layout != "by-rater":
        form.role("item", placeholder="Each row is an item")
    if layout in (None, "long", "by-rater"):
        form.role("rater", placeholder="Not recorded")
    form.role("label", _LABEL_TITLES.get(layout, ""), "Choose")
    if plan.question_column or form.chosen("question_column"):
        form.role("question_column")
    run, text = st.columns(2)
    with run:
        form.role("run", placeholder="Each file is a run")
    with text:
        form.role("text")


def _more(form: _Form) -> None:
    sources = form.dataset.outcome.sources
    first, second, third = st.columns(3)
    with first:
        for name in ("ignore", "count", "reference", "candidates"):
            form.role(name)
        if not (form.file.plan.question_column or form.chosen("question_column")):
            form.role("question_column")
    with second:
        for name in ("by", "group", "gold", "seconds", "round", "batch"):
            form.role(name)
        kinds = options_of(ReadOptions)["columns"].choices
        form.control(
            st.selectbox,
            "columns",
            form.chosen("columns"),
            options=kinds,
            index=None,
            format_func=str.capitalize,
            placeholder="Guessed",
        )
    with third:
        if sheets := [grid.sheet for source in sources for grid in source.grids if grid.sheet]:
            controls.reading_option("sheet", sheets)
        controls.reading_option("duplicates")
        controls.reading_option("rater_table", [source.name for source in sources])
        line = partial(st.number_input, value=None, min_value=1, max_value=10_000, placeholder="Guessed")
        form.control(line, "header_row", form.chosen("header_row"))
        encodings = list(dict.fromkeys([*ENCODINGS, *filter(None, [form.chosen("encoding")])]))
        form.control(
            st.selectbox,
            "encoding",
            form.chosen("encoding"),
            options=encodings,
            index=None,
            placeholder="Guessed",
            format_func=lambda name: f"{ENCODINGS.get(name, 'Other')} ({name})",
        )
        form.control(st.checkbox, "no_header", form.chosen("no_header"))
    for name, column in zip(OF_SYSTEMS, st.columns(len(OF_SYSTEMS)), strict=True):
        with column:
            form.role(name)


def _preview(dataset: Dataset, file: _File) -> None:
    table = file.table
    if table is None:
        grids = (
            grid
            for source in dataset.outcome.sources
            for grid in source.grids
            if file.name.startswith(grid.file)
        )
        st.dataframe(_raw_rows(next(grids)), alt="The file’s first rows")
        return
    head, names = table.take(slice(PREVIEW_ROWS)), table.names[:PREVIEW_COLUMNS]
    cells = {name: [shorten(cell, 200) for cell in head[name].cells()] for name in names}
    st.dataframe(
        pd.DataFrame(cells),
        hide_index=True,
        height=320 if len(head) > 8 else "content",
        alt="The file’s first rows",
    )
    origin = f"{file.platform} export, " if file.platform else ""
    say(f"{origin}{counted(len(table), 'row')} and {counted(len(table.names), 'column')}.", "note")


def _raw_rows(grid: Grid) -> pd.DataFrame:
    columns = [column.take(slice(PREVIEW_ROWS)).cells() for column in grid.columns[:PREVIEW_COLUMNS]]
    cells = {
        f"column {nth}": [shorten(cell, 200) for cell in column]
        for nth, column in enumerate(columns, start=1)
    }
    return pd.DataFrame(cells, index=grid.places[:PREVIEW_ROWS])
