"""Opening a saved study. docs/formats.md describes the file; `saving` writes it."""

import json
from itertools import accumulate
from typing import get_args

from reliability.notices.errors import InputError
from reliability.reading.formats import parquet
from reliability.reading.formats.archives import ZIP, open_zip, unpacking
from reliability.storage.migrations import FORMAT, Manifest, up_to_date
from reliability.storage.saved_notices import notice_from_dict
from reliability.storage.soundness import is_sound
from reliability.study.account import Loss
from reliability.study.decisions import Decision
from reliability.study.edits import Action, Edit
from reliability.study.options import ReadOptions
from reliability.study.provenance import Provenance
from reliability.study.question import Question
from reliability.study.records import Records
from reliability.study.settings import Settings
from reliability.study.source_note import SourceNote
from reliability.study.study import Study

SUFFIX = ".reliability"
MANIFEST, RATINGS = "annotation-reliability.json", "ratings.parquet"


def is_saved_study(name: str, data: bytes) -> bool:
    return name.endswith(SUFFIX) or (data.startswith(ZIP) and MANIFEST in open_zip(name, data).namelist())


def open_study(name: str, data: bytes) -> Study:
    damaged = InputError(
        f"{name} is not a whole saved study: it is damaged or was changed by hand. Open another copy."
    )
    try:
        with unpacking(name), open_zip(name, data) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            newer = manifest["format"] > FORMAT
            ratings = b"" if newer else archive.read(RATINGS)
        study = None if newer else _study_of(manifest, _records_of(name, ratings), data)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise damaged from error
    if study is None:
        raise InputError(
            f"{name} was saved in format {manifest['format']} by a newer release; "
            f"this one reads up to format {FORMAT}. Upgrade annotation-reliability to open it."
        )
    return study


def _records_of(name: str, ratings: bytes) -> Records:
    grid = parquet.read(name, ratings)
    return Records(dict(zip(grid.names or (), (each.as_written for each in grid.columns), strict=True)))


def _study_of(manifest: Manifest, records: Records, data: bytes) -> Study:
    manifest = up_to_date(manifest, len(records))
    described = manifest["questions"]
    ends = list(accumulate(each["rows"] for each in described))
    questions = [
        _question_of(each, records.take(slice(end - each["rows"], end)))
        for each, end in zip(described, ends, strict=True)
    ]
    study = Study(
        {each.name: each for each in questions},
        manifest["main"],
        ReadOptions(**manifest["options"]),
        tuple(map(notice_from_dict, manifest["notices"])),
        tuple(SourceNote(**each, saved_in=data) for each in manifest["sources"]),
        Provenance.of(dict(manifest["provenance"])),
        # A mapping, so that a file can never make the reader open a path.
        Settings(**{**manifest["settings"], "thresholds": dict(manifest["settings"]["thresholds"])}),
    )
    edits = [Edit(**each | {"names": tuple(each["names"])}) for each in manifest["edits"]]
    is_whole = ends[-1] == len(records) and len(study.by_name) == len(questions) and is_sound(study)
    if not is_whole or any(edit.kind not in get_args(Action) for edit in edits):
        raise ValueError("The ratings do not fit their description.")
    made = manifest.get("decisions", ())
    return study.replay(edits).with_decisions(
        Decision(**{key: str(text) for key, text in each.items()}) for each in made
    )


def _question_of(described: Manifest, records: Records) -> Question:
    unused = [key for key in records.columns if key == "question" or key in described.get("without", ())]
    return Question(
        str(described["name"]),
        records.without(*unused).put(run=records["run"].led_by(described["runs"])),
        described["level"],
        tuple(described["order"]),
        tuple(described["judges"]),
        tuple(map(notice_from_dict, described["notices"])),
        item_columns=tuple(map(str, described.get("item_columns") or ["item"])),
        aggregate=described.get("aggregate"),
        losses=tuple(Loss(str(why), int(n)) for why, n in described.get("left_out", {}).items()),
    )
