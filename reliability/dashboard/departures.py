"""Giving memory back when a visitor leaves. Streamlit alone waits until the next one comes."""

import asyncio
import ctypes
import gc
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

from reliability.dashboard import downloads
from reliability.dashboard.streamlit_internals import Session

SECONDS_BETWEEN_LOOKS = 2
_last_seen: dict[Session, float] = {}


def watch_this_visitor() -> None:
    _last_seen[Session.running()] = time.monotonic()


@asynccontextmanager
async def releasing_memory() -> AsyncIterator[None]:
    task = asyncio.create_task(_keep_looking())
    yield
    task.cancel()


async def _keep_looking() -> None:
    # Just before Streamlit forgets a session, after which it could no longer be closed.
    patience = st.get_option("server.disconnectedSessionTTL") - 2 * SECONDS_BETWEEN_LOOKS
    closed = False
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        downloads.drop_uncollected()
        if closed:
            gc.collect()
        _return_freed_memory()
        now, closed = time.monotonic(), False
        for session, seen in list(_last_seen.items()):
            if session.is_connected():
                _last_seen[session] = now
            elif now - seen >= patience:
                session.close()
                del _last_seen[session]
                closed = True


def _return_freed_memory() -> None:
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        # Only glibc has this, and it keeps freed pages until it is asked.
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
