"""What a person did on the pages stays done, and nothing else is."""

import pytest

import reliability
from reliability.dashboard import files
from reliability.dashboard.deciding import take_sheet
from reliability.dashboard.exports import saved_study
from reliability.study.question import Decision
from tests.files import ratings, read
from tests.workspace.tabs import pets_and_tones, sheet, tab, upload


def decided(dataset):
    table = reliability.score(dataset.study).table("final_labels").query("source == 'decision'")
    return dict(zip(table["item"], table["label"], strict=True))


def edits(dataset):
    return [(each.question, each.kind, each.names, each.into) for each in dataset.study.edits]


def two_questions(visit):
    pages = visit().upload("a.csv", pets_and_tones())
    pages.dataset.choose(label=("pet", "tone"), columns="questions")
    return pages


@pytest.mark.parametrize("since", ["made here", "undone here", "made in another tab"])
def test_apply_adds_its_edit_to_the_study_as_it_is_now(visit, since):
    pages = two_questions(visit)
    other = ("tone", "drop_labels", ("flat",), "")
    if since == "undone here":
        pages.dataset.edit(lambda study: study.drop_labels(["flat"], question="tone"))
    pages.go("agreement", "What if").enter("Labels", ["cat", "dog"])
    if since == "undone here":
        pages.click("Undo the last edit")
    else:
        dataset = pages.dataset if since == "made here" else pages.stored
        dataset.edit(lambda study: study.drop_labels(["flat"], question="tone"))
    pages.type("Name of the merged label", "furry")
    pages.click("Apply this change")
    own = ("pet", "merge_labels", ("cat", "dog"), "furry")
    assert edits(pages.stored) == edits(pages.dataset) == ([own] if since == "undone here" else [other, own])


def test_apply_says_so_when_another_tab_took_its_label_away(visit):
    pages = visit().upload("a.csv", sheet())
    pages.go("agreement", "What if").enter("Labels", ["cat", "dog"])
    pages.stored.edit(lambda study: study.drop_labels(["cat"]))
    pages.click("Apply this change")
    assert "The study has no label “cat”" in pages.text
    assert [each.edit.kind for each in pages.stored.recipe.edits] == ["drop_labels"]


def test_a_sheet_overrules_no_decision_unasked(visit):
    pages = visit().upload("a.csv", sheet())
    dataset = pages.dataset
    dataset.decide([Decision("label", item, "cat", "ann") for item in ("i0", "i1", "i2")])
    filled = "item,label,by\ni0,cat,ann\ni1,cat,ann\ni2,cat,ann\ni3,bird,bo\ni4,bird,bo\n"
    pages.go("decide", "In a spreadsheet")
    dataset.reopen("label", "i1")
    pages.stored.decide([Decision("label", item, "dog") for item in ("i2", "i3")])
    pages.upload("filled.csv", filled.encode())
    assert decided(pages.stored) == {"i0": "cat", "i2": "dog", "i3": "dog", "i4": "bird"}
    assert "Took 1 decision. The study already had 1 other." in pages.sentences
    assert "In the study, “i3” is “dog”. In the sheet, it is “bird” · by bo." in pages.sentences
    pages.click("Take the sheet’s", 2)
    pages.click("Keep the study’s")
    assert decided(pages.stored) == {"i0": "cat", "i2": "dog", "i3": "bird", "i4": "bird"}
    assert not pages.buttons("Take .*")
    pages.upload("filled.csv", filled.encode()).click("Take all 2 from the sheet")
    assert decided(pages.stored) == {"i0": "cat", "i1": "cat", "i2": "cat", "i3": "bird", "i4": "bird"}


def test_a_sheet_adds_a_note_but_erases_none(tmp_path):
    dataset = upload(tab(tmp_path), a=sheet())
    notes = {"i0": ("ours", ""), "i1": ("", "theirs"), "i2": ("ours", "theirs")}
    here, rows = (
        [Decision("label", item, "cat", note=two[n]) for item, two in notes.items()] for n in (0, 1)
    )
    dataset.decide(here)
    take_sheet(dataset, rows, "")
    assert [each.note for each in dataset.recipe.decisions] == ["ours", "theirs", "ours"]
    assert dataset.overruling == (rows[2],)


def test_decide_lists_the_final_labels_through_merges_and_their_undoing(visit):
    pages = visit().upload("a.csv", sheet())
    pages.dataset.decide([Decision("label", "i0", "cat"), Decision("label", "i1", "bird")])
    pages.dataset.edit(lambda study: study.merge_labels(["cat", "dog"], into="pet").drop_labels(["bird"]))
    assert decided(pages.stored) == {"i0": "pet"}
    assert "“i0” is “pet”" in pages.go("decide", "Decided").sentences
    assert "“i1” was “bird” · Not applied" in pages.text
    for _ in range(2):
        pages.click("Undo the last edit")
    assert decided(pages.stored) == {"i0": "cat", "i1": "bird"}
    assert {"“i0” is “cat”", "“i1” is “bird”"} <= set(pages.sentences)


