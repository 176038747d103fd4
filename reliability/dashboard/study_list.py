"""A person's studies, listed by the size and verdict that were noted for each, so that none is read."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from reliability.analysis.results import Analysis
from reliability.dashboard import navigation, study_actions
from reliability.dashboard.dataset import Dataset
from reliability.dashboard.streamlit_internals import DeltaGenerator
from reliability.dashboard.text import literal, say, when
from reliability.dashboard.workspace import Workspace, workspace
from reliability.notices.wording import counted, quoted, sentence_case, shorten
from reliability.presentation import answers
from reliability.presentation.cards import study_size_text
from reliability.presentation.overview import fitness_of_all
from reliability.reading.tables.table import distinct_names
from reliability.storage.readings import shape_of
from reliability.storage.workspace.database import WorkspaceError
from reliability.storage.workspace.store import Listing, Summary

ROWS = 8
_NOT_SCORED = "Not scored since its last change."


def study_link(listing: Listing) -> None:
    page = "data" if listing.summary.verdict in (NO_FILES, UNREAD) else "scorecard"
    st.page_link(
        f"pages/{page}.py",
        label=literal(shorten(listing.title)),
        icon=":material/folder_open:",
        query_params={navigation.LINK: listing.id},
    )


def study_list(space: Workspace) -> None:
    try:
        own, with_demos = space.store.count(), space.store.count(demos=True)
        trouble = ""
    except WorkspaceError as error:
        own, with_demos, trouble = 0, 0, str(error)
    unkept = [_unkept(each) for each in space.datasets if _is_only_here(each)]
    total = own + len(unkept)
    say(trouble, "error")
    if not trouble:
        say(
            f"You have {counted(total, 'study', 'studies')}." if total else "You have no studies yet.",
            "answer",
        )
    text, demos = _toolbar(space, studies=with_demos + len(unkept), demos=with_demos - own)
    rows = st.container(gap=None, key="study-rows")
    listings = [*unkept, *([] if trouble else _page(space, text, demos=demos))]
    if text and not listings:
        say(f"No study has {quoted(text)} in its name.")
    with rows:
        late = [_row(space, listing) for listing in listings]
    # Last, so that the list is there while they are worked out.
    for listing, fill in zip(listings, late, strict=True):
        if not listing.summary.verdict:
            fill(_worked_out(space, listing))


def _is_only_here(dataset: Dataset) -> bool:
    journal = dataset.journal
    return bool(journal.history) and not journal.is_kept and not journal.is_trial


def _unkept(dataset: Dataset) -> Listing:
    """The listing of a study that the disk would not take."""
    journal, summary = dataset.journal, Summary(verdict="Not kept yet: only this tab has it.")
    return Listing(
        dataset.id, dataset.title, journal.owner, "owner", journal.history[-1].time, 0, False, summary
    )


def _toolbar(space: Workspace, *, studies: int, demos: int) -> tuple[str, bool]:
    ticked = space.focus.setdefault("ticked", [])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("New study", icon=":material/add:", on_click=partial(study_actions.begin, space))
        if studies > 1:
            st.button(
                f"Compare {len(ticked)} studies" if len(ticked) > 1 else "Compare",
                disabled=len(ticked) < 2,
                help="Tick two studies or more." if len(ticked) < 2 else None,
                on_click=partial(study_actions.compare, space),
                key="compare studies",
            )
        st.space("stretch")
        with_demos = bool(demos) and st.checkbox(f"Show {counted(demos, 'changed demo')}", key="with demos")
        search = partial(st.text_input, placeholder="Search by name", label_visibility="collapsed", width=260)
        return (search("Search by name").strip() if studies > ROWS else ""), with_demos


def _page(space: Workspace, text: str, *, demos: bool) -> list[Listing]:
    try:
        pages = -(-space.store.count(text, demos=demos) // ROWS)
        page = st.pagination(pages, key=f"studies-{text}-{demos}-{pages}") if pages > 1 else 1
        return space.store.listings(text, demos=demos, skip=(page - 1) * ROWS, most=ROWS)
    except WorkspaceError as error:
        say(str(error), "error")
        return []


def _row(space: Workspace, listing: Listing) -> Callable[[Summary], None]:
    """Shows a study's row, and gives the function that fills in its size and verdict."""
    ticked, key = space.focus["ticked"], f"tick-{listing.id}"

    def tick() -> None:
        ticked[:] = [each for each in ticked if each != listing.id]
        if st.session_state[key]:
            ticked.append(listing.id)

    with st.container(key=f"study-{listing.id}", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.session_state[key] = listing.id in ticked
            st.checkbox(
                literal(f"Compare {listing.title}"), key=key, on_change=tick, label_visibility="collapsed"
            )
            with st.container(width=340):
                study_link(listing)
            place = st.empty()
            study_actions.menu(space, listing)
        study_actions.panel(space, listing)
    fill = partial(_fill, place, listing)
    fill(listing.summary)
    return fill


def _fill(place: DeltaGenerator, listing: Listing, summary: Summary) -> None:
    shared = f" · shared by {shorten(listing.owner)}, to {listing.role}" if listing.role != "owner" else ""
    changed = sentence_case(f"changed {when(listing.changed)}")
    with place.container(gap=None):
        say(summary.verdict or _NOT_SCORED)
        say(f"{summary.size.removesuffix('.')} · ".removeprefix(" · ") + changed + shared, "note")


def _worked_out(space: Workspace, listing: Listing) -> Summary:
    """A study's summary with its verdict. A large study is left until someone opens its scorecard."""
    try:
        dataset = space.find(listing.id)
    except WorkspaceError as error:
        return replace(listing.summary, verdict=str(error))
    if dataset.is_large:
        return listing.summary
    summary = note_summary(dataset, with_verdict=True)
    if dataset is not space.current:
        dataset.release()
    return summary


NO_FILES, UNREAD = "It has no files.", "Its files need your attention."


def verdict_of(analysis: Analysis) -> str:
    return fitness_of_all(analysis) if analysis.study.has_several else answers.scorecard(analysis)


def note_summary(dataset: Dataset, *, with_verdict: bool = False) -> Summary:
    """Stores and gives a study's summary. The verdict is computed only `with_verdict`."""
    kept, outcome = dataset.journal.summary, dataset.outcome
    analysis = None if outcome.error else dataset.analysis
    if (
        analysis
        and kept.size
        and dataset.focus.get("summarized") in ((analysis.study, True), (analysis.study, with_verdict))
    ):
        return kept
    dataset.focus["summarized"] = (analysis and analysis.study, with_verdict)
    if analysis is None:
        summary = Summary(verdict=UNREAD if dataset.files else NO_FILES)
    else:
        summary = Summary(study_size_text(analysis), shape_of(analysis.study))
        if summary.shape == kept.shape:
            summary = replace(summary, verdict=kept.verdict)
        if with_verdict:
            summary = replace(summary, verdict=verdict_of(analysis.whole))
    dataset.journal.summarize(summary)
    return summary


def compared_studies() -> list[Dataset]:
    space, found = workspace(), []
    for study in space.to_compare:
        with suppress(WorkspaceError):
            found.append(space.find(study))
    titles = {each.id: each.title for each in found}
    with suppress(WorkspaceError):
        titles |= {each.id: each.title for each in space.store.listings()}
    titles |= {each.id: each.title for each in space.datasets if each.files}
    titles.pop(space.current.id, None)
    if titles:
        shown = dict(zip(titles, distinct_names(map(shorten, titles.values())), strict=True))
        key = f"compared-{space.current.number}"
        st.session_state[key] = [each.id for each in found if each.id in titles]
        st.multiselect(
            "Compare with",
            list(shown),
            key=key,
            format_func=shown.__getitem__,
            placeholder="Choose studies",
            on_change=lambda: setattr(space, "compared", [space.current.id, *st.session_state[key]]),
        )
    return found
