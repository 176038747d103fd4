"""The workspace that release 2 wrote."""

import json
import zipfile

import pytest

from reliability.scorecard import Scorecard
from tests.workspace.tabs import tab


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


def test_the_released_workspace_opens_with_all_that_it_held(public_data, tmp_path, visit):
    released, folder = public_data.parent / "released" / "workspace-1", tmp_path / "studies"
    zipfile.ZipFile(released / "workspace.zip").extractall(folder)
    holds = json.loads((released / "holds.json").read_text(encoding="utf-8"))
    listed = {each.title: each.id for each in tab(folder).shelf.listings()}
    assert listed == {title: each["id"] for title, each in holds.items()}
    for title, study in listed.items():
        dataset = visit(study).dataset
        assert (dataset.outcome.error, dataset.read_earlier_as) == (None, "")
        assert held_by(dataset) == holds[title]
