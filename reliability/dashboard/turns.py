"""A bound on heavy work: large studies take turns, first come first served, and say so while they wait."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from reliability.dashboard.text import say
from reliability.notices.wording import counted

# Each holds its own large arrays, and more of them would mostly wait for the interpreter.
AT_ONCE = 2
SECONDS_BETWEEN_REPORTS = 0.4


class Line:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._threads: list[int] = []
        self._moved = threading.Condition()

    @contextmanager
    def turn(self, report: Callable[[int], object]) -> Iterator[None]:
        """Waits for a turn. `report` is told how many must finish first, and may raise to leave the line."""
        me = threading.get_ident()
        if me in self._threads:
            yield
            return

        def ahead() -> int:
            return max(self._threads.index(me) + 1 - self._at_once, 0)

        with self._moved:
            self._threads.append(me)
        try:
            while True:
                with self._moved:
                    if self._moved.wait_for(lambda: not ahead(), SECONDS_BETWEEN_REPORTS):
                        break
                    waiting_for = ahead()
                report(waiting_for)
            yield
        finally:
            with self._moved:
                self._threads.remove(me)
                self._moved.notify_all()


_LINE = Line(AT_ONCE)


@contextmanager
def taking_turns(is_heavy: bool) -> Iterator[None]:
    place = st.empty()

    def report(ahead: int) -> None:
        with place:
            others = counted(ahead, "other large study", "other large studies")
            say(f"The server is busy. Your turn comes after {others}.", "info")

    if not is_heavy:
        yield
        return
    with _LINE.turn(report):
        place.empty()
        yield
