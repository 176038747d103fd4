"""Changes made after looking at the results. Every export discloses them, with the original alpha."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.wording import counted, names, quoted
from reliability.stats.arrays import Mask
from reliability.stats.kinds import Kind
from reliability.study import limits
from reliability.study.column import Column
from reliability.study.fields import did_you_mean
from reliability.study.records import RATER_FACT, Records
from reliability.study.spelling import find, natural

Action = Literal["merge_labels", "drop_labels", "exclude_raters", "groups_as_runs"]

REASONS = {
    "merge_labels": "",
    "drop_labels": "their label was dropped",
    "exclude_raters": "their rater was left out",
    "groups_as_runs": "their rater is in no group",
}


@dataclass(frozen=True)
class Edit:
    """One change to a study. `names` are labels, raters or one attribute; `into` names merged labels.

    Without a `question`, labels are the main question's, and raters and groups are those of all.
    Without a `run`, raters leave every run.
    """

    kind: Action
    names: tuple[str, ...]
    into: str = ""
    question: str = ""
    run: str = ""

    @property
    def is_of_labels(self) -> bool:
        return self.kind in ("merge_labels", "drop_labels")

    @property
    def noun(self) -> str:
        return (
            "label" if self.is_of_labels else "rater" if self.kind == "exclude_raters" else "rater attribute"
        )

    def describe(self, *, with_raters: bool = False) -> str:
        done = self._done(with_raters)
        return f"In {quoted(self.question)}, {done[0].lower()}{done[1:]}" if self.question else done

    def _done(self, with_raters: bool) -> str:
        if self.kind == "merge_labels":
            return f"Merged the labels {names(self.names, 12)} into {quoted(self.into)}."
        if self.kind == "drop_labels":
            return f"Dropped the {'label' if len(self.names) == 1 else 'labels'} {names(self.names, 12)}."
        if self.kind == "groups_as_runs":
            return f"Treated the rater groups of {quoted(self.names[0])} as runs."
        who = f" ({names(self.names, 20)})" if with_raters else ""
        where = f" in {quoted(self.run)}" if self.run else ""
        return f"Left out {counted(len(self.names), 'rater')}{who}{where}."


def known_names(wanted: list[str], known: list[str], noun: str) -> tuple[str, ...]:
    """The study's own spelling of each name."""
    found, exact = [], set(known)
    for name in wanted:
        match = name if name in exact else find(name, known) if noun == "label" else None
        if not match:
            hint = did_you_mean(name, known) or (f" It has {names(known)}." if any(known) else "")
            raise InputError(f"The study has no {noun} {quoted(name)}.{hint}")
        found.append(match)
    if not found:
        raise InputError(f"Name at least one {noun}.")
    return tuple(dict.fromkeys(found))


def merged_name(labels: tuple[str, ...], into: str | None, kind: Kind) -> str:
    if len(labels) < 2:
        raise InputError("Merging takes two labels or more.")
    if not kind.graded:
        return (into or "").strip() or " / ".join(labels)
    name = find(into or labels[0], labels)
    if name is None:
        raise InputError(
            f"On a scale, merged labels take the place of one of them: {names(labels, joiner='or')}."
        )
    return name


def left_out(edit: Edit, records: Records, kind: Kind) -> Mask:
    """The ratings that an edit takes away."""
    is_named = set(edit.names).__contains__
    if edit.kind == "exclude_raters":
        return records["rater"].where(is_named) & records["run"].where(lambda run: edit.run in ("", run))
    if edit.kind == "groups_as_runs":
        return records[RATER_FACT + edit.names[0]].blank
    return records["label"].where(is_named) & (edit.kind == "drop_labels" and kind.one_label)


def apply(
    edit: Edit,
    records: Records,
    kind: Kind,
    judges: tuple[str, ...],
    relabelled: Callable[[Kind, Records, Callable[[str], str]], Records],
) -> Records:
    """The ratings after an edit. `relabelled` is the kind's way to rename the labels in them."""
    if edit.kind == "groups_as_runs":
        return _groups_as_runs(records, edit.names[0], judges)
    if edit.kind == "exclude_raters":
        return records.take(~left_out(edit, records, kind))
    chosen = set(edit.names)
    return relabelled(kind, records, lambda text: edit.into if text in chosen else text)


def _groups_as_runs(records: Records, attribute: str, judges: tuple[str, ...]) -> Records:
    is_judge = records["rater"].where(judges.__contains__)
    humans = records.take(~records[RATER_FACT + attribute].blank & ~is_judge)
    run, group = humans["run"], humans[RATER_FACT + attribute]
    name = (group if run.distinct == 1 else Column.key([run, group])).compact()
    limits.check(name.distinct, limits.RUNS, "runs", "The study", "Group by an attribute with fewer values.")
    name = name.led_by(sorted(name.values, key=natural))
    parts = [humans.put(run=name)]
    # A run's judges are compared with each of its groups.
    for row in np.unique(name.codes, return_index=True)[1] if judges else ():
        own = records.take(is_judge & (records["run"].codes == run.codes[row]))
        parts.append(own.put(run=name.take(np.full(len(own), row))))
    return Records.concat(parts)


def then_renamed(
    renamed: Mapping[str, str], old: Collection[str], new: str, written: Collection[str]
) -> dict[str, str]:
    """The renamings after one more. `old` are labels as they now appear, `written` as in the files."""
    earlier = {before: new if now in old else now for before, now in renamed.items()}
    own = {
        name: new for name in old if name not in renamed and (name in written or name not in renamed.values())
    }
    return {before: now for before, now in (earlier | own).items() if before != now}


def untraceable(
    renamed: Mapping[str, str], after: Mapping[str, str], old: Collection[str], new: str
) -> dict[str, str]:
    """The names that the list `after` a step no longer traces to their labels, each with its label."""
    lost = {name: new for name in old if name != new and after.get(name) != new}
    is_reused = new in renamed and new not in renamed.values()
    return lost | {new: after[new]} if is_reused and new in after else lost
