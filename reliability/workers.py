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
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
MOST_WORKERS = 4
_SET_PARENT_DEATH_SIGNAL = 1
_workers = 1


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
    """The standard library's pools need threads, and hang when a cap on memory lets none start."""
    from multiprocessing import connection, get_context

    fork, processes = get_context("fork"), []
    unstarted = iter(range(len(tasks)))
    running: dict[Any, int] = {}
    results: dict[int, T] = {}

    def hand_out(pipe: "Connection") -> None:
        if (nth := next(unstarted, None)) is not None:
            pipe.send(nth)
            running[pipe] = nth

    try:
        for _ in tasks[:_workers]:
            ours, theirs = fork.Pipe()
            with theirs:
                process = fork.Process(target=_work, args=(tasks, theirs, os.getpid()))
                process.start()
            processes.append((process, ours))
            hand_out(ours)
        for nth in range(len(tasks)):
            while nth not in results:
                for pipe in cast("list[Connection]", connection.wait(running)):
                    results[running.pop(pipe)] = pipe.recv()
                    hand_out(pipe)
            yield results.pop(nth)
    finally:
        for process, pipe in processes:
            process.kill()
            process.join()
            pipe.close()


def _work(tasks: Sequence[Callable[[], Any]], pipe: "Connection", parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it. When it fails, it ends in silence."""
    with suppress(Exception):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        while os.getppid() == parent:
            pipe.send(tasks[pipe.recv()]())
