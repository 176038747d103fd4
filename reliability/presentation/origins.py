"""Which of a study's names are known to be no person's name and no item's text.

Where a name came from decides that, and a name of unknown origin is hidden. All of it is told from what every
saved study holds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from reliability.stats.lazy import lazy
from reliability.study.column import KEY_JOINER
from reliability.study.question import Question
from reliability.study.records import Records
from reliability.study.spelling import natural
from reliability.study.study import Study

INSIDE = " › "
# A person's own file may hold a few ratings under a misspelt name, or a few repeats.
NEARLY_ALL = 0.9
_OWN_WORDS = {"item", "rater", "label", "labels", "rating", "text", "run"}
# The cells bear these roles out. A column of remarks, under its writer's name, can pass for the item's text.
_PROVEN_ROLES = ("items", "raters", "questions", "runs", "rounds", "batches", "counts", "systems", "inputs")
_SAYS_ID = re.compile(r"(?i:(?:^|[\W_])(?:id|uid|uuid|guid|idx|index))$|[a-z]I[dD]$|^HITId$")
_SERIAL_NUMBER = re.compile(r"(?:item|row|[a-z])?[-_ ]?\d+(?:[-_]\d+)*", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, eq=False)
class Origins:
    study: Study

    @lazy
    def file_aliases(self) -> dict[str, str]:
        """A number for each file or sheet that may be one person's, and so be named after them."""
        return {
            source.name: f"file {nth}"
            for nth, source in enumerate(self.study.sources, start=1)
            if source.name not in self._shared_files
        }

    @lazy
    def run_aliases(self) -> dict[str, str]:
        """For each run that such a file or a rater has named, with those that were pooled or left out."""
        options, judges = self.study.options, self._judges
        stems = {_stem(name): alias for name, alias in self.file_aliases.items() if _stem(name) not in judges}
        runs = list(dict.fromkeys([*self.study.original.all_runs, *self.study.all_runs]))
        typed = {new for _, new in options.rename_run}
        beginnings = tuple(stem + joiner for stem in stems for joiner in (KEY_JOINER, " ("))
        found = dict(stems)
        for nth, run in enumerate(runs, start=1):
            if run in stems or run in typed:
                continue
            is_own = (options.columns == "runs" or run in self.raters) and run not in self._shared_runs
            # A run of batches is called by what their files' names begin with.
            is_shortened = options.files == "batches" and any(stem.startswith(run) for stem in stems)
            if is_own or is_shortened or run.startswith(beginnings):
                found[run] = f"run {nth}"
        # An alias must not pool its run with another.
        kept = set(runs) - set(found)
        return {name: f"{alias} (unnamed)" if alias in kept else alias for name, alias in found.items()}

    @lazy
    def batch_aliases(self) -> dict[str, str]:
        """All are numbered or none, as their names put them in order."""
        personal = {*map(_stem, self.file_aliases), *(self.raters - self._shared_batches)}
        batches = sorted(self._batches, key=natural) if personal & self._batches else []
        return {name: f"batch {nth}" for nth, name in enumerate(batches, start=1)}

    @lazy
    def raters(self) -> set[str]:
        return set(self.study.original.all_raters)

    @lazy
    def harmless(self) -> set[str]:
        """The headings and other names that a report shows."""
        study, options = self.study.original, self.study.options
        runs = [*study.all_runs, *self.study.all_runs, *options.skip_run, *dict(options.rename_run)]
        names = {*_OWN_WORDS, *options.by, *options.group, *self._headings_with_roles()}
        for question in study.by_name.values():
            names |= {*question.item_columns, *([question.name] if study.has_several else [])}
        labels = {label for each in study.by_name.values() for label in each.scale.labels}
        shown_runs = {self.run_aliases.get(name, name) for name in runs}
        return (names - self.raters) | labels | shown_runs | self._judges | set(self.run_aliases.values())

    @lazy
    def headings_may_be_texts(self) -> bool:
        """Whether the items may be texts that head the columns, as in a survey."""
        keys = set(self._headings_with_roles())
        questions = self.study.original.by_name.values()
        return any(keys.isdisjoint(each.item_columns) and not has_ids(each) for each in questions)

    def _headings_with_roles(self) -> Iterator[str]:
        # In a person's own file, the ratings too may stand under their name.
        proven = _PROVEN_ROLES if self.file_aliases else (*_PROVEN_ROLES, "labels")
        for notice in self.study.file_notices:
            for role, headings, is_private in notice.fields.get("roles", ()):
                if not is_private and role.removesuffix(" from").rpartition(" ")[2] in proven:
                    yield from headings

    @lazy
    def _shared_files(self) -> set[str]:
        study, options = self.study.original, self.study.options
        if options.files == "raters":
            return set()
        rated = [
            each.name
            for each in study.sources
            if each.read_as != "rater attributes" and _stem(each.name) not in self._judges
        ]
        if len(study.sources) == 1 or (len(rated) == 1 and self._shared_runs):
            return {each.name for each in study.sources}
        renamed = dict(options.rename_run)
        known = {*self._shared_batches, *(study.questions if study.has_several else ())}
        known |= {stem for stem in map(_stem, rated) if renamed.get(stem, stem) in self._shared_runs}
        # Nothing is known of a file that was left out, but that it is of a kind with the others.
        if all(_stem(name) in known or _stem(name) in options.skip_run for name in rated):
            known |= set(options.skip_run)
        return {each.name for each in study.sources if each.name not in rated or _stem(each.name) in known}

    @lazy
    def _shared_runs(self) -> set[str]:
        """Those that hold the work of more people than they have files."""
        renamed = dict(self.study.options.rename_run)
        files = Counter(renamed.get(stem, stem) for stem in (_stem(each.name) for each in self.study.sources))
        return {
            run.name
            for study in (self.study.original, self.study)
            for question in study.by_name.values()
            for run in question.runs
            if _is_by_more_than(files[run.name] or 1, run.records)
        }

    @lazy
    def _batches(self) -> set[str]:
        questions = self.study.original.by_name.values()
        return {
            name for each in questions if "batch" in each.records for name in each.records["batch"].tally()
        }

    @lazy
    def _shared_batches(self) -> set[str]:
        """Of those that have the name of a file or a rater."""
        named = self._batches & {*self.raters, *(_stem(each.name) for each in self.study.sources)}
        return {
            name
            for each in self.study.original.by_name.values()
            for name in named
            if _is_by_more_than(1, each.human.take(each.human.get("batch").where(name.__eq__)))
        }

    @lazy
    def _judges(self) -> set[str]:
        return {name for each in self.study.original.by_name.values() for name in each.judges}


