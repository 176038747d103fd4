"""Letting a visitor in: signing in where the server asks for it, and their workspace."""

import streamlit as st

from reliability.dashboard import browser, departures, visitors
from reliability.dashboard.text import say
from reliability.dashboard.workspace import SESSION_KEY, Workspace


def admit() -> bool:
    """Asked at every run, as a session outlives its connection and its sign-in."""
    try:
        visitor = visitors.identify()
    except visitors.NotAdmittedError as error:
        st.session_state.pop("visitor", None)
        _sign_in_page(str(error))
        return False
    if st.session_state.get("visitor") != visitor:
        space = Workspace(visitor.shelf())
        st.session_state.update({SESSION_KEY: space, "address": None, "downloads": None, "visitor": visitor})
        departures.watch_this_visitor(space.close_all)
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
    browser.call(st.container(key="unseen-sign-in"), "rememberAddress")
    if trouble:
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", type="primary", on_click=st.login)
