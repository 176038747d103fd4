"""Where a study's ratings came from, and what became of every row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class SourceNote:
    """One file or sheet. `sha256` is that of the file as given, and None for a data frame.

    `saved_in` is the saved study through which its ratings came, where the file itself was not read.
    """

    name: str
    sha256: str | None
    rows: int
    left_out: Mapping[str, int] = field(default_factory=dict)
    read_as: str = ""
    saved_in: bytes | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "saved_in"}

    @property
    def used(self) -> int:
        return self.rows - sum(self.left_out.values())
