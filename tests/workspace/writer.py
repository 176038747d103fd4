"""`python -m tests.workspace.writer FOLDER` runs the dashboard's changes in processes that a test can kill.

It imports everything once, and forks a process for each line of input: `FIRST LAST` are the steps to take.
"""

import os
import sys
from pathlib import Path

from reliability.dashboard import files
from tests.workspace.tabs import sheet, tab, upload

STUDIES = 3


def take_step(folder, step):
    """Steps go round the studies. Each study's first is an upload, and so is a third of the rest."""
    name = f"study {step % STUDIES}"
    found = tab(folder).store.listings(name)
    space = tab(folder, found[0].id if found else None)
    dataset, kind = space.current, step // STUDIES % 6
    if kind in (0, 3):
        upload(space, **{f"{name} step {step}": sheet(step, items=600)})
    elif kind == 1:
        dataset.adjust(seed=step)
    elif kind == 2:
        dataset.describe("", "pay", f"step {step}")
    elif kind == 4:
        dataset.choose(missing=(f"step {step}",))
    else:
        files.remove(dataset, dataset.files[0].id)
    assert not dataset.journal.unwritten


def tell(*words):
    os.write(1, f"{' '.join(map(str, words))}\n".encode())


if __name__ == "__main__":
    upload(tab(None), warm=sheet())
    for line in sys.stdin:
        if child := os.fork():
            os.waitpid(child, 0)
            tell("ended", child)
            continue
        tell("started", os.getpid())
        for step in range(*map(int, line.split())):
            take_step(Path(sys.argv[1]), step)
            tell("confirmed", step)
        os._exit(0)
