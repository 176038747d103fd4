"""Names that may be meant as one but count as different: IDs, runs, labels, and one rater's own coding."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from reliability.notices.errors import Doubt, Fix
from reliability.notices.labels import OWN_LABELS_RATER, OWN_LABELS_RUN
from reliability.notices.ratings import SIMILAR_ITEMS, SIMILAR_RATERS
from reliability.notices.wording import names
from reliability.reading.ratings.draft import Draft, Ledger
from reliability.stats.kinds import Level
from reliability.study.column import Column
from reliability.study.kinds import KINDS
from reliability.study.options import ReadOptions
from reliability.study.question import Question
from reliability.study.spelling import folded, number

_MOST_LABELS, _FEWEST_RATINGS = 200, 10
# What typists and language models put around an answer. "?", "!", "+" and "-" often change its meaning.
_WRAPPING = " .,;:。*`\"'“”‘’"


def note_similar_ids(question: Question, ledger: Ledger) -> None:
    for template, ids in ((SIMILAR_ITEMS, question.items), (SIMILAR_RATERS, question.raters)):
        written = "\0".join([*ids, ""])
        if (joined := folded(written).replace(".0\0", "\0")) == written:
            continue
        plain = joined.split("\0")[:-1]
        if len(plain) == len(ids) and len(set(plain)) < len(ids):
            twin = Counter(plain).most_common(1)[0][0]
            ledger.note(template(ids=[name for name, each in zip(ids, plain, strict=True) if each == twin]))


def doubt_similar_runs(question: Question, options: ReadOptions, ledger: Ledger) -> None:
    settled = {name for pair in options.rename_run for name in pair}
    if pairs := _likely_meant({run.name: run.n_ratings for run in question.runs}, settled):
        ledger.doubts.append(_one_or_two("runs", pairs, "rename_run"))


def doubt_similar_labels(counts: Mapping[str, float], options: ReadOptions, ledger: Ledger) -> None:
    if not options.exact_labels and (pairs := _likely_meant(counts, set(dict(options.rename).values()))):
        ledger.doubts.append(_one_or_two("labels", pairs, "rename"))


def note_own_labels(draft: Draft, level: Level, options: ReadOptions) -> None:
    """Warn of a run or rater with a coding of its own, such as true and false beside 1 and 0."""
    if options.judge:
        draft = draft.take(~draft["rater"].where(options.judge.__contains__))
    label = draft["label"].compact()
    # Measurements seldom coincide, even when they are close.
    if KINDS[level].votes_for_one and label.distinct <= min(len(label) / 5, _MOST_LABELS):
        for noun, template in (("run", OWN_LABELS_RUN), ("rater", OWN_LABELS_RATER)):
            if found := _own_labels(draft[noun], label):
                draft.ledger.note(template(who=found[0], labels=found[1]))
                break


def _one_or_two(what: str, pairs: list[tuple[str, str]], option: str) -> Doubt:
    """A name that is renamed to itself stays apart."""
    shown = names(pairs[0])
    one, two = {option: tuple(pairs)}, {option: tuple((old, old) for old, _ in pairs)}
    answers = Fix(f"{what.capitalize()} such as {shown} are one", one), Fix(f"{shown} are different", two)
    return Doubt(f"similar {what}", f"the {what} {shown} differ only in spelling, and may be one", answers)


def _likely_meant(counts: Mapping[str, float], settled: set[str]) -> list[tuple[str, str]]:
    """Each rarer spelling, with the commonest one that looks like it."""
    commonest: dict[str, str] = {}
    pairs = []
    for text in sorted(counts, key=lambda text: (-counts[text], len(text), text)):
        core = text if number(text) is not None else folded(text).strip(_WRAPPING)
        if core and commonest.setdefault(core, text) != text and text not in settled:
            pairs.append((text, commonest[core]))
    return pairs


def _own_labels(who: Column, label: Column) -> tuple[str, list[str]] | None:
    """Someone most of whose ratings have labels, two or more, that nobody else used."""
    if who.distinct < 2:
        return None
    user = np.zeros(len(label.values), dtype=who.codes.dtype)
    user[label.codes] = who.codes
    private = np.bincount(label.codes, user[label.codes] != who.codes, len(user)) == 0
    found = []
    for code in np.unique(user[private]).tolist():
        own = np.flatnonzero(private & (user == code))
        ratings = label.frequencies[own].sum()
        if len(own) > 1 and ratings >= max(who.frequencies[code] / 2, _FEWEST_RATINGS) and who.values[code]:
            found.append((who.values[code], sorted(label.values[each] for each in own)))
    return max(found, default=None)
