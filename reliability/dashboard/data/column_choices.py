"""How a choice of columns on the page changes the reading options."""

from dataclasses import replace
from typing import Any

from reliability.reading.detect.plan import SEVERAL, SINGLE, Plan
from reliability.study.options import PER_FILE, ReadOptions

# A column can have only one of these roles.
_EXCLUSIVE = ("item", "rater", "label", "run", "question_column", "count", "round", "batch", "ignore")


def with_choice(options: ReadOptions, plan: Plan, name: str, value: Any, file: str | None) -> ReadOptions:
    """For all files, or for one `file` where the option allows that."""
    now = options.for_file(file) if file else options
    changes = {name: value}
    if name == "layout":
        changes |= {"item": (), "rater": None, "label": (), "count": None}
    elif name in (*SINGLE, *SEVERAL):
        changes = _freed(now, name, _as_tuple(value)) | changes
        if name != "ignore" and not value:
            # An unset role is guessed, so the column that was cleared has to be set aside.
            changes["ignore"] = (*changes.get("ignore", now.ignore), *_as_tuple(getattr(plan, name)))
    own = {key: each for key, each in changes.items() if file and key in PER_FILE}
    # The newest choice wins, so a choice for all files replaces those for single files.
    kept = [
        (target, each)
        for target, each in options.in_file
        for owner, _, key in [target.rpartition(":")]
        if key not in changes or (own and owner != file)
    ]
    added = [(f"{file}:{key}", str(each)) for key, values in own.items() for each in _as_tuple(values)]
    return replace(
        options, in_file=(*kept, *added), **{key: each for key, each in changes.items() if key not in own}
    )


def _freed(options: ReadOptions, role: str, columns: tuple[Any, ...]) -> dict[str, Any]:
    """The changes that take these columns out of the roles that they had."""
    rivals = (*SINGLE, *SEVERAL) if role == "ignore" else _EXCLUSIVE if role in _EXCLUSIVE else ("ignore",)
    changes: dict[str, Any] = {}
    for rival in rivals:
        had = _as_tuple(getattr(options, rival))
        left = tuple(name for name in had if name not in columns)
        if left != had:
            changes[rival] = left if rival in SEVERAL else None
    return changes


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,) if value else ()
