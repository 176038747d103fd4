"""Where a study treats spans unlike a label for a whole item."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from reliability.spans.study.decided import checked_label, renamed_label
from reliability.spans.study.text import marks_of, parsed, relabelled
from reliability.stats.arrays import Ints
from reliability.stats.counts import Counts
from reliability.stats.kinds.dispatch import instead_of
from reliability.stats.kinds.kind import Kind
from reliability.stats.metric import Metric
from reliability.study import decisions, edits, scale
from reliability.study.question import Question
from reliability.study.records import Records


@instead_of(scale.coded)
def _coded(kind: Kind, texts: Sequence[str], _order: Sequence[str]) -> tuple[scale.Scale, Ints]:
    marks, labels = marks_of(parsed(texts))
    members = Counts.tally(marks.rating[marks.firsts], marks.label[marks.firsts], len(texts), len(labels))
    found = scale.Scale(labels, list(texts), Metric(kind.level, members=members), marks=marks)
    return found, np.arange(len(texts), dtype=np.int32)


@instead_of(edits.relabelled)
def _relabelled(_kind: Kind, records: Records, renamed: Callable[[str], str]) -> Records:
    return records.put(label=relabelled(records["label"], renamed))


@instead_of(decisions.spelled)
def _spelled(question: Question, decision: decisions.Decision) -> str:
    assert question.item_texts is not None
    label, text = decision.label.strip(), question.item_texts[question.item_codes[decision.item]]
    label = renamed_label("[]" if label == decisions.EMPTY_SET else label, question.present_name)
    return checked_label(label, text, question.scale.labels)


@instead_of(decisions.renamed)
def _renamed(_question: Question, label: str, new_names: Mapping[str, str]) -> str:
    return renamed_label(label, lambda name: new_names.get(name, name))
