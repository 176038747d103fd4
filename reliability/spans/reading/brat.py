"""brat's standoff files in a zip: a folder for each rater, with a .txt and a .ann for each document."""

import re
from collections import Counter
from os.path import commonprefix
from pathlib import PurePosixPath
from zipfile import ZipFile

from reliability.notices.errors import InputError
from reliability.notices.wording import one_line, quoted
from reliability.reading.formats.archives import is_hidden, unpacking
from reliability.reading.formats.encoding import EncodingError
from reliability.reading.formats.grid import Grid, numbered, trimmed
from reliability.spans.notices import NOT_SPANS
from reliability.spans.study.text import Span, spans_text
from reliability.study.column import Column
from reliability.study.spelling import natural

COLUMN = "brat spans"
LOOSE_FILE = (
    "is one of brat’s files. Give a zip or a folder with a folder of .txt and .ann files for each rater."
)
_SPAN = re.compile(r"T\S*\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_OTHER = re.compile(r"[REAMN#*]\S*\t")


def annotation_files(archive: ZipFile) -> list[str]:
    return sorted(
        (name for name in archive.namelist() if name.endswith(".ann") and not is_hidden(name)), key=natural
    )


def read(name: str, archive: ZipFile, encoding: str | None) -> Grid:
    """A row for each .ann file. A rater whose folder lacks one has not rated that document."""
    members, everything = annotation_files(archive), set(archive.namelist())
    raters, documents = _raters_and_documents(members)

    def text_of(member: str) -> str:
        with unpacking(name):
            data = archive.read(member)
        try:
            # A byte order mark stays, as brat's offsets count it.
            return data.decode(encoding or "utf-8")
        except UnicodeError as error:
            raise EncodingError(
                f"{name}: {one_line(member)} is not {encoding or 'UTF-8'} text. Name its encoding with "
                "--encoding."
            ) from error

    beside = [member.removesuffix(".ann") + ".txt" for member in members]
    # Some teams keep one folder of texts for all raters.
    apart = {PurePosixPath(each).name: each for each in everything - set(beside) if each.endswith(".txt")}
    found = [each if each in everything else apart.get(PurePosixPath(each).name) for each in beside]
    cells, others = zip(
        *(_spans(f"{name}: {one_line(each)}", text_of(each)) for each in members), strict=True
    )
    columns = {
        "document": documents,
        **({"rater": raters} if any(raters) else {}),
        "text": [text_of(each) if each else "" for each in found],
        COLUMN: cells,
    }
    return Grid(
        name,
        [trimmed(Column.of(each), name) for each in columns.values()],
        numbered(len(members)),
        "file",
        list(columns),
        notices=(NOT_SPANS(files=[name], lines=sum(others)),) if any(others) else (),
        members=[one_line(each) for each in members],
    )


def _raters_and_documents(members: list[str]) -> tuple[list[str], list[str]]:
    """The raters are the level of folders across which documents recur. Without one, it is one rater's."""
    paths = [PurePosixPath(member).with_suffix("").parts for member in members]
    shared = len(commonprefix([path[:-1] for path in paths]))  # noqa: RUF071
    paths = [path[shared:] for path in paths]

    def without(level: int) -> list[str]:
        return ["/".join(path[:level] + path[level + 1 :]) for path in paths]

    levels = range(min(map(len, paths)) - 1)
    level = next((each for each in levels if max(Counter(without(each)).values()) > 1), None)
    if level is None:
        return [""] * len(paths), ["/".join(path) for path in paths]
    return [path[level] for path in paths], without(level)


def _spans(where: str, content: str) -> tuple[str, int]:
    """The cell, and how many lines hold something else."""
    spans, quotes, others = [], [], 0
    for number, line in enumerate(re.split("\r?\n", content.removeprefix("\ufeff")), start=1):
        if found := _SPAN.fullmatch(line):
            pieces = ((int(start), int(end)) for start, end in map(str.split, found[2].split(";")))
            spans.append(Span(tuple(pieces), found[1]))
            quotes.append(found[3])
        elif _OTHER.match(line):
            others += 1
        elif line.strip():
            raise InputError(
                f"{where}, line {number}: {quoted(line)} is not an annotation of brat’s. Correct it."
            )
    return spans_text(spans, quotes), others
