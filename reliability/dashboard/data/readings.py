"""A choice between readings of the files, with a few ratings of each."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from reliability.analysis.results import Analysis
from reliability.dashboard.dataset import Dataset
from reliability.dashboard.text import say
from reliability.notices.errors import Fix, InputError, WhichReadingError
from reliability.notices.wording import shorten
from reliability.presentation.cards import study_size_text
from reliability.reading.building import read_sources

RATINGS_SHOWN = 5
Sample = tuple[str, pd.DataFrame | None]


def which_reading(dataset: Dataset, error: WhichReadingError, name: str) -> None:
    say(str(error), "answer")
    if dataset.focus.get(name, (None,))[0] is not error:
        dataset.focus[name] = error, [_sample(dataset, fix) for fix in error.fixes]
    columns = st.columns(2, gap="medium")
    for nth, (fix, (size, ratings)) in enumerate(zip(error.fixes, dataset.focus[name][1], strict=True)):
        with columns[nth % 2].container(border=True):
            say(fix.title, "heading")
            say(size, "note")
            if ratings is not None:
                st.dataframe(ratings, hide_index=True, alt="The first ratings under this reading")
            st.button(
                "Read it this way",
                key=f"{name}-{nth}-{hash(repr(fix))}",
                on_click=partial(dataset.choose, **fix.options),
            )


def _sample(dataset: Dataset, fix: Fix) -> Sample:
    try:
        study = read_sources(list(dataset.outcome.sources), replace(dataset.options, **fix.options))
    except InputError:
        return "This reading needs one more choice from you.", None
    rows = []
    for question in list(study.by_name.values())[:2]:
        records = question.human
        first = records.take(
            records["item"].codes.argsort(kind="stable")[: RATINGS_SHOWN // (1 + study.has_several) + 1]
        )
        cells = zip(*(first[key].cells() for key in ("run", "item", "rater", "label")), strict=True)
        rows += [[shorten(cell, 40) for cell in (question.name, *row)] for row in cells]
    frame = pd.DataFrame(rows, columns=["Question", "Run", "Item", "Rater", "Label"])
    unused = ["Question"] * (not study.has_several) + ["Run"] * (len(study.all_runs) < 2)
    return study_size_text(Analysis(study, study.settings)), frame.drop(columns=unused)
