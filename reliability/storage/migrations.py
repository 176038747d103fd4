"""Bringing a saved study's description up to the present format, one format at a time."""

from collections.abc import Callable
from typing import Any

from reliability.study.question import UNNAMED

Manifest = dict[str, Any]
FORMAT = 2
# Format 1 did not say whose a notice was. These codes were about the files, and all others about the ratings.
_OF_FILES = {
    *("read-as", "encoding", "quotes", "sheets", "blank-rows", "title-rows", "no-header", "row-names"),
    *("repeated-header", "footers", "rows-left-out", "columns", "item-key", "second-key", "not-ratings"),
    *("final-labels", "row-order", "spans", "questions", "same-file", "rater-table", "edits-shared"),
}


def up_to_date(manifest: Manifest, ratings: int) -> Manifest:
    while manifest["format"] < FORMAT:
        manifest = _STEPS[manifest["format"]](manifest, ratings)
    return manifest


def _from_format_1(old: Manifest, ratings: int) -> Manifest:
    """Format 2's manifest from format 1's, which had one unnamed question and notices as sentences."""
    chosen = old["options"].get("label", ())
    name = chosen[0] if len(chosen) == 1 else UNNAMED
    notices = [_with_disclosure(each) for each in old["notices"]]
    question = {key: old[key] for key in ("level", "order", "runs", "judges")} | {
        "name": name,
        "item_columns": old["options"].get("item"),
        "rows": ratings,
        "notices": [each for each in notices if each["code"] not in _OF_FILES],
    }
    return {key: old[key] for key in ("version", "options", "settings", "provenance", "sources")} | {
        "format": 2,
        "questions": [question],
        "main": name,
        "edits": [edit | {"question": ""} for edit in old["edits"]],
        "notices": [each for each in notices if each["code"] in _OF_FILES],
    }


def _with_disclosure(notice: Manifest) -> Manifest:
    """A format 1 notice with its `stated` sentence, if it was a choice that changed the numbers."""
    message, code = str(notice["message"]), notice["code"]
    if code in ("positive", "reference", "missing"):
        rest = message.removeprefix("As chosen, ")
        return notice | {"stated": rest[:1].upper() + rest[1:]}
    if code in ("renamed", "runs-left-out", "runs-pooled", "conflicting-repeats"):
        return notice | {
            "stated": message.replace("As chosen, ", "We ", 1).replace("; as chosen, ", "; we ", 1)
        }
    return notice


_STEPS: dict[int, Callable[[Manifest, int], Manifest]] = {1: _from_format_1}
