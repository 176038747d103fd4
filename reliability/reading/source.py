"""A file, or a data frame, as the user gave it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from reliability.reading.formats.grid import Grid
from reliability.study.study import Study


@dataclass(frozen=True, eq=False)
class Source:
    """The parsed content, which only the choice of an encoding changes; or a saved study.

    `data` is the file itself, where it is kept so that it can be read in another `encoding`.
    """

    name: str
    sha256: str | None
    grids: tuple[Grid, ...] = ()
    study: Study | None = None
    data: bytes | None = None
    encoding: str | None = None
    # The user gave it as a run, under that run's name.
    is_run: bool = False

    def renamed(self, name: str) -> Source:
        """The members of an archive keep their own names."""
        grids = (replace(grid, file=name) if grid.file == self.name else grid for grid in self.grids)
        return replace(self, name=name, grids=tuple(grids))
