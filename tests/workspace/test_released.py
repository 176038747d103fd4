"""The workspace that release 2 wrote."""

import json
import sqlite3
import zipfile
from contextlib import closing
from functools import partial

import pytest

from reliability.scorecard import Scorecard
from reliability.storage.readings import ratings_of
from reliability.storage.workspace.store import to_undo
from tests.workspace.tabs import on_disk, tab


def held_by(dataset):
    results = [Scorecard(each).to_dict() for each in dataset.analysis.each]
    return {
        "id": dataset.id,
        "files": [file.name for file in dataset.files],
        "edits": len(dataset.study.edits),
        "provenance": dataset.study.provenance.to_dict(),
        "questions": [
            {
                "name": each.question.name,
                "level": each.question.level,
                "runs": [
                    {key: run[key] for key in ("name", "items", "raters", "ratings")}
                    | {"alpha": pytest.approx(run["alpha"]["value"])}
                    for run in result["runs"]
                ],
            }
            for each, result in zip(dataset.analysis.each, results, strict=True)
        ],
        "decided": sum(result["runs"][-1]["decided"] for result in results),
    }


@pytest.fixture
def holds(public_data, tmp_path):
    released = public_data.parent / "released" / "workspace-1"
    zipfile.ZipFile(released / "workspace.zip").extractall(tmp_path / "studies")
    return json.loads((released / "holds.json").read_text(encoding="utf-8"))


def test_the_released_workspace_opens_with_all_that_it_held(holds, tmp_path, visit):
    listed = {each.title: each.id for each in tab(tmp_path / "studies").store.listings()}
    assert listed == {title: each["id"] for title, each in holds.items()}
    for title, study in listed.items():
        dataset = visit(study).dataset
        assert dataset.outcome.error is None
        assert held_by(dataset) == holds[title]


def test_it_opens_alike_for_someone_who_may_only_view(holds, tmp_path):
    folder = tmp_path / "studies"
    with closing(sqlite3.connect(folder / "workspace.sqlite")) as db, db:
        db.execute("INSERT INTO shares SELECT id, 'ben', 'view' FROM studies")
    for held in holds.values():
        space = tab(folder, held["id"], "ben")
        assert (space.current.journal.can_edit, held_by(space.current)) == (False, held)
        copy = tab(folder, space.copy(held["id"]).id, "ben").current
        assert ratings_of(copy.study) == ratings_of(space.current.study)


def test_it_stays_the_same_through_changes_undos_and_restarts(holds, tmp_path):
    for held in holds.values():
        restart = partial(tab, tmp_path / "studies", held["id"])
        # Before anything has been read.
        restart().current.adjust(seed=5)
        dataset = restart().current
        first, history = ratings_of(dataset.study), len(dataset.journal.history)
        dataset.edit(lambda study: study.exclude_raters(study.all_raters[:1]))
        assert ratings_of(restart().current.study) == first
        dataset.choose(exact_labels=True)
        assert dataset.journal.history[-1].summary == "Turned on “Exact spelling”."
        assert ratings_of(restart().current.study) == first
        assert len(dataset.journal.history) == history + 2
        for _ in range(3):
            dataset.journal.undo(to_undo(dataset.journal.history, ""))
        assert held_by(restart().current) == held


def test_it_opens_from_a_read_only_folder(holds, tmp_path, visit, monkeypatch):
    before, connect = on_disk(tmp_path / "studies"), sqlite3.connect
    # As SQLite opens a file that it may not write. Permissions would not stop root.
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda path, *given, **more: connect(
            path if path == ":memory:" else f"{path.as_uri()}?mode=ro", *given, uri=True, **more
        ),
    )
    for held in holds.values():
        pages = visit(held["id"])
        assert held_by(pages.dataset) == held
    pages.dataset.adjust(seed=5)
    pages.run()
    assert "its folder is read-only" in pages.text
    assert on_disk(tmp_path / "studies") == before
