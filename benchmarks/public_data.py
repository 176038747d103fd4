"""The public datasets; docs/validation.md says where they come from."""

from pathlib import Path

import reliability

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def repeated_studies() -> dict[str, reliability.Study]:
    """The scorecard paper's datasets that have several full runs."""
    paper = FOLDER / "scorecard-paper"
    columns = {"item": "ItemIndex", "rater": "Rater", "label": "Relevance", "run": "Repetition"}
    videos = {
        f"Video {name}": reliability.read(paper / f"xrr_relevant_{name}.csv", **columns)
        for name in ("concepts", "events", "organizations")
    }
    return videos | {"Product reviews": reliability.read(paper / "PR_cleaned_dataset.csv")}


def word_similarity() -> reliability.Study:
    path = FOLDER / "wordsim" / "thirteen-raters.csv"
    return reliability.read(path, layout="wide", item="", ignore=["Set", "Word 1", "Word 2"])


def guidelines() -> reliability.Study:
    return reliability.read(sorted((FOLDER / "guidelines").glob("annotations_g*.csv")))


def stars() -> reliability.Study:
    return reliability.read(FOLDER / "models" / "star-ratings.csv", level="interval")
