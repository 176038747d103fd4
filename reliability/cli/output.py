"""Where the command line's words and files go."""

import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from reliability.export.files import Content, check_form, check_place, form_of, in_pieces, write_file
from reliability.notices.errors import Fix, InputError
from reliability.notices.wording import listed, one_line
from reliability.presentation.command_line import flags_for
from reliability.study.fields import flag
from reliability.study.limits import USE_COUNTS
from reliability.version import PRODUCT
from reliability.workers import side_by_side

# The last is what a shell reports of a program whose pipe was closed.
GATE_FAILED, UNUSABLE, FAULT, NOBODY_READS = 1, 2, 70, 141
STANDARD_OUTPUT = "-"
# An output, with the warnings that making it gave.
Made = tuple[Content, list[str]]
_OWN_HEADINGS = {"queue": b"more_ratings", "final_labels": b"label,source,confidence"}


def say(message: str) -> None:
    """To standard error, which leaves standard output to the result."""
    click.echo(one_line(message), err=True)


def offer(fixes: Iterable[Fix]) -> None:
    for fix in fixes:
        say(f"  {fix.title}: {flags_for(fix)}")


def refuse(error: InputError | MemoryError, about: str = "") -> None:
    if isinstance(error, MemoryError):
        say(f"Error: {about}the study does not fit in this machine’s memory. {USE_COUNTS}")
        return
    say(f"Error: {about}{error.with_flags}")
    offer(error.fixes)


def check_outputs(paths: Mapping[str, str], inputs: Iterable[str]) -> None:
    """Before any work is done. Only a saved study may replace the file that it was read from."""
    if list(paths.values()).count(STANDARD_OUTPUT) > 1:
        raise InputError("Only one output can go to standard output. Give the others a path.")
    taken = {Path(os.path.realpath(each)) for each in inputs}
    suffixes = {".csv", ".tsv", *(each.suffix.lower() for each in taken)}
    for kind, path in paths.items():
        if path == STANDARD_OUTPUT:
            continue
        check_form(kind, form_of(path))
        try:
            check_place(path)
        except InputError as error:
            raise InputError(f"{flag(kind)} {error}") from error
        target = Path(path).resolve()
        if Path(path).is_char_device():
            continue
        if target in taken and not (kind == "save" and target.suffix == ".reliability"):
            raise InputError(
                f"{flag(kind)} {path} would overwrite an input or another output. Choose another path."
            )
        if _may_hold_ratings(target, kind, suffixes):
            raise InputError(
                f"{flag(kind)} {path} would overwrite what may be a file of ratings. "
                f"Give {flag(kind)} a name of its own, or delete that file first."
            )
        taken.add(target)


def _may_hold_ratings(target: Path, kind: str, suffixes: set[str]) -> bool:
    """In `--pdf week*.csv` the shell makes the first input the output. An earlier output may be replaced."""
    suffix = target.suffix.lower()
    if not suffix or suffix not in suffixes or not target.is_file() or not target.stat().st_size:
        return False
    if suffix == ".xlsx" and zipfile.is_zipfile(target):
        with zipfile.ZipFile(target) as book:
            properties = "docProps/core.xml"
            return properties not in book.namelist() or PRODUCT.encode() not in book.read(properties)
    with target.open("rb") as stream:
        start = stream.read(100_000)
    if kind in _OWN_HEADINGS:
        return _OWN_HEADINGS[kind] not in start
    is_ours = re.match(rb'\{\s*"format":', start) if kind == "json" else PRODUCT.encode() in start
    return not (is_ours or (kind == "save" and suffix == ".reliability"))


def deliver(
    makers: Mapping[str, Callable[[], Content]], paths: Mapping[str, str], *, in_workers: bool = False
) -> list[str]:
    """Write each output, whatever becomes of the others. Returns the flags of those that failed."""
    failed, ready = [], _made_side_by_side(makers) if in_workers and len(paths) > 1 else {}
    for kind, path in paths.items():
        try:
            _deliver(ready.pop(kind, None) or _made(makers[kind]), path)
        except (InputError, MemoryError) as error:
            refuse(error, f"{flag(kind)}: ")
            failed.append(flag(kind))
    return failed


def _made_side_by_side(makers: Mapping[str, Callable[[], Content]]) -> dict[str, Made | None]:
    """None for an output that fails. The workbook takes longest, so it starts first."""

    def attempt(kind: str) -> Made | None:
        with suppress(Exception):
            return _made(makers[kind])
        return None

    kinds = sorted(makers, key="xlsx".__ne__)
    return dict(zip(kinds, side_by_side([partial(attempt, kind) for kind in kinds]), strict=True))


def _made(make: Callable[[], Content]) -> Made:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        return make(), [str(each.message) for each in caught]


def _deliver(made: Made, path: str) -> None:
    content, cautions = made
    for caution in cautions:
        say(f"Warning: {caution}")
    if path == STANDARD_OUTPUT:
        for piece in in_pieces(content):
            click.echo(piece, nl=False)
    else:
        write_file(path, content)
        say(f"Wrote {path}")


def finish(unwritten: list[str], *, passed: bool) -> None:
    if unwritten:
        say(f"Not written: {listed(unwritten, len(unwritten))}.")
    if unwritten or not passed:
        raise click.exceptions.Exit(UNUSABLE if unwritten else GATE_FAILED)
