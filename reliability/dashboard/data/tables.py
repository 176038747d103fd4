"""Which tables of the files are read, and where their headers are."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from reliability.dashboard import controls
from reliability.dashboard.data.proposal import proposal
from reliability.dashboard.data.roles import with_changes
from reliability.dashboard.dataset import Dataset
from reliability.study.options import ReadOptions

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
_ALL_FILES = "All files"


def files_tab(dataset: Dataset) -> None:
    shown, sources = proposal(dataset), dataset.outcome.sources
    files = [each.name for each in shown.planned.failures] + [each.name for each in shown.planned.pieces]
    left, right = st.columns(2, gap="medium")
    with left:
        file = controls.pick("For", [_ALL_FILES, *files], "header of") if files[1:] else _ALL_FILES

        def control(name: str, *choices: str, **more: Any) -> None:
            value = getattr(dataset.options.for_file(file), name)
            controls.option_control(name, value, partial(_choose, dataset, file, name), choices, **more)

        control("header_row")
        control("encoding", *ENCODINGS, format_func=lambda name: f"{ENCODINGS.get(name, 'Other')} ({name})")
        control("no_header")
    with right:
        if sheets := [grid.sheet for source in sources for grid in source.grids if grid.sheet]:
            controls.reading_option("sheet", sheets, placeholder="All that hold ratings")
        controls.reading_option("question", shown.questions, placeholder="All")
        controls.reading_option("rater_table", [source.name for source in sources])
    if dataset.options != ReadOptions():
        forget = partial(
            dataset.change, "Forgot the choices of how to read the files.", options=ReadOptions()
        )
        st.button("Forget my choices and start again", type="tertiary", on_click=forget)


def _choose(dataset: Dataset, file: str, name: str, value: Any) -> None:
    options = dataset.options
    own = replace(options, **options.in_files([file], {name: value}))
    dataset.change(options=with_changes(options, {name: value}) if file == _ALL_FILES else own)
