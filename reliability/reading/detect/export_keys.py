"""Item keys that can only be chosen by looking at all files together."""

from dataclasses import replace

from reliability.notices.errors import Fix, InputError
from reliability.notices.wording import quoted
from reliability.reading.detect.exports import possible_answers
from reliability.reading.piece import Piece
from reliability.reading.tables.profile import NEARLY, Profile, profile_of
from reliability.reading.tables.roles import named
from reliability.stats.arrays import distinct_rows
from reliability.study.column import Column

_COLUMNS_TRIED, _ENOUGH_OVERLAP = 50, 0.5


def with_export_keys(pieces: list[Piece]) -> list[Piece]:
    """Key a platform's items on what raters saw, as its own IDs change between batches and projects."""
    exports = [
        piece
        for piece in pieces
        if piece.export.platform and piece.plan.layout == "long" and not piece.plan.item
    ]
    # A table of spans has only its own key, and must not change how the exports beside it are keyed.
    tables = [piece for piece in exports if piece.export.drawn and not piece.export.inputs]
    others = [piece for piece in exports if piece not in tables]
    shared = _shared_inputs(others) if others else ()
    are_ids_better = bool(shared) and len(others) > 1 and _are_ids_better(others, shared)

    def keyed(piece: Piece) -> Piece:
        export = piece.export
        has_own_ids = (
            sum(not each.is_answers for each in pieces) - len(tables) == 1
            and export.prefer_task
            and export.task
            and Profile(piece.body).uniqueness(*export.task) < 1
        )
        key = export.task if piece in tables or has_own_ids or are_ids_better or not shared else shared
        if not key:
            raise InputError(f"{piece.name} has no column that identifies an item. Choose one with --item.")
        return replace(piece, plan=replace(piece.plan, item=key))

    return [keyed(piece) if piece in exports else piece for piece in pieces]


def _shared_inputs(pieces: list[Piece]) -> tuple[str, ...]:
    """The inputs that all files have; or just one of them, if it tells the same items apart."""

    def is_usable(piece: Piece, name: str) -> bool:
        return name in piece.export.inputs and name in (
            *piece.plan.free(piece.body),
            piece.plan.text,
            *piece.plan.by,
            piece.plan.reference,
        )

    common = [name for name in pieces[0].export.inputs if all(is_usable(piece, name) for piece in pieces)]
    # An input that is constant in each file marks the batch.
    common = [name for name in common if any(piece.body[name].distinct > 1 for piece in pieces)] or common
    if not common:
        return ()
    common = _without_answers(pieces, common)
    joined = {name: Column.concat([piece.body[name] for piece in pieces]) for name in common}
    items = len(distinct_rows(*(column.codes for column in joined.values()))[0])
    enough = [
        name for name, column in joined.items() if column.distinct == items and column.filled == len(column)
    ]
    telling = [
        *named(enough, "item"),
        *named(enough, "text"),
        *(name for name in enough if not joined[name][0].isdigit()),
    ]
    return tuple(telling[:1] or common)


def _without_answers(pieces: list[Piece], inputs: list[str]) -> list[str]:
    """What might be an answer joins the key only if it is needed to tell a file's tasks apart."""
    profiles = [Profile(piece.body) for piece in pieces]
    unsure = {
        name
        for piece, profile in zip(pieces, profiles, strict=True)
        if piece.export.undecided
        for name in possible_answers(profile, inputs)
    }
    key = [name for name in inputs if name not in unsure]
    if not key or not unsure:
        return inputs
    tasks = [profile.count(*piece.export.task) for piece, profile in zip(pieces, profiles, strict=True)]
    for name in (name for name in inputs if name in unsure):
        told = [each.count(*key) for each in profiles]
        if told != tasks and all(
            each.count(*key, name) == n for each, n in zip(profiles, tasks, strict=True)
        ):
            key.append(name)
    return [name for name in inputs if name in key]


def _are_ids_better(pieces: list[Piece], inputs: tuple[str, ...]) -> bool:
    """Files of one project agree on its IDs, which also keep apart two tasks that show the same."""
    task = pieces[0].export.task
    if not task or not all(each.export.prefer_task and each.export.task == task for each in pieces):
        return False
    profile = profile_of([piece.body for piece in pieces], task)
    if profile.count(*task, *inputs) > profile.count(*task):
        return False
    twins = max(Profile(each.body).count(*task) - Profile(each.body).count(*inputs) for each in pieces)
    are_shared = profile.count(*task) - profile.count(*inputs) <= twins
    is_rated_twice = profile.count(*task) < profile.count(profile.file, *task)
    return are_shared and is_rated_twice and (twins > 0 or pieces[0].export.one_rater_a_file)


def better_key(pieces: list[Piece]) -> Fix | None:
    """For files or runs that share no items: a column that tells items apart and does overlap."""
    tables = [(Profile(piece.body), piece.plan) for piece in pieces if piece.plan.layout != "by-rater"]
    best: tuple[float, str] = (0, "")
    for name in tables[0][0].names[:_COLUMNS_TRIED] if tables else ():
        values: list[set[str]] = []
        for profile, plan in tables:
            if (
                name not in profile.names
                or name in (plan.rater, plan.run, *plan.label)
                or (name,) == plan.item
            ):
                break
            as_fine = profile.count(plan.run, name) >= NEARLY * (
                profile.count(plan.run, *plan.item) if plan.item else len(profile)
            )
            if not as_fine or (plan.item and not profile.is_fixed_by(name, plan.run, *plan.item)):
                break
            runs = profile.groups(plan.run)
            values += [
                set(profile.table[name].take(runs == run).tally()) for run in range(profile.count(plan.run))
            ]
        else:
            overlaps = (
                len(values[0] & other) / max(min(len(values[0]), len(other)), 1) for other in values[1:]
            )
            best = max(best, (min(overlaps, default=0), name), key=lambda each: each[0])
    return (
        Fix(f"Match items on {quoted(best[1])}", {"item": (best[1],)}) if best[0] >= _ENOUGH_OVERLAP else None
    )
