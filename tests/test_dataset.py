"""One open study in the dashboard, without a browser."""

from reliability.dashboard.exports import saved_study
from reliability.dashboard.workspace import Workspace
from reliability.storage.workspace.store import StudyStore
from tests.files import DEMOS


def tickets():
    space = Workspace(StudyStore(None))
    space.receive([(path.name, path.read_bytes()) for path in DEMOS["tickets"].paths])
    space.take_in()
    return space.current


def test_an_edit_that_no_longer_fits_leaves_the_others_applied():
    dataset = tickets()
    dataset.edit(lambda study: study.drop_labels(["login"]).merge_labels(["billing", "refund"], into="money"))
    dataset.choose(missing=("login",))
    assert [each.edit.kind for each in dataset.unfit_edits] == ["drop_labels"]
    assert "money" in dataset.study.labels
    dataset.choose(missing=())
    assert (dataset.unfit_edits, len(dataset.study.edits)) == ((), 2)


def test_a_further_edit_keeps_one_that_does_not_fit_for_now():
    dataset = tickets()
    dataset.edit(lambda study: study.drop_labels(["login"]))
    dataset.choose(missing=("login",))
    dataset.edit(lambda study: study.merge_labels(["billing", "refund"], into="money"))
    assert [each.edit.kind for each in dataset.unfit_edits] == ["drop_labels"]
    dataset.choose(missing=())
    assert (dataset.study.labels, len(dataset.study.edits)) == (["delivery", "fault", "money"], 2)


def test_without_a_workspace_work_is_saved_only_as_far_as_the_file_goes():
    dataset = tickets()
    assert dataset.is_unsaved
    saved_study(dataset)
    assert not dataset.is_unsaved
    dataset.adjust(seed=5)
    assert dataset.is_unsaved
