"""Final labels that a person decided. They change no rating, and no measure of agreement."""

from dataclasses import dataclass, replace

from reliability.notices.errors import InputError
from reliability.notices.wording import quoted
from reliability.study.question import Question

IN_A_SET, EMPTY_SET = " + ", "(none)"


@dataclass(frozen=True)
class Decision:
    """It holds for the item in every run. A set of labels is written as in the final labels.

    The label is kept as it was decided, so that undoing a merge gives it back.
    """

    question: str
    item: str
    label: str
    by: str = ""
    note: str = ""


def checked(decision: Decision, question: Question) -> Decision:
    """The decision with its label as the study now has it, after any merge or renaming."""
    if decision.item not in question.item_codes:
        raise InputError(f"The study has no item {quoted(decision.item)}.")
    return replace(
        decision, label=question.notation.checked_decision(question, decision.item, decision.label)
    )
