"""Which files an output may replace: our own of the same kind, unless a person would lose something.

A CSV has no room for a mark that would show whether someone has typed into it. So the digest of each output
is noted in the user's state folder, and a file is ours and untouched exactly when its digest is there.
A saved study is judged by what it holds instead, as it may be the only copy of its ratings.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from platformdirs import user_state_path

from reliability.analysis.results import Analysis
from reliability.export.files import Content, as_bytes, write_file
from reliability.notices.errors import InputError
from reliability.notices.wording import listed, one_line
from reliability.stats.lazy import lazy
from reliability.version import PRODUCT


@dataclass(frozen=True, eq=False)
class Output:
    """The `content` of one `kind`, such as "pdf" or "queue", that was made from some `analyses`."""

    kind: str
    content: Content
    analyses: Sequence[Analysis]

    def check(self, path: str | PathLike[str]) -> None:
        """Raises unless writing there would lose nothing."""
        try:
            objection = self._objection(Path(path))
        except OSError as error:
            objection = f"cannot be read ({error.strerror})"
        if objection:
            raise InputError(
                f"{one_line(str(path))} {objection}, so it was kept. Choose another name, or replace it "
                "with --overwrite."
            )

    def write(self, path: str | PathLike[str]) -> None:
        """Replaces whatever is there."""
        write_file(path, self.content)
        # Without the note, a later run only has to ask for --overwrite.
        with suppress(OSError):
            note = self._note_of(self._digest)
            note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            note.write_text(str(self._decisions) if self._decisions else "")

    def _objection(self, path: Path) -> str | None:
        if not path.is_file() or not path.stat().st_size:
            return None
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        if digest == self._digest:
            return None
        if self.kind == "save":
            return self._objection_to_saving(path)
        if any(digest == source.sha256 for each in self.analyses for source in each.study.sources):
            return "holds ratings that were read"
        note = self._note_of(digest)
        if not note.exists():
            return "is not an earlier output of this kind from this computer, or was changed since"
        if int(note.read_text() or 0) > self._decisions:
            return "holds decisions that these final labels lack"
        return None

    def _objection_to_saving(self, path: Path) -> str | None:
        from reliability.storage.saving import lost_by_replacing
        from reliability.storage.sources import bytes_of

        (analysis,) = self.analyses
        try:
            lost = lost_by_replacing(bytes_of(path), analysis.study, analysis.settings)
        except InputError:
            return "is not a saved study that this release can open"
        return f"holds {listed(lost)} that this study lacks" if lost else None

    @lazy
    def _digest(self) -> str:
        return hashlib.sha256(as_bytes(self.content)).hexdigest()

    @property
    def _decisions(self) -> int:
        """Final labels may be the last copy of their decisions."""
        return sum(len(each.study.decisions) for each in self.analyses) if self.kind == "final_labels" else 0

    def _note_of(self, digest: str) -> Path:
        return user_state_path(PRODUCT, appauthor=False) / "outputs" / f"{digest}.{self.kind}"
