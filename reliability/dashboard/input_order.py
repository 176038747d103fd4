"""Letting each of a visitor's inputs take effect before the next one is looked at.

Streamlit abandons a run when the next input arrives, and with it any input that the run had not yet acted on.
So the next message is held back until the page's callbacks are done, which its navigation shows.

A click waits longer, until its button has been drawn again. The button would otherwise act on the page as it
was before the last entry, such as a name that was typed beside it.
"""

import asyncio
import re
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LONGEST_HOLD_SECONDS = 30
_WIDGET_ID = re.compile(rb"\$\$ID-[0-9a-f]{32}")


class InputOrder:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            line = _Line(receive, send)
            receive, send = line.receive, line.send
        await self._app(scope, receive, send)


class _Line:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._is_closed, self._news = False, asyncio.Event()
        # How far the run for the last input has got.
        self._has_started = self._has_acted = self._has_finished = True
        self._drawn: set[bytes] = set()

    async def receive(self) -> Message:
        message = await self._receive()
        sent = BackMsg.FromString(message.get("bytes") or b"")
        # A tab that closes or refreshes stops its run, too.
        self._is_closed |= message["type"] == "websocket.disconnect"
        if sent.HasField("rerun_script") or self._is_closed:
            clicked = " ".join(
                each.id for each in sent.rerun_script.widget_states.widgets if each.trigger_value
            )
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._ready_for(_WIDGET_ID.findall(clicked.encode())), LONGEST_HOLD_SECONDS
                )
            self._has_started = self._has_acted = self._has_finished = False
        return message

    async def _ready_for(self, buttons: list[bytes]) -> None:
        while not (self._has_finished or (self._has_acted and self._drawn.issuperset(buttons))):
            self._news.clear()
            await self._news.wait()

    def _follow(self, data: bytes) -> None:
        told = ForwardMsg.FromString(data)
        kind = told.WhichOneof("type")
        if kind == "new_session":
            self._has_started, self._drawn = True, set()
        elif self._has_started:
            self._has_acted |= kind in ("navigation", "script_finished")
            self._has_finished = (
                kind == "script_finished" and told.script_finished != told.FINISHED_EARLY_FOR_RERUN
            )
            self._drawn.update(_WIDGET_ID.findall(data))
            self._news.set()

    async def send(self, message: Message) -> None:
        if not self._has_finished and message.get("bytes"):
            self._follow(message["bytes"])
        # The run is followed to its callbacks even when nobody is left to show it to.
        with suppress(OSError):
            if not self._is_closed:
                await self._send(message)
