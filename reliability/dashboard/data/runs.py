"""The runs that were found: their names, and the items that they share."""

import streamlit as st

from reliability.dashboard import controls, display
from reliability.dashboard.dataset import Dataset
from reliability.dashboard.text import say
from reliability.notices.wording import names, quoted
from reliability.presentation.charts.runs import overlap
from reliability.study.spelling import natural


def runs_tab(dataset: Dataset) -> None:
    analysis, options = dataset.analysis, dataset.options
    left, right = st.columns([2, 3], gap="medium")
    with left:
        renamed = dict(options.rename_run)
        shown = analysis.original.study.all_runs if analysis else []
        # The options know each run by the name that it has in the files.
        written = sorted({*(name for name in shown if name not in renamed.values()), *renamed}, key=natural)
        if written:
            _renaming(dataset, written)
        controls.reading_option("skip_run", written)
        if len(written) > 1 or options.further_round:
            controls.reading_option("further_round", written[1:])
            controls.reading_option("rater_ids", guess="people")
    with right:
        if analysis and analysis.original.pairs:
            display.chart(overlap(analysis.original), "overlap")
        elif analysis:
            say(
                "There is one run. Add a repeat of the task, or choose a run column, to compare runs.", "note"
            )


def _renaming(dataset: Dataset, written: list[str]) -> None:
    """A name that another run has would pool the two, and so waits for the user's word."""
    run = controls.pick("Rename a run", written, "renamed run")

    def namesakes(name: str) -> list[str]:
        options, renamed = dataset.options, dict(dataset.options.rename_run)
        others = dict.fromkeys([*written, *options.skip_run, *options.further_round])
        return [other for other in others if other != run and renamed.get(other, other) == (name or run)]

    def rename(name: str) -> None:
        dataset.focus.pop("pooling", None)
        renamed = dict(dataset.options.rename_run) | {run: name}
        dataset.choose(rename_run={old: new for old, new in renamed.items() if new})

    def typed(name: str) -> None:
        if namesakes(name.strip()):
            dataset.focus["pooling"] = run, name.strip()
        else:
            rename(name.strip())

    present = dict(dataset.options.rename_run).get(run, "")
    controls.bound(st.text_input, "New name", present, typed, name=f"name of {run}", placeholder=run)
    asked, name = dataset.focus.get("pooling", ("", ""))
    if asked == run and name != present and (others := namesakes(name)):
        taken = "is another run" if others == [name] else f"is the name of {names(others)}"
        say(
            f"{quoted(name or run)} {taken}. Pool its ratings with those of {quoted(present or run)} "
            "into one run? Nothing has changed yet.",
            "warning",
        )
        with st.container(horizontal=True):
            st.button("Pool them", key=f"pool-{dataset.number}-{run}-{name}", on_click=rename, args=(name,))
            st.button("Keep them apart", on_click=dataset.focus.pop, args=("pooling", None))
