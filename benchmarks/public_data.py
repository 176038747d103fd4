"""The public datasets; docs/validation.md says where they come from."""

from collections.abc import Iterator
from pathlib import Path

import reliability
from reliability.stats.counts import Ratings
from reliability.stats.metric import Metric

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


def pools() -> Iterator[tuple[str, Ratings, Metric]]:
    """Every run with enough named raters to draw panels from."""
    studies = {
        "Hate speech": guidelines(),
        **{
            f"WordSim {n}": reliability.read(
                FOLDER / "wordsim" / f"set{n}.csv",
                layout="wide",
                item="",
                ignore=["Word 1", "Word 2", "Human (mean)"],
                level="interval",
            )
            for n in (1, 2)
        },
        "Stars": stars(),
        "Entailment": reliability.read(FOLDER / "reference" / "entailment.csv", ignore=["gold"]),
        **repeated_studies(),
    }
    for name, study in studies.items():
        for nth, run in enumerate(study.main.runs[:3], 1):
            title = f"{name} {nth}" if len(study.main.runs) > 1 else name
            yield title, run.ratings, study.main.scale.metric
