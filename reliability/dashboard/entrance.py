"""Letting a visitor in and out, and telling them where their data is kept."""

from contextlib import suppress

import streamlit as st

from reliability.dashboard import departures, streamlit_internals, visitors
from reliability.dashboard.text import say
from reliability.dashboard.workspace import SESSION_KEY, Workspace, workspace
from reliability.storage.workspace.database import WorkspaceError
from reliability.storage.workspace.store import LOCAL, StudyStore, megabytes


def admit() -> bool:
    """Whether the visitor may come in. A session outlives its sign-in, so every run asks."""
    try:
        visitor = visitors.identify()
    except visitors.NotAdmittedError as error:
        st.session_state.pop("visitor", None)
        _sign_in_page(str(error))
        return False
    if st.session_state.get("visitor") != visitor:
        space = Workspace(visitor.store())
        st.session_state.update({SESSION_KEY: space, "address": None, "downloads": None, "visitor": visitor})
        departures.watch_this_visitor()
    return True


def is_guest() -> bool:
    return st.session_state["visitor"].is_guest


def guest_note(space: Workspace) -> None:
    if is_guest() and not space.current.files:
        say(
            "This is a private visit, which shows nobody’s studies and keeps none. If you started this "
            "dashboard, open the address that it printed in the terminal. This browser is then remembered, "
            "and your bookmarks work.",
            "info",
        )


def _sign_in_page(trouble: str) -> None:
    say("Sign in", "title")
    say(trouble or "Sign in to see your studies, and those that are shared with you.", "answer")
    if not visitors.uses_oidc():
        return
    streamlit_internals.call_script(st.container(key="unseen-sign-in"), "rememberAddress")
    if trouble:
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", type="primary", on_click=st.login)


def where_data_is_kept() -> None:
    store = workspace().store
    say(_place(store) + _room(store), "note")


def sign_out_button() -> None:
    if visitors.uses_oidc():
        st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")


def _place(store: StudyStore) -> str:
    if store.folder and store.person == LOCAL:
        return f"Your files and changes are kept as you work, on this computer, in {store.folder}."
    if store.folder:
        return (
            f"You are signed in as {store.person}. Your files and changes are kept as you work, on this "
            "server. "
            "Other visitors see only the studies that you share with them."
        )
    if is_guest():
        cause = "This visit"
    elif visitors.workspace_folder():
        cause = "This server cannot tell its visitors apart, so it"
    else:
        cause = "This server"
    return (
        f"{cause} keeps nothing on disk. Your studies are held in its memory for this tab alone, until you "
        "close or refresh it."
    )


def _room(store: StudyStore) -> str:
    with suppress(WorkspaceError):
        if store.quota:
            return f" You use {megabytes(store.bytes_used())} of your {megabytes(store.quota)}."
    return ""
