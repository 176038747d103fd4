"""Interrupts, full disks and closed pipes, on the real program where the process matters."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import reliability
from tests.files import as_csv, read

RATINGS = "item,rater,label\n1,a,x\n1,b,x\n2,a,y\n2,b,y\n3,a,x\n3,b,y\n"
# One native call that takes minutes, in the main thread and in another, with a file half written.
BUSY = """
import hashlib, pathlib, sys, threading
from reliability import interruption
interruption.stop_when_interrupted()
draft = pathlib.Path(sys.argv[1])
interruption.drafts.add(draft)
draft.touch()
work = lambda: hashlib.pbkdf2_hmac("sha256", b"", b"", 10**9)
threading.Thread(target=work).start()
print(flush=True)
work()
"""


@pytest.fixture
def ratings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ratings.csv").write_text(RATINGS)
    return "ratings.csv"


def started(*words, **streams):
    return subprocess.Popen(
        [sys.executable, *map(str, words)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(reliability.__file__).parents[1])},
        # The tests may themselves run as a background job, which ignores interrupts.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def interrupted(process):
    process.send_signal(signal.SIGINT)
    try:
        return process.wait(1), process.stderr.read()
    finally:
        process.kill()


def test_an_interrupt_waits_for_no_native_call_or_thread(tmp_path):
    with started("-c", BUSY, tmp_path / "draft") as process:
        process.stdout.readline()
        time.sleep(0.1)
        assert interrupted(process) == (130, "")
    assert not list(tmp_path.iterdir())


def test_an_interrupted_command_has_status_130(tmp_path):
    os.mkfifo(pipe := tmp_path / "ratings.csv")
    # Opening the pipe returns once the program reads from it.
    with started("-m", "reliability", "score", pipe) as process, pipe.open("w"):
        assert interrupted(process) == (130, "")


def test_a_full_disk_on_standard_output_is_no_failed_gate(ratings):
    with Path("/dev/full").open("w") as full:
        process = started("-m", "reliability", "score", ratings, "--json", "out.json", stdout=full)
    said = process.communicate()[1]
    assert process.returncode == 2
    assert said.splitlines()[-1] == "Error: standard output cannot be written: No space left on device."
    assert json.loads(Path("out.json").read_text())["level"] == "nominal"


def test_a_closed_pipe_stops_no_other_output(ratings):
    unread, pipe = os.pipe()
    os.close(unread)
    process = started("-m", "reliability", "score", ratings, "--json", "out.json", stdout=pipe, stderr=pipe)
    os.close(pipe)
    assert process.wait() == 141
    assert Path("out.json").exists()


@pytest.mark.parametrize(
    ("flag", "path", "cause"),
    [
        ("--pdf", "nowhere/a.pdf", "no such folder"),
        ("--pdf", ".", "it is a folder"),
        ("--html", "new/", "it is a folder"),
        ("--json", "ratings.csv/a.json", "Not a directory"),
        ("--xlsx", "x" * 300, "too long"),
        ("--latex", "/proc/table.tex", "cannot be written"),
        ("--queue", "next.pdf", "csv, xlsx, json or zip"),
        ("--final-labels", "labels.docx", "parquet"),
    ],
)
def test_outputs_are_checked_before_anything_is_read(flag, path, cause, cli, ratings):
    result = cli("score", "absent.csv", "--methods", "methods.txt", flag, path)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert [each.name for each in Path().iterdir()] == [ratings]


def test_an_output_replaces_no_file_that_an_option_names(cli, ratings):
    Path("about.toml").write_text('pay = "hourly"')
    assert cli("score", ratings, "--provenance", "about.toml", "--json", "about.toml").exit_code == 2


def test_the_other_outputs_are_written_when_one_fails(cli, ratings):
    outputs = ("--json", "/dev/full", "--final-labels", "a.conll", "--save", "a.reliability")
    result = cli("score", ratings, *outputs, "--fail-under", "alpha=0.9")
    assert result.exit_code == 2
    assert "Error: --json: /dev/full cannot be written: No space left" in result.stderr
    assert "Failed: the lowest alpha" in result.stderr
    assert result.stderr.endswith("Not written: --json and --final-labels.\n")
    assert reliability.read("a.reliability").labels == ["x", "y"]


@pytest.mark.parametrize("options", [{}, {"item": "item"}, {"run": "run"}])
def test_too_many_runs_are_refused_for_that_reason(options):
    rows = [(run, item, who, "xy"[run * item % 2]) for run in range(101) for item in range(4) for who in "ab"]
    with pytest.raises(reliability.InputError, match="limit of 100 runs"):
        read(as_csv([("run", "item", "rater", "label"), *rows]), **options)


def test_a_run_id_for_each_rater_is_no_run():
    rows = [(f"s{n}", item, f"w{n}", "xy"[n * item % 2]) for n in range(101) for item in range(4)]
    assert len(read(as_csv([("run_id", "item", "rater", "label"), *rows])).run_names) == 1
