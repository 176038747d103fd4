"""The key that tells the owner's browser from those of the machine's other accounts.

The browser gets it once, in the address, and keeps it in its local storage. A cookie would also go to every
other server on this machine, whatever its port.
"""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reliability.storage.workspace.database import Database
from reliability.storage.workspace.errors import WorkspaceError

FILE_NAME, KEY_BYTES = "owner.key", 24


@dataclass(frozen=True)
class OwnerKey:
    """The browser keeps one under each `name`, as several workspaces may take turns at a port."""

    name: str
    secret: str = field(repr=False)

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.secret.encode())


def owner_key(workspace: Path | None) -> OwnerKey:
    """The workspace's key. Where none can be kept, it is one that lasts until the server stops."""
    name, secret = hashlib.sha256(ascii(workspace).encode()).hexdigest()[:12], secrets.token_hex(KEY_BYTES)
    if workspace:
        with suppress(OSError, WorkspaceError):
            secret = _stored(workspace) or _store(workspace, secret)
    return OwnerKey(name, secret)


def _stored(workspace: Path) -> str:
    """Blank if the file is missing or damaged."""
    path = workspace / FILE_NAME
    key = path.read_bytes().strip() if path.exists() else b""
    return key.decode() if len(key) == 2 * KEY_BYTES and key.isalnum() else ""


def _store(workspace: Path, secret: str) -> str:
    # This makes the folder private, and lets two servers that start at once agree.
    with Database(workspace).writing():
        if not _stored(workspace):
            path = workspace / FILE_NAME
            path.unlink(missing_ok=True)
            path.touch(0o600, exist_ok=False)
            path.write_text(secret, encoding="ascii")
        return _stored(workspace)
