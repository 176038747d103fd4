"""The little that runs in the browser itself: see browser.js."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.delta_generator import DeltaGenerator

from reliability.dashboard.owner_key import OwnerKey

_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")


class Offered(NamedTuple):
    key: str
    selections: str


def offered() -> Offered:
    """What browser.js sent along when it connected."""
    protocols = st.context.headers.get("Sec-WebSocket-Protocol", "").split(",")
    sent = dict(each.strip().partition(".")[::2] for each in protocols)
    return Offered(sent.get("key", ""), sent.get("selections", ""))


def call(place: DeltaGenerator, function: str, *arguments: object) -> None:
    """Runs once, when it appears. A container whose key starts with "unseen" keeps it out of the layout."""
    place.html(f"<script>{_call(function, *arguments)}</script>", unsafe_allow_javascript=True)


def _call(function: str, *arguments: object) -> str:
    given = json.dumps(arguments).replace("<", "\\u003c")
    return f"reliability.{function}(...{given});"


class ScriptInPages:
    """Puts browser.js at the head of every page, so that it runs before Streamlit connects."""

    def __init__(self, app: ASGIApp, key: Callable[[], OwnerKey | None]) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            await self._app(scope, receive, send)
            return
        asked = MutableHeaders(scope=scope)
        for name in ("accept-encoding", "if-none-match", "if-modified-since"):
            del asked[name]
        key, token = self._key(), QueryParams(scope["query_string"]).get("token", "")
        # A wrong key in a link must not take the place of the right one.
        start = _call("start", key and key.name, bool(key and key.matches(token)))
        is_page = False

        async def send_with_script(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_page := headers.get("content-type", "").startswith("text/html"):
                    del headers["content-length"]
                    headers["cache-control"] = "no-store"
            elif is_page and "body" in message:
                head = f"<head><script>{_SCRIPT}{start}</script>".encode()
                message["body"] = message["body"].replace(b"<head>", head, 1)
            await send(message)

        await self._app(scope, receive, send_with_script)
