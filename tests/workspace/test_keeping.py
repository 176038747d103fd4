"""One person's studies over time."""

import io
import json
import random
import stat
import zipfile

import pytest

from reliability.dashboard import files, study_list
from reliability.dashboard.exports import saved_study
from reliability.storage.saving import RECIPE, STATED
from reliability.storage.workspace.store import to_redo, to_undo
from reliability.study.options import ReadOptions
from tests.files import ratings, read
from tests.reading.test_round_trips import zipped
from tests.workspace.tabs import on_disk, sheet, tab, upload


def undo(dataset):
    dataset.journal.undo(to_undo(dataset.journal.history, ""))


def redo(dataset):
    dataset.journal.undo(to_redo(dataset.journal.history, ""))


def any_change(space, rng, nth):
    dataset = space.current
    some_file = rng.choice(dataset.files)

    def correct():
        upload(space, **{some_file.name: sheet(1000 + nth)})
        files.settle_namesakes(dataset, dataset.namesakes, "replace")

    rng.choice(
        [
            lambda: upload(space, **{f"f{nth}": sheet(nth)}),
            lambda: files.remove(dataset, some_file.id) if len(dataset.files) > 1 else correct(),
            correct,
            lambda: dataset.choose(missing=(f"m{nth}",)),
            lambda: dataset.change("Forgot.", options=ReadOptions(missing=(f"x{nth}",))),
            lambda: dataset.adjust(seed=nth),
            lambda: dataset.describe(rng.choice(["", "first"]), "pay", str(nth)),
            lambda: dataset.rename(f"name {nth}"),
            lambda: (
                dataset.drop_edits(dataset.recipe.edits)
                if dataset.recipe.edits
                else dataset.edit(lambda study: study.merge_labels(["cat", "dog"]))
            ),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_every_change_is_kept_and_can_be_undone_and_redone_from_a_new_tab(tmp_path, seed):
    space, rng = tab(tmp_path), random.Random(seed)
    dataset = upload(space, first=sheet())
    states = [(dataset.recipe, ratings(dataset.study, "run", "item", "rater", "label"))]
    for nth in range(1, 13):
        any_change(space, rng, nth)
        states.append((dataset.recipe, ratings(dataset.study, "run", "item", "rater", "label")))
    for step, expected in [
        *((undo, each) for each in states[-2::-1]),
        *((redo, each) for each in states[1:]),
    ]:
        step(later := tab(tmp_path, dataset.id).current)
        assert (later.recipe, ratings(later.study, "run", "item", "rater", "label")) == expected
    assert to_redo(later.journal.history, "") is None


def test_an_earlier_change_is_undone_alone_and_once(tmp_path):
    dataset = upload(tab(tmp_path), a=sheet())
    for change in ({"seed": 1}, {"target": 0.5}, {"seed": 2}):
        dataset.adjust(**change)
    _, first_seed, target, _ = dataset.journal.history
    for change in (target, target, first_seed):
        dataset.journal.undo(change)
    assert (dataset.settings.seed, dataset.settings.target) == (2, 0.8)
    assert [each.summary for each in dataset.journal.history[3:]] == [
        "Set “Seed” to 2.",
        "Undid: Set “Target” to 0.5.",
    ]
    assert "changed again later" in dataset.journal.refusal


def test_a_corrected_file_waits_and_then_takes_the_old_ones_place(tmp_path):
    space = tab(tmp_path)
    dataset = upload(space, a=sheet(1), b=sheet(2))
    dataset.choose(rename_run={"a": "May"})
    dataset.describe("May", "pay", "hourly")
    before = dataset.recipe
    upload(space, a=sheet(3))
    assert dataset.recipe == before
    waiting = dataset.namesakes
    for _ in range(2):
        files.settle_namesakes(dataset, waiting, "replace")
    expected = read({"May.csv": sheet(3), "b.csv": sheet(2)})
    assert ratings(dataset.study, "run", "item", "label") == ratings(expected, "run", "item", "label")
    assert [file.id for file in dataset.files] == [file.id for file in before.files]
    assert dataset.study.provenance.runs == {"May": {"pay": "hourly"}}


@pytest.mark.parametrize(("answer", "runs"), [("add", ["a", "a (2)"]), ("discard", ["a"])])
def test_a_namesake_can_be_added_or_discarded(tmp_path, answer, runs):
    space = tab(tmp_path)
    dataset = upload(space, a=sheet(1))
    upload(space, a=sheet(1))
    assert (space.remarks, dataset.namesakes) == (["The study already has a.csv, with the same content."], ())
    upload(space, a=sheet(2))
    files.settle_namesakes(dataset, dataset.namesakes, answer)
    assert tab(tmp_path, dataset.id).current.study.run_names == runs


def test_next_months_file_inherits_even_the_choices_for_one_file(tmp_path):
    odd = ("p", "q", "r", "s")
    dataset = upload(tab(tmp_path), ours=sheet(1), vendor=sheet(2, odd))
    own = {"layout": "long", "item": "q", "rater": "p", "label": "r"}
    dataset.choose(rename={"cat": "pet"}, files="runs", **dataset.options.in_files(["vendor.csv"], own))
    dataset.edit(lambda study: study.drop_labels(["bird"]))
    later = upload(tab(tmp_path, dataset.id), ours2=sheet(1), vendor2=sheet(2, odd))
    frame = later.study.to_frame()
    runs = {name: part.drop(columns="run").to_numpy().tolist() for name, part in frame.groupby("run")}
    assert runs["vendor2"] == runs["vendor"] != runs["ours2"] == runs["ours"]
    assert later.study.labels == ["dog", "pet"]
    assert "with the choices made for “vendor.csv”" in later.journal.history[-1].summary


def test_provenance_follows_a_run_through_renaming_swapping_and_removal(tmp_path):
    dataset = upload(tab(tmp_path), a=sheet(1), b=sheet(2))
    dataset.describe("a", "pay", "of a")
    dataset.choose(rename_run={"a": "b", "b": "a"})
    dataset.describe("a", "pay", "of b")
    assert dataset.study.provenance.runs == {"b": {"pay": "of a"}, "a": {"pay": "of b"}}
    dataset.choose(rename_run={"a": "May"})
    assert dataset.study.provenance.runs == {"May": {"pay": "of a"}, "b": {"pay": "of b"}}
    for file in [dataset.files[0]] * 2:
        files.remove(dataset, file.id)
    assert dataset.study.provenance.runs == {"b": {"pay": "of b"}}


def test_deleting_leaves_nothing_of_a_study_and_all_of_its_copy(tmp_path):
    space = tab(tmp_path)
    dataset = upload(space, **{"common.csv": sheet(1), "hush-name.csv": sheet("hush-cell")})
    dataset.describe("", "pay", "hush-field" * 1000)
    files.remove(dataset, dataset.files[1].id)
    dataset.describe("", "pay", "")
    dataset.rename("Pets")
    copy = space.copy(dataset.id)
    assert b"hush" in b"".join(on_disk(tmp_path).values())
    space.delete(dataset.id)
    assert [path for path, data in on_disk(tmp_path).items() if b"hush" in data] == []
    assert [each.title for each in space.store.listings()] == ["Pets (copy)"]
    assert ratings(tab(tmp_path, copy.id).current.study) == ratings(read(sheet(1)))


@pytest.mark.parametrize("exists", [False, True])
def test_the_workspace_is_its_owners_alone(tmp_path, exists):
    folder = tmp_path / "studies"
    if exists:
        folder.mkdir(0o755)
    assert tab(folder).store.listings() == []
    assert not on_disk(tmp_path)
    upload(tab(folder), a=sheet())
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))} == {0o600, 0o700}


