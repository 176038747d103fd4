"""Worker processes change nothing but the time. Each test starts a process, as only our own may fork."""

import os
import signal
import sys

import pandas as pd
import psutil
import pytest

from tests.files import DEMOS
from tests.results import pdf_pages
from tests.test_failing_cleanly import started

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked on Linux only.")

# Any study goes to workers, and what fails there is not done again.
IN_WORKERS_ALONE = """
from contextlib import nullcontext
from reliability import workers
from reliability.analysis import progress
from reliability.cli import output, run
workers._workers, progress.RUNS_FOR_WORKERS = 2, 1
workers.suppress = output.suppress = lambda _: nullcontext()
raise SystemExit(run())
"""
TASKS = """
import os, signal, time
from reliability import interruption, workers
interruption.stop_when_interrupted()
workers._workers, parent = 2, os.getpid()
def in_workers(*tasks):
    return list(workers.side_by_side(tasks))
"""
OUTPUTS = {"--json": "a.json", "--pdf": "a.pdf", "--xlsx": "a.xlsx", "--final-labels": "a.csv"}


def written(folder):
    sheets = pd.read_excel(folder / "a.xlsx", sheet_name=None, engine="calamine")
    return (
        [(folder / name).read_text(encoding="utf-8") for name in ("a.json", "a.csv")],
        pdf_pages((folder / "a.pdf").read_bytes()),
        {name: sheet.to_csv() for name, sheet in sheets.items()},
    )


@pytest.mark.parametrize("key", ["tickets", "word-pairs", "articles", "summaries", "entities"])
def test_the_outputs_are_those_of_one_process(key, cli, tmp_path, monkeypatch):
    words = ["score", *DEMOS[key].paths, *(word for output in OUTPUTS.items() for word in output)]
    for name in ("forked", "alone"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "forked")
    forked = started("-c", IN_WORKERS_ALONE, *words)
    monkeypatch.chdir(tmp_path / "alone")
    alone = cli(*words)
    assert (forked.communicate()[1], forked.returncode) == (alone.stderr, 0)
    assert written(tmp_path / "forked") == written(tmp_path / "alone")


@pytest.mark.parametrize("mishap", ["1 / 0", "os.kill(os.getpid(), signal.SIGKILL)", "lambda: 'not pickled'"])
def test_what_fails_in_a_worker_is_done_again(mishap):
    tasks = f"lambda: 1, lambda: 2 if os.getpid() == parent else {mishap}, lambda: 3"
    assert started("-c", f"{TASKS}print(in_workers({tasks}))").communicate() == ("[1, 2, 3]\n", "")


@pytest.mark.parametrize("starter", ["os.fork", "threading.Thread.start"])
def test_the_work_is_done_where_no_process_or_thread_may_start(starter):
    refusal = f"import threading\ndef refuse(*_): raise BlockingIOError\n{starter} = refuse\n"
    process = started("-c", f"{TASKS}{refusal}print(in_workers(lambda: 1, lambda: 2, lambda: 3))")
    assert process.communicate(timeout=30) == ("[1, 2, 3]\n", "")


def test_an_error_is_raised_as_without_workers():
    said = started("-c", f"{TASKS}in_workers(lambda: 1, lambda: 1 / 0)").communicate()[1]
    assert said.count("Traceback") == 1
    assert said.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_workers_and_their_own_end_with_the_command(stop, status):
    wait = "lambda: (os.write(1, b'begun\\n'), time.sleep(600))"
    with started("-c", f"{TASKS}in_workers(lambda: in_workers({wait}), {wait})") as process:
        assert [process.stdout.readline() for _ in range(2)] == ["begun\n"] * 2
        workers = psutil.Process(process.pid).children(recursive=True)
        assert len(workers) == 3
        # A terminal interrupts every process of the command.
        for pid in [*(each.pid for each in workers if stop == signal.SIGINT), process.pid]:
            os.kill(pid, stop)
        # The pipes close once the last worker has gone.
        assert (process.communicate(timeout=30), process.returncode) == (("", ""), status)
