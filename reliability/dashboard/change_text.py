"""What a change did, in a sentence for the history."""

from collections.abc import Iterator
from typing import Any

from reliability.notices.wording import counted, names, quoted, shorten
from reliability.presentation.report_options import SECTIONS, ReportOptions
from reliability.storage.recipe import Recipe
from reliability.study.fields import options_of
from reliability.study.provenance import FIELDS, Provenance

MOST_SENTENCES = 3


def change_text(old: Recipe, new: Recipe) -> str:
    told = [
        *_edits(old, new),
        *_options(old.options, new.options),
        *_options(old.settings, new.settings),
        *_provenance(old.provenance, new.provenance),
        *_report(old, new),
    ]
    rest = len(told) - MOST_SENTENCES
    more = [f"Changed {counted(rest, 'more thing')}."] if rest > 0 else []
    return " ".join([*told[:MOST_SENTENCES], *more]) or "Changed the study."


def _edits(old: Recipe, new: Recipe) -> Iterator[str]:
    yield from (each.edit.describe(with_raters=True) for each in new.edits if each not in old.edits)
    gone = (each.edit.describe(with_raters=True) for each in old.edits if each not in new.edits)
    yield from (f"Took back an edit: {text}" for text in gone)


def _options(old: Any, new: Any) -> Iterator[str]:
    for name, about in options_of(new).items():
        was, now = getattr(old, name), getattr(new, name)
        if was == now:
            continue
        if about.kind == "pairs":
            added = [": ".join(pair) for pair in now if pair not in was]
            gone = [": ".join(pair) for pair in was if pair not in now]
            title = quoted(about.title)
            yield f"In {title}, set {names(added, 3)}." if added else f"In {title}, cleared {names(gone, 3)}."
        else:
            yield _set(about.title, getattr(now, "name", now))


def _provenance(old: Provenance, new: Provenance) -> Iterator[str]:
    if old.title != new.title:
        yield f"Named the study {quoted(new.title)}." if new.title else "Cleared the study’s name."
    for run in dict.fromkeys(["", *old.runs, *new.runs]):
        was, now = (each.runs.get(run, {}) if run else each.dataset for each in (old, new))
        whose = f" of the run {quoted(run)}" if run else ""
        yield from (_set(FIELDS[key], now.get(key), whose) for key in FIELDS if was.get(key) != now.get(key))


def _report(old: Recipe, new: Recipe) -> Iterator[str]:
    titles = {name: about.title for name, about in options_of(ReportOptions).items()}
    titles |= {f"section {key}": title for key, title in SECTIONS.items()}
    for name, value in new.report.items():
        if old.report.get(name) != value:
            yield _set(titles.get(name, name), value, " in the report")


def _set(title: str, value: Any, whose: str = "") -> str:
    what = quoted(title) + whose
    if isinstance(value, bool):
        return f"Turned {'on' if value else 'off'} {what}."
    if value in (None, "", ()):
        return f"Cleared {what}."
    if isinstance(value, int | float):
        return f"Set {what} to {value:,.12g}."
    return f"Set {what} to {names(value, 4) if isinstance(value, tuple) else quoted(shorten(str(value)))}."
