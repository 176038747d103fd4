"""Who is at the page, and so whose studies it may show.

A server for this machine alone has an owner, whose browser holds a key. On any server, a visitor who has
neither that key nor a sign-in gets an empty store in memory.
"""

import hashlib
import json
import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from reliability.dashboard import streamlit_internals
from reliability.dashboard.bundle import QUOTA, START_FILES, WORKSPACE
from reliability.storage.workspace.database import Database, WorkspaceError
from reliability.storage.workspace.store import LOCAL, StudyStore

THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
# The key of `st.user` under which Streamlit puts the trusted header.
FROM_HEADER = "reliability_visitor"
QUOTA_MEGABYTES = 5_000
Option = Callable[[str], Any]


@dataclass(frozen=True)
class OwnerKey:
    """The key that tells the owner's browser from those of the machine's other accounts.

    The browser gets it once, in the address, and keeps it in its local storage: a cookie would also go to
    every other server on this machine. It keeps one under each `name`, as workspaces may share a port.
    """

    name: str
    secret: str = field(repr=False)

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.secret.encode())


class NotAdmittedError(Exception):
    """The server asks who a visitor is, and has not been told."""


@dataclass(frozen=True)
class Visitor:
    """Who is at the page. A guest is anyone but the owner. Without a `folder`, studies stay in memory."""

    person: str = LOCAL
    folder: Path | None = None
    is_guest: bool = False

    def store(self) -> StudyStore:
        is_owner = self.person == LOCAL and self.folder
        megabytes = int(os.environ.get(QUOTA) or (0 if is_owner else QUOTA_MEGABYTES))
        return StudyStore(self.folder, self.person, megabytes * 1_000_000 or None)


def workspace_folder() -> Path | None:
    return Path(os.environ[WORKSPACE]) if os.environ.get(WORKSPACE) else None


def start_files() -> dict[str, str]:
    """The names of the files that were given on the command line, by their paths."""
    return json.loads(os.environ.get(START_FILES, "{}"))


@cache
def key() -> OwnerKey | None:
    """The owner's key, or None on a server that is set up for others or holds nothing of anyone's."""
    if uses_header() or uses_oidc() or not is_for_this_machine(st.get_option):
        return None
    return owner_key(workspace_folder()) if workspace_folder() or start_files() else None


def uses_header() -> bool:
    return FROM_HEADER in (st.get_option("server.trustedUserHeaders") or {}).values()


def uses_oidc() -> bool:
    with suppress(FileNotFoundError):
        return not uses_header() and "auth" in st.secrets
    return False


def identify() -> Visitor:
    if uses_header() or uses_oidc():
        user = st.user.to_dict()
        return Visitor(
            named_by_header(user) if uses_header() else named_by_provider(user), workspace_folder()
        )
    if (own := key()) is None:
        return Visitor()
    return (
        Visitor(folder=workspace_folder())
        if own.matches(streamlit_internals.offered().key)
        else Visitor(is_guest=True)
    )


def named_by_header(user: Mapping[str, Any]) -> str:
    name = str(user.get(FROM_HEADER) or "").strip()
    if not name:
        raise NotAdmittedError(
            "This server expects its proxy to say who you are, and it did not. Use the address that you were "
            "given, or tell whoever runs the server."
        )
    # Headers arrive as Latin-1, whatever they were written in.
    return name.encode("latin-1").decode(errors="backslashreplace")


def named_by_provider(user: Mapping[str, Any]) -> str:
    if not user.get("is_logged_in"):
        raise NotAdmittedError
    email = str(user.get("email") or "").strip()
    if not email or str(user.get("email_verified", True)).lower() != "true":
        raise NotAdmittedError(
            "Studies are kept under your email address, and your sign-in provider gave none that is verified."
        )
    return email.lower()


def as_person(typed: str) -> str:
    """A name as it will be when that person signs in."""
    return typed.strip().lower() if uses_oidc() else typed.strip()


def is_for_this_machine(option: Option) -> bool:
    """Whether no setting prepares the server for visitors from elsewhere."""
    hosts = option("server.allowedHosts")
    return (
        bool(hosts)
        and {option("server.address"), option("browser.serverAddress"), *hosts} <= set(THIS_MACHINE)
        and not option("server.corsAllowedOrigins")
        and not option("server.baseUrlPath")
    )


KEY_FILE, KEY_BYTES = "owner.key", 24


def owner_key(workspace: Path | None) -> OwnerKey:
    """The workspace's key. Where none can be kept, it is one that lasts until the server stops."""
    name, secret = hashlib.sha256(ascii(workspace).encode()).hexdigest()[:12], secrets.token_hex(KEY_BYTES)
    if workspace:
        with suppress(OSError, WorkspaceError):
            secret = _stored(workspace) or _store(workspace, secret)
    return OwnerKey(name, secret)


def _stored(workspace: Path) -> str:
    """The key in the workspace, or a blank if its file is missing or damaged."""
    path = workspace / KEY_FILE
    key = path.read_bytes().strip() if path.exists() else b""
    return key.decode() if len(key) == 2 * KEY_BYTES and key.isalnum() else ""


def _store(workspace: Path, secret: str) -> str:
    # This makes the folder private, and lets two servers that start at once agree.
    with Database(workspace).writing():
        if not _stored(workspace):
            path = workspace / KEY_FILE
            path.unlink(missing_ok=True)
            path.touch(0o600, exist_ok=False)
            path.write_text(secret, encoding="ascii")
        return _stored(workspace)


def key_for_browser(token: str) -> tuple[str | None, bool]:
    """The name under which a browser keeps the key, and whether the `token` in its address is that key."""
    own = key()
    return (own.name, own.matches(token)) if own else (None, False)