def has_ids(question: Question) -> bool:
    """Whether the items' keys are known not to be their texts."""
    if has_ids not in question.memo:
        question.memo[has_ids] = _has_ids(question)
    return bool(question.memo[has_ids])


def _has_ids(question: Question) -> bool:
    """The key's heading says that it is an ID, or calls it the item while the text has a column of its own.
    Under any other heading only a serial number is known to be no text.
    """
    keys, texts = question.items, question.item_texts
    systems = {name for role in ("system", "left", "right") for name in question.records.get(role).values}
    parts = (part for key in keys for part in key.split(KEY_JOINER) if part not in systems)
    if all(map(_SERIAL_NUMBER.fullmatch, parts)):
        return True
    # The reader adds parts to a key, such as the option that was offered.
    if any(key.count(KEY_JOINER) >= len(question.item_columns) for key in keys):
        return False
    says_id = all(map(_SAYS_ID.search, question.item_columns))
    if texts is None:
        return says_id
    pairs = list(zip(keys, texts.cells(), strict=True))
    if says_id:
        return all(key != text for key, text in pairs)
    return question.item_columns == ("item",) and all(
        text and key not in text and text not in key for key, text in pairs
    )


def _stem(file: str) -> str:
    """What a file or sheet calls its run, batch or rater."""
    if INSIDE in file:
        return file.partition(INSIDE)[2]
    suffix = PurePosixPath(file).suffix
    return file.removesuffix(suffix) if suffix[1:].isalpha() else file


def _is_by_more_than(people: int, records: Records) -> bool:
    """Where no rater is named, each person is taken to rate an item once."""
    if not len(records):
        return False
    rater, weights = records["rater"], records.weights()
    if rater.filled == len(rater):
        return bool(np.sort(rater.frequencies)[-people:].sum() < NEARLY_ALL * len(rater))
    sizes = np.bincount(records["item"].codes, weights)
    return bool(np.minimum(sizes, people).sum() < NEARLY_ALL * sizes.sum())