def test_decisions_follow_labels_that_are_renamed_step_by_step(visit):
    pages = visit().upload("a.csv", sheet())
    pages.dataset.decide([Decision("label", "i0", "cat"), Decision("label", "i1", "dog")])
    pages.rename_labels(["cat"], "spare")
    pages.dataset.decide([Decision("label", "i2", "spare")])
    pages.rename_labels(["dog"], "cat")
    assert decided(pages.stored) == {"i0": "spare", "i1": "cat", "i2": "spare"}
    pages.rename_labels(["spare"], "dog")
    assert decided(pages.stored) == {"i0": "dog", "i1": "cat", "i2": "dog"}
    for _ in range(4):
        pages.click("Undo")
    assert decided(pages.stored) == {"i0": "cat", "i1": "dog"}


@pytest.mark.parametrize("fault", ["choice", "file"])
def test_a_study_that_cannot_be_read_is_not_saved_as_an_earlier_one(visit, fault):
    pages = visit().upload("a.csv", sheet())
    if fault == "choice":
        pages.go("data", "Labels").enter("Level", "interval")
        assert pages.buttons("Save study as a file") == []
    else:
        pages.upload("b.csv", b"just a line\n").click("Save study as a file")
        assert "The study was not saved" in pages.app.toast[0].value
    assert pages.dataset.saved is None
    pages.click("Undo")
    assert ratings(read({"a.reliability": saved_study(pages.dataset)})) == ratings(read(sheet()))


@pytest.mark.parametrize(("name", "run"), [("a.csv", "May"), ("corrected.csv", "corrected")])
def test_the_only_file_leaves_its_choices_to_the_next(visit, name, run):
    pages = visit().upload("a.csv", sheet(1))
    dataset = pages.dataset
    dataset.choose(missing=("bird",), rename_run={"a": "May"})
    dataset.edit(lambda study: study.merge_labels(["cat", "dog"], into="pet"))
    dataset.decide([Decision("label", "i0", "pet")])
    dataset.describe("", "pay", "hourly")
    pages.run()
    pages.click("Remove this file")
    assert "keeps 2 reading choices, 1 edit and 1 decision for the next one" in pages.text
    later = visit(dataset.id).upload(name, sheet(2)).stored
    assert (later.study.labels, later.study.run_names, decided(later)) == (["pet"], [run], {"i0": "pet"})
    assert later.provenance.dataset == {"pay": "hourly"}


def test_my_renaming_made_anyway_keeps_the_other_tabs(visit):
    first = visit().upload("a.csv", sheet())
    second = visit(first.dataset.id).go("data", "Labels")
    first.rename_labels(["cat"], "Katze")
    second.rename_labels(["dog"], "Hund")
    second.click("Make my change anyway")
    assert second.stored.study.labels == ["Hund", "Katze", "bird"]


@pytest.mark.parametrize(
    ("option", "start", "theirs", "mine", "both"),
    [
        ("rename", ["a=x"], ["a=x", "b=y", "c=y"], ["b=z"], ["b=z", "c=y"]),
        ("rename", ["a=x"], [], ["a=x", "b=z"], ["b=z"]),
        ("missing", ["a"], ["a", "b"], ["c"], ["b", "c"]),
        ("item", [], ["a"], ["b"], ["b"]),
        ("rename_run", [], ["a=May", "c=July"], ["b=May"], ["c=July", "b=May"]),
        (
            "in_file",
            [],
            ["a:item=x", "b:item=x"],
            ["a:item=y", "a:item=z"],
            ["a:item=y", "a:item=z", "b:item=x"],
        ),
        (
            "in_question",
            [],
            ["q:rename=a=x", "q:rename=b=x", "q:missing=n", "q:level=ordinal"],
            ["q:rename=b=y", "q:missing=m", "q:level=ratio"],
            ["q:rename=a=x", "q:rename=b=y", "q:missing=n", "q:level=ratio", "q:missing=m"],
        ),
    ],
)
def test_a_change_made_anyway_overrules_only_what_it_is_about(tmp_path, option, start, theirs, mine, both):
    first = upload(tab(tmp_path), a=sheet())
    first.choose(**{option: start})
    second = tab(tmp_path, first.id).current
    first.choose(**{option: theirs})
    second.choose(**{option: mine})
    second.journal.catch_up()
    second.journal.insist(*second.journal.clashes)
    assert tab(tmp_path, first.id).current.options == type(first.options)(**{option: both})


def test_runs_are_pooled_under_one_name_only_on_request(visit):
    other_items = sheet(2).replace(b"\ni", b"\nj")
    pages = visit().upload("a.csv", sheet(1)).upload("b.csv", other_items)
    pages.dataset.choose(files="runs")
    pages.go("data", "Runs")
    for answer, runs in (("Keep them apart", ["a", "b"]), ("Pool them", ["b"])):
        pages.enter("New name", "b")
        assert pages.stored.study.run_names == ["a", "b"]
        pages.click(answer)
        assert (pages.stored.study.run_names, pages.buttons("Pool them")) == (runs, [])
    pages.enter("New name", "May")
    pages.enter("Rename a run", "b")
    pages.enter("New name", "a")
    pages.enter("Rename a run", "a")
    pages.enter("New name", "")
    assert (pages.stored.study.run_names, len(pages.buttons("Pool them"))) == (["May", "a"], 1)


def test_a_file_with_the_name_that_a_run_was_given_is_a_run_of_its_own(tmp_path):
    space = tab(tmp_path)
    upload(space, a=sheet(1)).choose(rename_run={"a": "May"})
    dataset = upload(space, May=sheet(2))
    assert dataset.study.run_names == ["May", "May (2)"]
    files.remove(dataset, dataset.files[0].id)
    assert dataset.study.run_names == ["May (2)"]
