"""One random study in every layout, read with no options, is right or asks. It is never wrong."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.reading import FIRST, RIGHT, WRONG, is_right, outcome, read
from benchmarks.simulated_files import LAYOUTS
from reliability import InputError

SEEDS = range(10)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_layout_is_wrong(layout):
    found = {seed: outcome(LAYOUTS[layout], seed) for seed in SEEDS}
    assert [seed for seed, each in found.items() if each == WRONG] == []
    counts = Counter(found.values())
    assert counts[RIGHT] + counts[FIRST] >= 0.6 * len(SEEDS)


@pytest.mark.parametrize(
    ("layout", "seed"),
    [
        ("question column", 20092),
        ("question column", 30136),
        ("votes per label", 10116),
        ("row per rater", 11),
        ("row per rater", 26),
        ("rater beside rating", 10),
    ],
)
def test_rare_coincidences_are_not_passed_over(layout, seed):
    assert outcome(LAYOUTS[layout], seed) != WRONG


def renamed(study, seed):
    """With raters, items and worded labels called as columns, criteria and occasions are."""
    names = "Florence Lawrence Clarence Lang Case Post Gold Week Max Page Tone Topic".split()  # noqa: SIM905
    rater = dict(zip(study.raters, random.Random(seed).sample(names, len(study.raters)), strict=True))
    item = {
        name: f"{random.Random(seed).choice(['doc ', 'q', ''])}{nth}" for nth, name in enumerate(study.items)
    }
    labels = {
        question: {
            (item[i], rater[r]): f"{label[::-1]}_" if label.isalpha() else label
            for (i, r), label in own.items()
        }
        for question, own in study.labels.items()
    }
    return replace(study, raters=list(rater.values()), items=list(item.values()), labels=labels)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_renaming_raters_items_and_labels_never_changes_a_result(layout):
    plain = LAYOUTS[layout]
    for seed in range(20, 26):
        assert outcome(plain, seed, lambda study, seed=seed: renamed(study, seed)) != WRONG


def test_a_changed_label_or_a_lost_rater_is_not_right():
    layout = LAYOUTS["row per rating"]
    study = layout.simulate(0)
    files = layout.write(study)
    try:
        found = read(files, {"level": "nominal"})
    except InputError as error:
        found = read(files, {"level": "nominal", **error.fixes[0].options})
    assert is_right(found, study, with_raters=True)
    changed = study.only | {next(iter(study.only)): "another"}
    fewer = {key: label for key, label in study.only.items() if key[1] != study.raters[0]}
    for labels in (changed, fewer):
        assert not is_right(found, replace(study, labels={"label": labels}), with_raters=True)
