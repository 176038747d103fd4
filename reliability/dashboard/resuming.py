"""Going on in an open tab after the server has restarted, or the connection was cut.

Streamlit reconnects to a session that may know none of the page's widgets, and drops what is entered in them.
So the page is drawn again first, with what it had selected, and browser.js holds input back until then.
"""

import ast
from contextlib import suppress
from datetime import timedelta
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reliability.dashboard import browser
from reliability.dashboard.workspace import Workspace

# The selections come back at twice this size in a request's header, of which servers take 8 kB.
MOST_BYTES = 3_000


def redraw_on_reconnecting(place: DeltaGenerator) -> None:
    with place:
        _timer()
    browser.call(place, "drawing", st.context.headers.get("Sec-WebSocket-Key"))


@st.fragment(run_every=timedelta(days=7))
def _timer() -> None:
    """Streamlit runs a page again on reconnecting only if the page has a timer."""


def keep_selections(place: DeltaGenerator, space: Workspace) -> None:
    """Hands the browser what the pages have selected. A new session first takes back what it holds."""
    focuses = (space.focus, space.current.focus)
    if not st.session_state.get("resumed"):
        st.session_state["resumed"] = True
        with suppress(ValueError, SyntaxError):
            for nth, name, value in ast.literal_eval(bytes.fromhex(browser.offered().selections).decode()):
                focuses[nth].setdefault(name, value)
    entries = [(nth, *entry) for nth, focus in enumerate(focuses) for entry in focus.items()]
    written = b""
    for entry in sorted((f"{each!r},".encode() for each in entries if _is_plain(each)), key=len):
        if len(written) + len(entry) <= MOST_BYTES:
            written += entry
    browser.call(place, "keepSelections", written.hex())


def _is_plain(value: Any) -> bool:
    """Whether it is a selection that can be written down, and not a result that was kept."""
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    return value is None or type(value) in (str, int, float, bool)
