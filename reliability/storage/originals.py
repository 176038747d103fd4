"""The original files that a saved study may carry, with the choices that read them."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace

from reliability.reading.formats.archives import open_zip, unpacking
from reliability.storage.recipe import DAMAGE, KeptEdit, Recipe, from_entries, to_entries
from reliability.study.fields import changed_options
from reliability.study.settings import Settings
from reliability.study.study import Study

RECIPE, STATED, FOLDER = "originals/recipe.json", "originals/reading.json", "originals/"


@dataclass(frozen=True)
class Originals:
    """`contents` has each file's bytes under its SHA-256. `stated` is that of a `KeptReading`."""

    recipe: Recipe
    contents: Mapping[str, bytes]
    stated: str = ""


def add_originals(archive: zipfile.ZipFile, originals: Originals) -> None:
    entries = json.dumps(to_entries(replace(originals.recipe, report={}, demo="")), indent=2)
    archive.writestr(zipfile.ZipInfo(RECIPE), entries, zipfile.ZIP_DEFLATED)
    if originals.stated:
        archive.writestr(zipfile.ZipInfo(STATED), originals.stated, zipfile.ZIP_DEFLATED)
    for sha256, data in originals.contents.items():
        archive.writestr(zipfile.ZipInfo(FOLDER + sha256), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def carries_originals(name: str, data: bytes) -> bool:
    return RECIPE in open_zip(name, data).namelist()


def originals_in(name: str, data: bytes) -> Originals | None:
    """None unless they are all there and whole."""
    try:
        with unpacking(name), open_zip(name, data) as archive:
            recipe = from_entries(json.loads(archive.read(RECIPE)))
            contents = {file.sha256: archive.read(FOLDER + file.sha256) for file in recipe.files}
            stated = archive.read(STATED).decode() if STATED in archive.namelist() else ""
    except DAMAGE:
        return None
    is_whole = all(hashlib.sha256(each).hexdigest() == sha256 for sha256, each in contents.items())
    return Originals(replace(recipe, report={}, demo=""), contents, stated) if contents and is_whole else None


def saved_files_of(study: Study) -> list[bytes]:
    """The saved studies that a study was read from."""
    return list(dict.fromkeys(each.saved_in for each in study.sources if each.saved_in))


def carried_originals(study: Study, settings: Settings) -> Originals | None:
    """The originals that came with a study, with its present choices, edits, decisions and description."""
    found = [each for data in saved_files_of(study) if (each := originals_in("The saved study", data))]
    if not found:
        return None
    files = {file.id: file for each in found for file in each.recipe.files}.values()
    options = replace(found[0].recipe.options, **changed_options(study.original.options))
    # A recipe knows each run by its name in the files.
    in_files = {new: old for old, new in options.rename_run}
    runs = {in_files.get(name, name): fields for name, fields in study.provenance.runs.items()}
    recipe = Recipe(
        files=tuple(replace(file, place=place) for place, file in enumerate(files, start=1)),
        options=options,
        edits=tuple(KeptEdit(str(place), place, edit) for place, edit in enumerate(study.edits, start=1)),
        settings=settings,
        provenance=replace(study.provenance, runs=runs),
        decisions=study.decisions,
    )
    contents = {sha256: data for each in found for sha256, data in each.contents.items()}
    return Originals(recipe, contents, found[0].stated)
