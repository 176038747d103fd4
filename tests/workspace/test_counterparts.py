"""A new or corrected file that lacks a column that the user chose."""

import pytest

from reliability.dashboard import files
from reliability.dashboard.data.proposal import proposal
from reliability.notices.errors import WhichReadingError
from tests.files import as_csv
from tests.workspace.tabs import sheet, tab, upload

REJECTED = ["no", "yes"]
CHOSEN = ["bird", "cat", "dog"]


def checked(heading, *more, seed=0):
    """The pets stand under `heading`, and the column that is called the label holds something else."""
    rows = [line.split(",")[:3] for line in sheet(seed).decode().split()[1:]]
    rows = [[*row, REJECTED[nth % 5 % 2], *more] for nth, row in enumerate(rows)]
    return as_csv([["item", "rater", heading, "label", *more], *rows]).encode()


def study_of_may(tmp_path, *, alone, **others):
    space = tab(tmp_path)
    dataset = upload(space, may=checked("pet"), **others)
    dataset.choose(**(dataset.options.in_files(["may.csv"], {"label": "pet"}) if alone else {"label": "pet"}))
    return space, dataset


def answer(dataset, file):
    error = dataset.outcome.error
    assert isinstance(error, WhichReadingError)
    assert "there is no column “pet”" in str(error)
    assert not dataset.outcome.planned.failures
    dataset.choose(files="runs", **dataset.options.in_files([file], {"label": "animal"}))
    assert dataset.outcome.error is None
    assert [each.scale.labels for each in dataset.study.by_name.values()] == [CHOSEN]


@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize("how", ["added", "corrected", "in its place"])
def test_a_file_without_the_chosen_column_asks_for_its_counterpart(tmp_path, how, alone):
    space, dataset = study_of_may(tmp_path, alone=alone)
    assert dataset.study.labels == CHOSEN
    if how == "in its place":
        files.remove(dataset, dataset.files[0].id)
    name = "may.csv" if how == "corrected" else "june.csv"
    upload(space, **{name: checked("animal", seed=1)})
    files.settle_namesakes(dataset, dataset.namesakes, "replace")
    answer(dataset := tab(tmp_path, dataset.id).current, name)
    assert dataset.study.n_ratings == (72 if how == "added" else 36)


def test_a_corrected_file_among_others_is_not_left_out(tmp_path):
    space, dataset = study_of_may(tmp_path, alone=True, april=sheet(2))
    upload(space, may=checked("animal"))
    files.settle_namesakes(dataset, dataset.namesakes, "replace")
    answer(dataset, "may.csv")
    assert dataset.study.run_names == ["may", "april"]


def test_the_data_page_asks_about_a_corrected_file(tmp_path, visit):
    space, dataset = study_of_may(tmp_path / "studies", alone=True)
    upload(space, may=checked("animal"))
    files.settle_namesakes(dataset, dataset.namesakes, "replace")
    pages = visit(dataset.id).go("data")
    assert any("there is no column “pet”" in each.label for each in pages.app.radio)
    assert proposal(pages.dataset).study is not None


def test_a_file_with_a_further_column_gets_the_choice(tmp_path):
    space, dataset = study_of_may(tmp_path, alone=True)
    upload(space, june=checked("pet", "remark", seed=1))
    assert dataset.outcome.error is None
    assert (dataset.study.run_names, dataset.study.labels) == (["may", "june"], CHOSEN)


def test_a_table_of_raters_is_not_asked_for_labels(tmp_path):
    space, dataset = study_of_may(tmp_path, alone=True)
    upload(space, pools=b"rater,pool\nr0,crowd\nr1,crowd\nr2,experts\n")
    dataset.choose(group=("pool",))
    assert (dataset.outcome.error, len(dataset.outcome.planned.rater_tables)) == (None, 1)
