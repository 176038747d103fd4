"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from reliability.interruption import drafts
from reliability.notices.errors import InputError
from reliability.notices.wording import one_line

# The outputs whose form follows the ending of their name. A kind of label may add to the first.
FORMS = {
    "final_labels": ("csv", "xlsx", "parquet"),
    "queue": ("csv", "xlsx", "json", "zip"),
}
Content = str | bytes


def as_bytes(content: Content) -> bytes:
    return content.encode() if isinstance(content, str) else content


def write_file(path: str | PathLike[str], content: Content) -> None:
    """Write beside the target and then rename, so that a failure leaves an earlier file whole."""
    with _draft_for(path) as draft:
        if draft is None:
            Path(path).write_bytes(as_bytes(content))
            return
        with draft.open("wb") as stream:
            stream.write(as_bytes(content))
            stream.flush()
            os.fsync(stream.fileno())
        target = Path(path).resolve()
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def check_place(path: str | PathLike[str]) -> None:
    """Raises as `write_file` would, unless the disk fills up meanwhile."""
    with _draft_for(path):
        pass


@contextmanager
def _draft_for(path: str | PathLike[str]) -> Iterator[Path | None]:
    """An empty file beside the target. None for a pipe or a device, which cannot be replaced."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    drafts.add(draft)
    try:
        with suppress(FileNotFoundError):
            # Fails for a name that is too long, and for a link that leads in a circle.
            target.stat()
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "it is a folder")
        if Path(path).exists() and not Path(path).is_file():
            yield None
            return
        if not target.parent.is_dir():
            raise OSError(errno.ENOENT, "there is no such folder")
        draft.touch(exist_ok=False)
        yield draft
    except OSError as error:
        raise InputError(
            f"{one_line(str(path))} cannot be written: {error.strerror}. Choose another path."
        ) from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()
        drafts.discard(draft)


def form_of(path: object) -> str:
    """A file's ending; CSV where it has none."""
    return Path(str(path or "")).suffix.lower().lstrip(".") or "csv"
