"""Final labels that a person decided. They change no rating, and no measure of agreement."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reliability.notices.errors import InputError
from reliability.notices.wording import names, quoted
from reliability.stats.kinds.dispatch import by_kind
from reliability.study.spelling import find, number

if TYPE_CHECKING:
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
    return replace(decision, label=spelled(question, decision))


@by_kind
def spelled(question: Question, decision: Decision) -> str:
    scale, label = question.scale, question.present_name(decision.label.strip())
    if scale.kind.measured and number(label) is not None:
        return label
    parts = [question.present_name(part.strip()) for part in _parts(question, label)]
    found = [find(part, scale.labels) for part in parts]
    if None in found:
        unknown = quoted(parts[found.index(None)])
        raise InputError(f"The study has no label {unknown}. It has {names(scale.labels)}.")
    return IN_A_SET.join(sorted(set(filter(None, found)), key=scale.labels.index)) or EMPTY_SET


@by_kind
def renamed(question: Question, label: str, new_names: Mapping[str, str]) -> str:
    """A decided label with new names for the labels in it."""
    if label in new_names:
        return new_names[label]
    return IN_A_SET.join(new_names.get(part, part) for part in _parts(question, label)) or EMPTY_SET


def _parts(question: Question, label: str) -> list[str]:
    if not question.kind.of_sets or find(label, question.scale.labels):
        return [label]
    return [] if label == EMPTY_SET else label.replace("|", IN_A_SET).split(IN_A_SET)
