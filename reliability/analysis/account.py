"""What became of every rating, from the files through every edit."""

from collections import Counter
from dataclasses import dataclass

from reliability.analysis.results import Analysis
from reliability.study.account import BY_JUDGES, ratings_in


@dataclass(frozen=True)
class Account:
    """How many ratings were read and used, and how many were left out for each reason."""

    read: int
    left_out: dict[str, int]
    used: int


def account(analysis: Analysis) -> Account:
    """What became of every rating of a question, from the files through every edit."""
    question, original = analysis.question, analysis.original.question
    left_out: Counter[str] = Counter()
    for loss in question.losses:
        left_out[loss.reason] += loss.ratings
    records = original.records
    by_judges = (
        ratings_in(records.take(records["rater"].where(original.judges.__contains__)))
        if original.judges
        else 0
    )
    left_out[BY_JUDGES] = by_judges
    left_out["rated again in a later batch"] = ratings_in(records) - by_judges - ratings_in(original.human)
    read = ratings_in(original.records) + sum(loss.ratings for loss in original.losses)
    return Account(read, dict(+left_out), ratings_in(question.human))
