"""The account of a question's ratings: those read are those used plus those left out."""

from dataclasses import dataclass

from reliability.study.records import Records

BY_JUDGES = "a model judge gave them"


@dataclass(frozen=True)
class Loss:
    """`reason` completes "left out because". `runs` are those that an edit took ratings from, and `items`
    those that it left with no rating in one of them.
    """

    reason: str
    ratings: int
    by_edit: bool = False
    runs: tuple[str, ...] = ()
    items: tuple[str, ...] = ()


def ratings_in(records: Records) -> int:
    weights = records.weights()
    return len(records["label"]) if weights is None else int(weights.sum())
