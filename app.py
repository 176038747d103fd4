"""The dashboard. Start it with `reliability dashboard` or `make run`."""

import streamlit as st
from starlette.middleware import Middleware

from reliability.dashboard import downloads, navigation, shell, visitors
from reliability.dashboard.launch import lifespan
from reliability.dashboard.streamlit_internals import InputOrder, ScriptInPages


def main() -> None:
    shell.show(navigation.open_page())


# With a plain script, the pages/ folder would answer a deep link before this navigation exists.
app = st.App(
    main,
    lifespan=lifespan,
    routes=[*downloads.ROUTES, *navigation.ROUTES],
    middleware=[Middleware(ScriptInPages, key=visitors.key_for_browser), Middleware(InputOrder)],
)
