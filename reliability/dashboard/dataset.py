"""One open study: its recipe, and the last reading of it that worked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from reliability.analysis.results import Analysis
from reliability.dashboard import run_provenance
from reliability.dashboard.change_text import change_text
from reliability.dashboard.outcome import Outcome as Outcome
from reliability.dashboard.outcome import to_keep, with_fitting_edits
from reliability.notices.errors import InputError
from reliability.notices.wording import counted, names, quoted
from reliability.presentation.privacy import UNTITLED, Privacy
from reliability.reading.source import Source
from reliability.storage.readings import options_in
from reliability.storage.recipe import KeptEdit, KeptFile, Recipe, decisions_in, with_edits
from reliability.storage.saving import Originals, to_saved_study
from reliability.storage.sources import decoded, kept_source
from reliability.storage.workspace.journal import Journal
from reliability.study import limits
from reliability.study.edits import Edit
from reliability.study.options import ReadOptions
from reliability.study.provenance import Provenance
from reliability.study.question import Decision, checked
from reliability.study.settings import Settings
from reliability.study.spelling import folded
from reliability.study.study import Study

# Work on a study past either size waits for its turn.
LARGE_BYTES, LARGE_ROWS = 250_000, 20_000
_UNREAD = (
    "The study was not {}, as its files cannot be read with the present choices. Correct that on the Data "
    "page, or undo the last change."
)
_numbers = count()


@dataclass(frozen=True, eq=False)
class Edited:
    """A reading with those of its edits that still fit it."""

    inputs: tuple[Any, ...]
    study: Study
    unfit: tuple[KeptEdit, ...] = ()


@dataclass(eq=False)
class Dataset:
    """Every change goes through `change`, which keeps it and lets it be undone."""

    journal: Journal
    # Keeps the widgets of different studies apart.
    number: int = field(default_factory=lambda: next(_numbers))
    # What the pages have selected, which outlives their widgets.
    focus: dict[str, Any] = field(default_factory=dict)
    # Uploads under the name of one of the files, which wait for the user's word.
    namesakes: tuple[Source, ...] = ()
    # The rows of an uploaded sheet that would overrule a decision, which wait likewise.
    overruling: tuple[Decision, ...] = ()
    # The recipe that the user has a file of, or can get back without one.
    saved: Recipe | None = None
    _parsed: dict[tuple[str, str | None], Source] = field(default_factory=dict)
    _outcome: Outcome = field(default_factory=Outcome)
    _edited: Edited | None = None

    @property
    def id(self) -> str:
        return self.journal.id

    @property
    def recipe(self) -> Recipe:
        return self.journal.recipe

    @property
    def files(self) -> tuple[KeptFile, ...]:
        return self.recipe.files

    @property
    def options(self) -> ReadOptions:
        """The user's, with any answers that keep the study as it was first read."""
        return self.outcome.options if self.files and self.journal.reading else self.recipe.options

    @property
    def settings(self) -> Settings:
        return self.recipe.settings

    @property
    def title(self) -> str:
        return self.recipe.title

    @property
    def public_title(self) -> str:
        """For what leaves the dashboard: not the name of a file that may be one person's."""
        if self.recipe.provenance.title or (self.study and not Privacy(self.study).hides_title):
            return self.title
        return UNTITLED

    @property
    def is_demo(self) -> bool:
        return bool(self.recipe.demo)

    @property
    def is_large(self) -> bool:
        reading = self._outcome.reading
        rows = sum(len(each.records) for each in reading.study.by_name.values()) if reading else 0
        return rows > LARGE_ROWS or sum(file.size for file in self.files) > LARGE_BYTES

    @property
    def is_unsaved(self) -> bool:
        """Whether a refresh would lose something."""
        is_on_disk = self.journal.shelf.folder and not self.journal.unwritten
        return bool(self.files) and not is_on_disk and self.recipe != self.saved

    def change(
        self, summary: str = "", sources: Sequence[Source] = (), *, as_trial: bool = False, **parts: Any
    ) -> None:
        """Replace parts of the recipe. `sources` are the files that are new in it."""
        before = self.recipe
        if parts.keys() & {"files", "options"}:
            # The answers that were found for the study now become the user's own.
            before = replace(before, options=self.options)
        recipe = replace(before, **parts)
        if recipe == before and "options" in parts:
            if not self.outcome.found_earlier:
                return
            # The user accepts what the same options now give. Stating it makes that a change to undo.
            recipe = replace(recipe, options=self.outcome.planned.stated(recipe.options))
        self._parsed |= {(source.name, source.sha256): source for source in sources}
        contents = {source.sha256: source.data for source in sources if source.sha256 and source.data}
        self.journal.record(recipe, summary or change_text(before, recipe), contents, as_trial=as_trial)

    def choose(self, **options: Any) -> None:
        self.change(options=replace(self.options, **options))

    def adjust(self, **settings: Any) -> None:
        self.change(settings=replace(self.settings, **settings))

    def rename(self, title: str) -> None:
        self.change(provenance=replace(self.recipe.provenance, title=title.strip()))

    @property
    def provenance(self) -> Provenance:
        """With the runs under their present names."""
        return run_provenance.as_named(self.recipe.provenance, self.options)

    def describe(self, run: str, key: str, text: str) -> None:
        """One field of a run, or of the dataset when `run` is blank."""
        self.change(
            provenance=run_provenance.with_field(self.recipe.provenance, self.options, run, key, text)
        )

    def release(self) -> None:
        """Give back the memory of the ratings. They are read again when asked for."""
        self._parsed, self._outcome, self._edited = {}, Outcome(), None
        self.focus = {key: each for key, each in self.focus.items() if key == "question"}

    @property
    def sources(self) -> tuple[Source, ...]:
        """A file that the workspace has lost has no `data`."""
        wanted = [(file.name, file.sha256) for file in self.files]
        self._parsed = {key: self._parsed.get(key) or self.parsed(*key) for key in wanted}
        return tuple(self._parsed[key] for key in wanted)

    def parsed(self, name: str, sha256: str) -> Source:
        """A file that the study has or had."""
        data = self.journal.content(sha256)
        try:
            return kept_source(name, data) if data else Source(name, sha256)
        except InputError:
            # Reading tries again, and reports the cause.
            return Source(name, sha256, data=data)

    @property
    def outcome(self) -> Outcome:
        """Read again only when the files or the reading options have changed."""
        inputs = (self.sources, self.recipe.options)
        if self._outcome.inputs != inputs:
            if self._outcome.inputs and not set(self._outcome.inputs[0]) <= set(inputs[0]):
                # The earlier reading holds ratings that have been taken away.
                self._outcome = Outcome(((), self._outcome.inputs[1]), self._outcome.options)
                self._edited = None
            if self.files:
                self._outcome = self._read()
        return self._outcome

    def _read(self) -> Outcome:
        earlier, kept, chosen = self._outcome, self.journal.reading, self.recipe.options
        options = (options_in(kept.options) if kept else None) or chosen
        outcome = replace(
            earlier, inputs=(self.sources, chosen), options=options, error=None, found_earlier=""
        )
        try:
            known = {(each.name, each.sha256): each for each in earlier.sources}
            sources = [self._readable(known.get((each.name, each.sha256), each)) for each in self.sources]
        except InputError as error:
            return outcome.failing(error)
        outcome = replace(outcome, sources=tuple(sources))
        outcome = outcome.read_as_before(self.recipe, kept) if kept else self._read_anew(outcome, earlier)
        if (found := outcome.found) and not (kept and kept.ratings):
            self.journal.keep_reading(to_keep(found))
        return outcome

    def _read_anew(self, outcome: Outcome, earlier: Outcome) -> Outcome:
        """An undo may go back to before readings were kept. The answers that were found then still hold."""
        chosen = self.recipe.options
        answers = earlier.inputs[1].changes_to(earlier.options) if earlier.inputs else {}
        if answers and self.journal.history[-1].undoes:
            answered = outcome.read(chosen.adding(_without(answers, earlier.inputs[1])))
            if not answered.error:
                return answered
        return outcome.read(chosen)

    def _readable(self, source: Source) -> Source:
        """A saved study comes without its edits, which are the recipe's."""
        if source.data is None:
            raise _lost(source.name)
        return (
            replace(source, study=source.study.original)
            if source.study
            else decoded(source, self.recipe.options)
        )

    @property
    def study(self) -> Study | None:
        reading = self.outcome.reading
        if reading is None:
            return None
        inputs = (reading, self.recipe.edits)
        if self._edited is None or self._edited.inputs != inputs:
            self._edited = Edited(inputs, *with_fitting_edits(reading.study, self.recipe.edits))
        study = self._edited.study
        described = run_provenance.only(self.provenance, {*study.all_runs, *study.original.all_runs})
        if study.provenance != described or study.decisions is not self.recipe.decisions:
            study = replace(study, provenance=described, decisions=self.recipe.decisions)
            self._edited = replace(self._edited, study=study)
        return self._edited.study

    def decide(self, decisions: Sequence[Decision]) -> None:
        if (study := self.study) and decisions:
            one = f"Decided {quoted(decisions[0].item)} as {quoted(decisions[0].label)}."
            summary = f"Decided {counted(len(decisions), 'item')}." if decisions[1:] else one
            self.change(summary, decisions=study.with_decisions(decisions).decisions)

    def take_sheet(self, rows: Sequence[Decision], person: str) -> list[Decision]:
        """Make the decisions of a sheet that overrule nobody, and return them. The others wait.

        A sheet does not say when it was downloaded, so any decision here may be newer than its row.
        """
        made = {(each.question, each.item): each for each in self.recipe.decisions}
        history = self.journal.history
        earlier = {(each.question, each.item) for change in history for each in decisions_in(change.old)}
        taken: list[Decision] = []
        waiting: list[Decision] = []
        for row in rows:
            key, signed = (row.question, row.item), replace(row, by=row.by or person)
            own = made.get(key)
            if own is None:
                (waiting if key in earlier else taken).append(signed)
            elif self.standing_label(own) != row.label or _are_two_notes(own.note, row.note):
                waiting.append(signed)
            elif (filled := replace(own, by=own.by or row.by, note=own.note or row.note)) != own:
                taken.append(filled)
        self.overruling = tuple(waiting)
        self.decide(taken)
        return taken

    def settle_overruling(self, rows: Sequence[Decision], *, take: bool) -> None:
        settled = set(rows)
        waiting, self.overruling = self.overruling, tuple(r for r in self.overruling if r not in settled)
        if take:
            self.decide([row for row in waiting if row in settled])

    def standing_label(self, decision: Decision) -> str | None:
        """The final label that a decision gives, or None when it no longer fits the study."""
        study = self.study
        if study is None or decision.question not in study.by_name:
            return None
        try:
            return checked(decision, study.by_name[decision.question]).label
        except InputError:
            return None

    def reopen(self, question: str, item: str) -> None:
        kept = tuple(each for each in self.recipe.decisions if (each.question, each.item) != (question, item))
        self.change(f"Took back the decision on {quoted(item)}.", decisions=kept)

    @property
    def unfit_edits(self) -> tuple[KeptEdit, ...]:
        """They are kept, as the files or choices that they fitted may come back."""
        return self._edited.unfit if self.study and self._edited else ()

    @property
    def applied_edits(self) -> tuple[KeptEdit, ...]:
        unfit = self.unfit_edits
        return tuple(each for each in self.recipe.edits if each not in unfit)

    def drop_edits(self, edits: Sequence[KeptEdit]) -> None:
        self.change(edits=tuple(each for each in self.recipe.edits if each not in edits))

    def edit(self, make: Callable[[Study], Study]) -> None:
        """Add the edits that `make` does to the study as it is now, with what other tabs have changed."""
        self.journal.catch_up()
        study = self.study
        if study is None or self.outcome.error:
            raise InputError(_UNREAD.format("edited"))
        edited, unfit = make(study), self.unfit_edits
        edits = with_edits(self.recipe.edits, edited.edits[len(study.edits) :])
        self.change(edits=edits, decisions=edited.decisions)
        if self.recipe.edits == edits:
            # The other questions keep what has been computed for them.
            self._edited = Edited((self.outcome.reading, edits), edited, unfit)

    @property
    def new_edits(self) -> tuple[Edit, ...]:
        """Those that the saved study, if there is one, does not make by itself."""
        applied = tuple(each.edit for each in self.applied_edits)
        opened = next((source.study.edits for source in self.sources if source.study), ())
        return applied[len(opened) :] if applied[: len(opened)] == opened else applied

    def content(self, file: KeptFile) -> bytes:
        held = self._parsed.get((file.name, file.sha256))
        if data := held.data if held else self.journal.content(file.sha256):
            return data
        raise _lost(file.name)

    @property
    def contents(self) -> Mapping[str, bytes]:
        return {file.sha256: self.content(file) for file in self.files}

    def as_saved_study(self, *, with_originals: bool = False) -> bytes:
        """The study as it is now. Refused where the file would hold an earlier state, or a part."""
        analysis, failures = self.analysis, self.outcome.planned.failures
        if analysis is None or self.outcome.error:
            raise InputError(_UNREAD.format("saved"))
        if failures and not with_originals:
            raise InputError(
                f"The study was not saved, as {names(each.name for each in failures)} cannot be read and "
                "would be missing. Correct or remove that on the Data page."
            )
        originals = None
        if with_originals:
            kept, recipe = self.journal.reading, replace(self.recipe, options=self.options)
            originals = Originals(recipe, self.contents, kept.stated if kept else "")
            # Or the file could not be opened again. The ratings need room beside the originals.
            size, fix = sum(map(len, originals.contents.values())), "Hand the original files over separately."
            limits.check(size, limits.UNPACKED_BYTES / 2, "bytes of original files", "The study", fix)
        content = to_saved_study(analysis.whole.study, analysis.settings, originals)
        self.saved = self.recipe
        return content

    @property
    def analysis(self) -> Analysis | None:
        study = self.study
        return Analysis(study, self.settings) if study else None

    @property
    def question(self) -> str | None:
        """The one that is picked on every page; None for all, or while there is only one."""
        name, known = self.focus.get("question"), self.outcome.questions
        return name if name in known and len(known) > 1 else None

    def picked(self, analysis: Analysis) -> Analysis:
        """The picked question's results; the main one's while none is."""
        name = self.question
        return analysis.of(name) if name and name in analysis.study.by_name else analysis

    def choose_for_question(self, **options: Any) -> None:
        """For the picked question alone, if there is one."""
        self.choose(**(self.options.in_questions([self.question], options) if self.question else options))

    @property
    def question_options(self) -> ReadOptions:
        return (
            self.options.for_question(self.question, self.outcome.questions)
            if self.question
            else self.options
        )


def _without(answers: Mapping[str, Any], chosen: ReadOptions) -> dict[str, Any]:
    """The answers without the user's own entries in each list."""
    return {
        name: tuple(each for each in value if each not in getattr(chosen, name))
        if isinstance(value, tuple)
        else value
        for name, value in answers.items()
    }


def _are_two_notes(one: str, other: str) -> bool:
    return bool(one and other) and folded(one) != folded(other)


def _lost(name: str) -> InputError:
    return InputError(
        f"The workspace’s copy of {name} is missing or damaged. Upload that file again, or remove it "
        "from the study."
    )
