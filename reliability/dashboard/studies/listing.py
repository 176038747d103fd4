"""The list of a person's studies. It shows what the workspace has noted, and opens none of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reliability.dashboard import address, summaries
from reliability.dashboard.dataset import Dataset
from reliability.dashboard.studies import actions
from reliability.dashboard.text import literal, say
from reliability.dashboard.times import when
from reliability.dashboard.workspace import Workspace
from reliability.notices.wording import counted, quoted, sentence_case, shorten
from reliability.storage.workspace.errors import WorkspaceError
from reliability.storage.workspace.shelf import Listing, Summary

ROWS = 8
_NOT_SCORED = "Not scored since its last change."


def study_link(listing: Listing) -> None:
    page = "data" if listing.summary.verdict in (summaries.NO_FILES, summaries.UNREAD) else "scorecard"
    st.page_link(
        f"pages/{page}.py",
        label=literal(shorten(listing.title)),
        icon=":material/folder_open:",
        query_params={address.LINK: listing.id},
    )


def study_list(space: Workspace) -> None:
    try:
        own, with_demos = space.shelf.count(), space.shelf.count(demos=True)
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
    """The disk would not take it."""
    journal, summary = dataset.journal, Summary(verdict="Not kept yet: only this tab has it.")
    return Listing(
        dataset.id, dataset.title, journal.owner, "owner", journal.history[-1].time, 0, False, summary
    )


def _toolbar(space: Workspace, *, studies: int, demos: int) -> tuple[str, bool]:
    ticked = space.focus.setdefault("ticked", [])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("New study", icon=":material/add:", on_click=partial(actions.begin, space))
        if studies > 1:
            st.button(
                f"Compare {len(ticked)} studies" if len(ticked) > 1 else "Compare",
                disabled=len(ticked) < 2,
                help="Tick two studies or more." if len(ticked) < 2 else None,
                on_click=partial(actions.compare, space),
                key="compare studies",
            )
        st.space("stretch")
        with_demos = bool(demos) and st.checkbox(f"Show {counted(demos, 'changed demo')}", key="with demos")
        search = partial(st.text_input, placeholder="Search by name", label_visibility="collapsed", width=260)
        return (search("Search by name").strip() if studies > ROWS else ""), with_demos


def _page(space: Workspace, text: str, *, demos: bool) -> list[Listing]:
    try:
        pages = -(-space.shelf.count(text, demos=demos) // ROWS)
        page = st.pagination(pages, key=f"studies-{text}-{demos}-{pages}") if pages > 1 else 1
        return space.shelf.listings(text, demos=demos, skip=(page - 1) * ROWS, most=ROWS)
    except WorkspaceError as error:
        say(str(error), "error")
        return []


def _row(space: Workspace, listing: Listing) -> Callable[[Summary], None]:
    """Returns what fills in its size and verdict."""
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
            actions.menu(space, listing)
        actions.panel(space, listing)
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
    """A large study is left until someone opens its scorecard."""
    try:
        dataset = space.find(listing.id)
    except WorkspaceError as error:
        return replace(listing.summary, verdict=str(error))
    if dataset.is_large:
        return listing.summary
    summary = summaries.note(dataset, with_verdict=True)
    if dataset is not space.current:
        dataset.release()
    return summary
