"""Renaming labels step by step, as one list of renamings that hold at once."""

from collections.abc import Collection, Mapping


def then_renamed(
    renamed: Mapping[str, str], old: Collection[str], new: str, written: Collection[str]
) -> dict[str, str]:
    """`old` are labels as they now appear, and `written` those that the files have."""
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
