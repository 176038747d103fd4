"""Qualtrics questions that take a column for each option: select-all, and rank order."""

from collections import defaultdict
from dataclasses import replace
from itertools import compress
from os.path import commonprefix
from typing import Any

import numpy as np

from reliability.notices.files import JOINED_OPTIONS, OPTIONS_AS_ITEMS
from reliability.reading.platforms.export import Export
from reliability.reading.tables.table import Table
from reliability.stats.arrays import Mask
from reliability.study.column import Column
from reliability.study.options import ReadOptions
from reliability.study.spelling import number, set_text

UNANSWERED = "-99"
_UNTICKED, _BEFORE_AN_OPTION = ("", "0", UNANSWERED), " - "
# How unlikely it must be that ratings on a scale never tie, before they are taken for ranks.
_BY_CHANCE = 0.01
# Each question's columns, by the number of their option.
Groups = dict[str, dict[str, str]]


def with_parts_joined(
    export: Export, asked: list[str], ids: dict[str, dict[str, Any]], options: ReadOptions
) -> tuple[Export, list[str]]:
    """The export, and its columns of answers. Columns that the user named stay as they are."""
    table, groups = export.table, _groups(export.table, [name for name in asked if name not in options.label])
    ranked = {
        stem: own
        for alike in _alike(table, groups)
        if _are_ranks(table, alike)
        for stem, own in alike.items()
    }
    marked = {
        stem: own
        for stem, own in groups.items()
        if all("choiceId" in ids.get(name, ()) for name in own.values())
    }
    split = marked or {
        stem: own
        for alike in _alike(table, groups)
        if _are_ticks(table, alike, may_have_zeros=not ids)
        for stem, own in alike.items()
    }
    ranks = [name for name in asked if name.endswith("_RANK") and name not in options.label]
    ranks += [name for own in ranked.values() for name in own.values()]
    parts = [name for own in split.values() for name in own.values()]
    export = replace(
        export,
        rankings=tuple(dict.fromkeys(name.rpartition("_")[0] for name in ranks)),
        housekeeping=(*export.housekeeping, *ranks),
    )
    gone = set(ranks)
    asked = [name for name in asked if name not in gone]
    if len(split) == 1 and 2 * len(parts) > len(asked):
        return _options_as_items(export, parts), asked
    if not split:
        return export, asked
    stems = {name: stem for stem, own in split.items() for name in own.values()}
    sets = {stem: _joined(export, own) for stem, own in split.items()}
    texts = {stem: _wording(export, own) for stem, own in split.items() if export.texts}
    # Each set stands where its first option stood.
    order = dict.fromkeys(each for name in table.names for each in (stems.get(name, name), name))
    table = table.put(sets)
    export = replace(
        export,
        table=replace(table, columns={name: table[name] for name in order}),
        housekeeping=(*export.housekeeping, *parts),
        texts={**export.texts, **texts},
        sets=tuple(sets),
    )
    is_guess = not marked and any(table.says(name, "0").any() for name in parts)
    notice = JOINED_OPTIONS(warning=is_guess, files=[table.name], columns=parts, count=len(sets))
    return export.noting(notice), list(dict.fromkeys(stems.get(name, name) for name in asked))


def _groups(table: Table, asked: list[str]) -> Groups:
    groups: Groups = defaultdict(dict)
    for name in asked:
        stem, _, option = name.rpartition("_")
        if stem and option.isdigit() and stem not in table:
            groups[stem][option] = name
    return {stem: own for stem, own in groups.items() if len(own) > 1}


def _alike(table: Table, groups: Groups) -> list[Groups]:
    """One question asked of several items has the same options each time, so those are judged together."""
    found: list[tuple[tuple[str, ...], set[str], Groups]] = []
    for stem, own in groups.items():
        values = {text for name in own.values() for text in table[name].tally()} - set(_UNTICKED)
        for shape, known, members in found:
            if shape == tuple(own) and (known & values or not values or not known):
                known |= values
                members[stem] = own
                break
        else:
            found.append((tuple(own), values, {stem: own}))
    return [members for _, _, members in found]


def _are_ranks(table: Table, alike: Groups) -> bool:
    rows = np.concatenate(
        [np.array([table[name].numbers(number) for name in own.values()]).T for own in alike.values()]
    )
    rows[rows == float(UNANSWERED)] = np.nan
    rows = rows[~np.isnan(rows).all(axis=1)]
    ordered, places = np.sort(rows, axis=1), np.arange(1, rows.shape[1] + 1)
    if not len(rows) or not ((ordered == places) | np.isnan(ordered)).all():
        return False
    answered = (~np.isnan(rows)).sum(axis=1)
    no_ties = np.cumprod(places / len(places))[answered[answered > 1] - 1]
    return len(np.unique(np.nan_to_num(rows), axis=0)) > 1 and bool(np.prod(no_ties) < _BY_CHANCE)


def _are_ticks(table: Table, alike: Groups, *, may_have_zeros: bool) -> bool:
    """An option's column holds its label or a 1, and is blank in rows where another option's is not."""
    has_gaps = False
    for own in alike.values():
        values = [set(table[name].tally()) - set(_UNTICKED) for name in own.values()]
        labels = [text for each in values for text in each]
        if any(len(each) > 1 for each in values) or (set(labels) != {"1"} and len(set(labels)) < len(labels)):
            return False
        ticks = _ticks(table, list(own.values()))
        has_gaps |= bool((ticks.any(axis=0) & ~ticks.all(axis=0)).any())
    # Zeros may as well be the "no" of a table of yes/no items.
    has_zeros = any(table.says(name, "0").any() for own in alike.values() for name in own.values())
    return has_gaps and (not has_zeros or (may_have_zeros and len(alike) > 2))


def _ticks(table: Table, names: list[str]) -> Mask:
    return np.array([~table.says(name, *_UNTICKED) for name in names])


def _answered(table: Table, names: list[str]) -> Mask:
    """Zeros show that the question was seen, and nothing ticked."""
    return np.any([~table.says(name, "", UNANSWERED) for name in names], axis=0)


def _joined(export: Export, own: dict[str, str]) -> Column:
    table, names = export.table, list(own.values())
    cells = [next((text for text in table[name].tally() if text not in _UNTICKED), "") for name in names]
    worded = [export.texts.get(name, "").rpartition(_BEFORE_AN_OPTION) for name in names]
    if set(cells) - {"", "1"}:
        labels = cells
    elif all(mark for _, mark, _ in worded) and len({option for _, _, option in worded}) == len(names):
        labels = [option for _, _, option in worded]
    else:
        labels = list(own)
    rows = zip(_answered(table, names).tolist(), _ticks(table, names).T.tolist(), strict=True)
    return Column.of(set_text(compress(labels, ticks)) if is_answered else "" for is_answered, ticks in rows)


def _wording(export: Export, own: dict[str, str]) -> str:
    shared = commonprefix([export.texts[name] for name in own.values()])  # noqa: RUF071
    return (shared.rpartition(_BEFORE_AN_OPTION)[0] or shared).removesuffix(" - Selected Choice").rstrip("_ ")


def _options_as_items(export: Export, names: list[str]) -> Export:
    table = export.table
    answered = _answered(table, names).astype(np.int32)
    columns = {
        name: Column(answered + ticks, ["", "no", "yes"])
        for name, ticks in zip(names, _ticks(table, names), strict=True)
    }
    return replace(export, table=table.put(columns)).noting(OPTIONS_AS_ITEMS(files=[table.name]))
