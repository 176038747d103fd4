"""Random use of the real pages, with restarts and a second tab: the stored study is what the pages show.

Each action says what it should do to the stored study, and nothing else may change.
"""

import hashlib
import os
import random
import re
from dataclasses import replace

import pytest

from reliability.analysis.notices import edit_notices
from reliability.presentation.meaning import meaning
from tests.files import ratings
from tests.workspace.tabs import pets_and_tones

SEEDS = int(os.environ.get("RANDOM_VISITS", "2"))


def kept(dataset):
    """A study's recipe, as plain values."""
    recipe = dataset.recipe
    return {
        "files": {file.name: file.sha256 for file in recipe.files},
        "options": recipe.options,
        "edits": [each.edit for each in recipe.edits],
        "decisions": {(each.question, each.item): each.label for each in recipe.decisions},
        "title": recipe.provenance.title,
        "provenance": dict(recipe.provenance.dataset),
        "settings": recipe.settings,
        "report": dict(recipe.report),
    }


def scored(dataset):
    study = None if dataset.outcome.error else dataset.study
    columns = ("run", "item", "rater", "label")
    return study and {name: ratings(study.question(name), *columns) for name in study.questions}


class Person:
    """An action returns the new values of the parts of `kept` that it changes; None if it cannot be done."""

    def __init__(self, visit, seed):
        self.visit, self.rng, self.nth = visit, random.Random(seed), 0
        self.pages = visit().upload("a.csv", pets_and_tones())
        self.pages.dataset.choose(label=("pet", "tone"), columns="questions")
        self.pages.run()
        self.question, self.expected, self.earlier, self.undone = "pet", kept(self.pages.stored), [], []

    def act(self, action):
        self.nth += 1
        self.question = self.rng.choice(["pet", "tone"]) if self.rng.random() < 0.4 else self.question
        changes = action(self)
        if changes is not None and action not in (Person.undo, Person.redo):
            self.expect(changes)
        self.check()
        if action not in (Person.restart, Person.save) and not self.labels:
            self.recover()
        return changes is not None

    def recover(self):
        """From a study that has no files, or cannot be read."""
        self.act(Person.save)
        self.act(Person.restart)
        self.act(Person.undo if self.expected["files"] else self.rng.choice([Person.upload, Person.undo]))

    def go(self, page, view):
        picker = self.pages.go(page, view).fields.get("Question")
        if picker and not picker.disabled and picker.value != self.question:
            self.pages.enter("Question", self.question)
        return self.pages

    def expect(self, changes):
        if self.expected | changes != self.expected:
            self.earlier, self.undone = [*self.earlier, self.expected], []
            self.expected = self.expected | changes

    def check(self):
        pages, stored = self.pages, self.pages.stored
        assert kept(stored) == self.expected == kept(pages.dataset)
        assert scored(stored) == scored(pages.dataset)
        assert stored.title in pages.sentences
        if pages.place and not stored.outcome.error:
            self.check_page(stored)

    def check_page(self, stored):
        pages, (page, view) = self.pages, self.pages.place
        fields, analysis = {label: each.value for label, each in pages.fields.items()}, stored.analysis
        if page == "data":
            listed = [each.proto.popover.label.replace("\\", "") for each in pages.app.get("popover")]
            assert [name for name in listed if name.endswith(".csv")] == list(self.expected["files"])
            assert not analysis or meaning(analysis.original.study) in pages.sentences
        elif analysis:
            told = [each for each in pages.sentences if each.startswith("These results follow changes")]
            assert told == [each.message for each in edit_notices(analysis)]
        if not analysis or (view != "Provenance" and fields["Question"] != self.question):
            return
        if view == "Labels":
            assert pages.field_of(self.question, "missing").value == list(
                stored.options.for_question(self.question, ["pet", "tone"]).missing
            )
        if view == "Decided":
            made = [each for each in stored.recipe.decisions if each.question == self.question]
            listed = dict(re.findall(r"^“(i\d+)” is “(.*?)”", pages.text, re.MULTILINE))
            assert listed == {each.item: label for each in made if (label := stored.standing_label(each))}
        if view == "Provenance":
            assert fields["Dataset name"] == self.expected["title"]
            assert fields["Pay"] == self.expected["provenance"].get("pay", "")

    @property
    def labels(self):
        """The picked question's; none while it has no results."""
        dataset = self.pages.dataset
        study = None if dataset.outcome.error else dataset.study
        return study.question(self.question).labels if study and self.question in study.questions else []

    def meanwhile(self):
        """Another tab may change something after the page was drawn and before the click."""
        if self.rng.random() < 0.4:
            self.pages.stored.adjust(seed=self.nth)
            self.expect({"settings": replace(self.expected["settings"], seed=self.nth)})

    def chosen(self, **options):
        before = self.expected["options"]
        return {"options": replace(before, **before.in_questions([self.question], options))}

    def restart(self):
        before = self.pages
        self.pages = self.visit(before.dataset.id)
        self.go(*(before.place or ("data", "Labels")))
        return {}

    def upload(self):
        name, data = self.rng.choice(["a.csv", "b.csv"]), pets_and_tones(self.nth)
        was_empty = not self.expected["files"]
        self.go("data", "Labels").upload(name, data)
        if name in self.expected["files"]:
            self.meanwhile()
            self.pages.click("Replace the old file")
        files = self.expected["files"] | {name: hashlib.sha256(data).hexdigest()}
        return {"files": files} | (self.with_names_for(files) if was_empty else {})

    def remove(self):
        files = dict(self.expected["files"])
        nth = self.rng.randrange(len(files))
        del files[list(files)[nth]]
        self.go("data", "Labels")
        self.meanwhile()
        self.pages.click("Remove this file", nth)
        return {"files": files} | (self.with_names_for(files) if files else {})

    def with_names_for(self, files):
        options = self.expected["options"]
        named = [pair for pair in options.rename_run if f"{pair[0]}.csv" in files]
        return {"options": replace(options, rename_run=named)}

    def set_no_rating(self):
        if len(self.labels) < 3:
            return None
        field = self.go("data", "Labels").field_of(self.question, "missing")
        chosen = [] if field.value else [self.rng.choice(field.options)]
        self.meanwhile()
        field.set_value(chosen)
        self.pages.run()
        return self.chosen(missing=chosen)

    def break_the_reading(self):
        """Words are no interval scale."""
        self.go("data", "Labels").field_of(self.question, "level").set_value("interval")
        self.pages.run()
        return self.chosen(level="interval")

    def rename_a_label(self):
        renamed = dict(self.pages.dataset.question_options.rename)
        offered = self.go("data", "Labels").fields["Read these labels"].options
        if not (written := [label for label in offered if label not in renamed.values()]):
            return None
        old, new = self.rng.choice(written), f"name {self.nth}"
        self.meanwhile()
        self.pages.rename_labels([old], new)
        return self.chosen(rename=renamed | {old: new})

    def rename_a_run(self):
        options, run = self.expected["options"], self.go("data", "Runs").fields["Rename a run"].value
        name = self.rng.choice([f"run {self.nth}", *self.pages.dataset.study.all_runs])
        if name in (run, dict(options.rename_run).get(run)):
            return None
        self.pages.enter("New name", name)
        if name != f"run {self.nth}":
            self.pages.click("Keep them apart")
            return {}
        return {"options": replace(options, rename_run=dict(options.rename_run) | {run: name})}

    def edit_labels(self):
        if len(self.labels) < 3:
            return None
        merged = self.rng.sample(self.labels, 2)
        self.go("agreement", "What if").enter("Labels", merged)
        name = f"both {self.nth}"
        edit = self.pages.stored.study.merge_labels(merged, into=name, question=self.question).edits[-1]
        self.meanwhile()
        self.pages.type("Name of the merged label", name)
        self.pages.click("Apply this change")
        return {"edits": [*self.expected["edits"], edit]}

    def leave_a_rater_out(self):
        if len(raters := self.pages.dataset.study.all_raters) < 3:
            return None
        chosen = [self.rng.choice(raters)]
        self.go("raters", "What if").enter("What if I leave out these raters", chosen)
        edit = self.pages.stored.study.exclude_raters(chosen).edits[-1]
        self.meanwhile()
        self.pages.click("Apply this change")
        return {"edits": [*self.expected["edits"], edit]}

    def undo_the_last_edit(self):
        if not (applied := self.pages.dataset.applied_edits):
            return None
        left = [each.edit for each in self.pages.dataset.recipe.edits if each != applied[-1]]
        self.go("agreement", "What if").click("Undo the last edit")
        return {"edits": left}

    def decide(self):
        found = re.search(r"^Item “(i\d+)”$", self.go("decide", "One by one").text, re.MULTILINE)
        if not found:
            return None
        label = self.rng.choice(self.labels)
        self.meanwhile()
        self.pages.click(re.escape(label))
        self.go("decide", "Decided")
        return {"decisions": self.expected["decisions"] | {(self.question, found[1]): label}}

    def take_a_decision_back(self):
        if not self.go("decide", "Decided").buttons("Take back"):
            return None
        item = re.search(r"^“(i\d+)” (is|was)", self.pages.text, re.MULTILINE)[1]
        self.pages.click("Take back")
        return {
            "decisions": {k: v for k, v in self.expected["decisions"].items() if k != (self.question, item)}
        }

    def upload_decisions(self):
        """Only an item that nobody has decided may change."""
        items = self.pages.dataset.study.by_name[self.question].items
        rows = {(self.question, item): self.rng.choice(self.labels) for item in self.rng.sample(items, 4)}
        sheet = "question,item,label\n" + "".join(
            f"{q},{item},{label}\n" for (q, item), label in rows.items()
        )
        self.go("decide", "In a spreadsheet").upload("decisions.csv", sheet.encode())
        waiting = {(self.question, item) for item in re.findall(r"In the study, “(i\d+)”", self.pages.text)}
        taken = {key: label for key, label in rows.items() if key not in waiting}
        return {"decisions": taken | self.expected["decisions"]}

    def describe(self):
        label, text = self.rng.choice(["Dataset name", "Pay"]), f"text {self.nth}"
        self.go("report", "Provenance")
        self.meanwhile()
        self.pages.enter(label, text)
        return {"provenance": {"pay": text}} if label == "Pay" else {"title": text}

    def save(self):
        if not self.pages.buttons("Save study as a file"):
            return None
        self.pages.click("Save study as a file")
        dataset = self.pages.dataset
        assert (dataset.saved == dataset.recipe) == (dataset.outcome.error is None)
        return {}

    def undo(self):
        if not self.earlier:
            return None
        self.pages.click("Undo")
        self.undone.append(self.expected)
        self.expected = self.earlier.pop()
        return {}

    def redo(self):
        if not self.undone:
            return None
        self.pages.click("Redo")
        self.earlier.append(self.expected)
        self.expected = self.undone.pop()
        return {}


ACTIONS = [
    *(Person.upload, Person.remove, Person.set_no_rating, Person.break_the_reading, Person.rename_a_label),
    *(Person.rename_a_run, Person.leave_a_rater_out, Person.undo_the_last_edit, Person.take_a_decision_back),
    *(Person.upload_decisions, Person.describe, Person.save, Person.redo, Person.redo, Person.upload),
    *(Person.edit_labels, Person.decide, Person.undo, Person.restart) * 2,
]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_stored_study_is_always_what_the_pages_showed(visit, seed):
    """Every action comes up, in a random order; one that cannot be done yet is tried once more."""
    person = Person(visit, seed)
    put_off = [action for action in person.rng.sample(ACTIONS, len(ACTIONS)) if not person.act(action)]
    never = [action for action in put_off if not person.act(action)]
    assert len(never) < len(ACTIONS) / 3
    person.act(Person.restart)
