"""How a label for a whole item is written in a study: as itself, or as a set of labels."""

from collections.abc import Callable, Mapping

from reliability.notices.errors import InputError
from reliability.notices.wording import names, quoted
from reliability.stats.kinds import Kind
from reliability.study import limits
from reliability.study.question import EMPTY_SET, IN_A_SET, Question, scale_of_values
from reliability.study.records import Records
from reliability.study.spelling import find, number, set_labels, set_text

scale = scale_of_values


def relabelled(kind: Kind, records: Records, renamed: Callable[[str], str]) -> Records:
    label = records["label"]
    if kind.of_sets:
        label = label.compact().map(lambda text: set_text(filter(None, map(renamed, set_labels(text)))))
        return records.put(label=label)
    label = label.map(renamed)
    return records.put(label=label).take(~label.blank)


def are_sound(question: Question) -> bool:
    kind, labels = question.kind, list(question.records["label"].tally())
    if kind.of_sets:
        return all(type(label) is str for text in labels for label in set_labels(text))
    if not kind.graded:
        return True
    if question.order and (kind.ranked or any(number(text) is None for text in labels)):
        return set(labels) <= set(question.order)
    lowest = max(kind.lowest, -limits.LARGEST_NUMBER)
    return all(
        (value := number(text)) is not None and lowest <= value <= limits.LARGEST_NUMBER for text in labels
    )


def checked_decision(question: Question, _item: str, label: str) -> str:
    scale, label = question.scale, question.present_name(label.strip())
    if scale.kind.measured and number(label) is not None:
        return label
    parts = [question.present_name(part.strip()) for part in _parts(question, label)]
    found = [find(part, scale.labels) for part in parts]
    if None in found:
        unknown = quoted(parts[found.index(None)])
        raise InputError(f"The study has no label {unknown}. It has {names(scale.labels)}.")
    return IN_A_SET.join(sorted(set(filter(None, found)), key=scale.labels.index)) or EMPTY_SET


def renamed_decision(question: Question, label: str, new_names: Mapping[str, str]) -> str:
    if label in new_names:
        return new_names[label]
    return IN_A_SET.join(new_names.get(part, part) for part in _parts(question, label)) or EMPTY_SET


def _parts(question: Question, label: str) -> list[str]:
    if not question.kind.of_sets or find(label, question.scale.labels):
        return [label]
    return [] if label == EMPTY_SET else label.replace("|", IN_A_SET).split(IN_A_SET)