def test_a_demo_is_kept_only_once_it_is_changed_and_stays_off_the_list(tmp_path):
    space = tab(tmp_path)
    space.open_demo("photos")
    space.catch_up()
    assert not on_disk(tmp_path)
    space.current.adjust(seed=4)
    assert (space.store.count(), space.store.count(demos=True)) == (0, 1)
    assert tab(tmp_path, space.current.id).current.analysis.settings.seed == 4
    assert [file.name for file in upload(space, a=sheet()).files] == ["a.csv"]


def test_files_named_on_the_command_line_make_one_study(tmp_path):
    def opened():
        space = tab(tmp_path / "studies")
        space.open_files({str(tmp_path / "a.csv"): "a.csv"})
        return space.current.id

    (tmp_path / "a.csv").write_bytes(sheet(1))
    first, again = opened(), opened()
    (tmp_path / "a.csv").write_bytes(sheet(2))
    assert first == again != opened()


def edited_study(folder):
    dataset = upload(tab(folder), a=sheet("left-out"), b=sheet(2))
    dataset.choose(ignore=("note",), rename_run={"a": "May"})
    dataset.edit(lambda study: study.merge_labels(["cat", "dog"], into="pet"))
    dataset.describe("May", "pay", "hourly")
    dataset.adjust(seed=9)
    return dataset


@pytest.mark.parametrize("with_originals", [False, True])
def test_a_saved_file_carries_the_originals_only_on_request(tmp_path, with_originals):
    sent = edited_study(tmp_path / "ours")
    data = saved_study(sent, with_originals=with_originals)
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert (sheet("left-out") in map(archive.read, archive.namelist())) == with_originals
    space = tab(tmp_path / "theirs")
    got = tab(tmp_path / "theirs", upload(space, **{"a.reliability": data}).id).current
    assert (space.remarks, got.settings.seed, got.study.provenance) == ([], 9, sent.study.provenance)
    assert ratings(got.study) == ratings(sent.study) == ratings(read({"a.reliability": data}))
    assert [file.name for file in got.files] == (["a.csv", "b.csv"] if with_originals else ["a.reliability"])
    got.drop_edits(got.applied_edits)
    assert got.study.labels == ["bird", "cat", "dog"]


@pytest.mark.parametrize("fault", ["another content", "no content", "another reading"])
def test_originals_that_do_not_give_the_saved_ratings_are_not_used(tmp_path, fault):
    sent = edited_study(tmp_path)
    archive = zipfile.ZipFile(io.BytesIO(saved_study(sent, with_originals=True)))
    members, first = (
        {name: archive.read(name) for name in archive.namelist()},
        f"originals/{sent.files[0].sha256}",
    )
    if fault == "another reading":
        members[RECIPE] = json.dumps(json.loads(members[RECIPE]) | {"options/missing": ["bird"]})
        del members[STATED]
    elif fault == "another content":
        members[first] = sheet(77)
    else:
        del members[first]
    space = tab(tmp_path)
    got = upload(space, **{"a.reliability": zipped(members)})
    assert ratings(got.study) == ratings(sent.study)
    assert "the saved ratings are shown" in space.remarks[0]


def test_the_list_keeps_a_verdict_until_it_may_be_wrong(tmp_path):
    space = tab(tmp_path)
    dataset = upload(space, a=sheet())
    noted = study_list.note_summary(dataset, with_verdict=True)
    assert "36 ratings" in noted.size
    assert noted.verdict == study_list.verdict_of(dataset.analysis)
    dataset.rename("Ärger")
    assert [each.summary for each in space.store.listings("äRG")] == [noted]
    dataset.choose(missing=("bird",))
    assert space.store.listing(dataset.id).summary.verdict == ""
