"""Many small tasks on several cores.

Threads do not help with those, as they wait for the interpreter. Forked processes do, and need no copy of
the study. Forking is safe only on Linux, and only in a process that is ours, so the command line opts in.
"""

import ctypes
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
MOST_WORKERS = 4
_SET_PARENT_DEATH_SIGNAL = 1
_workers = 1
_tasks: Sequence[Callable[[], Any]] = ()


def allow_workers() -> None:
    global _workers
    if sys.platform == "linux":
        _workers = min(len(os.sched_getaffinity(0)), MOST_WORKERS)


def has_workers() -> bool:
    return _workers > 1


def side_by_side(tasks: Sequence[Callable[[], T]]) -> Iterator[T]:
    """The tasks' results, in order. What a worker changes is lost, and what it returns is pickled.

    Once a worker fails, the tasks that are left run here, so an error is raised as without workers.
    """
    done = 0
    if has_workers():
        with suppress(Exception):
            for result in _from_workers(tasks):
                done += 1
                yield result
    for task in tasks[done:]:
        yield task()


def _from_workers(tasks: Sequence[Callable[[], T]]) -> Iterator[T]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(_workers, get_context("fork"), _start, (tasks, os.getpid())) as pool:
        yield from pool.map(_run, range(len(tasks)))


def _start(tasks: Sequence[Callable[[], Any]], parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it."""
    global _tasks
    _tasks = tasks
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def _run(nth: int) -> Any:
    return _tasks[nth]()
