"""Browser tabs without a browser, and small simulated files to drop on them."""

import random

from reliability.dashboard.workspace import Workspace
from reliability.storage.workspace.store import StudyStore
from tests.files import as_csv

LABELS = ("cat", "dog", "bird")


def sheet(seed=0, header=("item", "rater", "label", "note"), items=12):
    rng = random.Random(seed)
    rows = [
        [f"i{item}", f"r{rater}", LABELS[(item + (rng.random() < 0.25)) % 3], f"n{seed}"]
        for item in range(items)
        for rater in range(3)
    ]
    return as_csv([header, *rows]).encode()


def pets_and_tones(seed=0):
    """Two questions, on which the three raters agree for every third item only."""
    rng = random.Random(seed)
    pets, tones = (*LABELS, "fish"), ("warm", "cold", "flat", "sharp")
    rows = [
        (f"i{item}", f"r{rater}", pets[(item + off) % 4], tones[(item // 2 + off) % 4])
        for item in range(12)
        for rater in range(3)
        for off in [rng.randrange(3) if item % 3 else 0]
    ]
    return as_csv([("item", "rater", "pet", "tone"), *rows]).encode()


def essays():
    """A scale from 1 to 5 with a few 99s, and raters under a heading that does not say so."""
    rng = random.Random(0)
    rows = [
        (f"e{item}", f"r{(item + seat) % 6}", 99 if item % 10 == seat == 2 else mark)
        for item in range(40)
        for seat in range(3)
        for mark in [min(5, max(1, item % 5 + 1 + rng.choice([-1, 0, 1])))]
    ]
    return as_csv([("essay", "desk", "score"), *rows]).encode()


def tab(folder, study=None, person="", quota=None):
    space = Workspace(StudyStore(folder, person, quota))
    if study:
        space.open(study)
    return space


def upload(space, **files):
    """The names get the ending .csv, unless they have one."""
    space.receive([(name if "." in name else f"{name}.csv", data) for name, data in files.items()])
    space.take_in()
    return space.current


def on_disk(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
