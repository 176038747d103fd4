"""The workspace: a long list of studies, reopening a large one, and keeping one change among thousands."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.frames import long_frame
from benchmarks.processes import seconds_of
from benchmarks.tables import print_table
from reliability.dashboard import study_list
from tests.browser.driver import Visitor, chromium, dashboard
from tests.workspace.tabs import sheet, tab, upload

ROUNDS, ENTRIES = 7, 5_000
Row = tuple[str, str, str, str, str]


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        rows = [
            listing(browser, folder),
            reopening(browser, folder),
            *changing(folder),
            deciding(browser, folder),
        ]
        print_table(("Work", "Time", "Beside it", "Target", "Met"), rows)


def _row(work: str, seconds: float, beside: str, target: str, most: float) -> Row:
    return work, f"{seconds:.3f} s", beside, target, "yes" if seconds <= most else "**no**"


def deciding(browser: Browser, folder: Path) -> Row:
    """From a key to the next item on the page."""
    long_frame(1_000_000).to_csv(path := folder / "to decide.csv", index=False)
    with dashboard(path) as server:
        visitor = Visitor(browser, server, "decide")

        def decide() -> None:
            with visitor.rerun():
                visitor.page.keyboard.press("1")

        seconds = seconds_of(decide, 2 * ROUNDS)
        visitor.shows(f"{2 * ROUNDS} decided so far")
        visitor.leave()
    return _row("Decide an item, at 1M ratings", seconds, "", "under 0.5 s", 0.5)


def listing(browser: Browser, folder: Path) -> Row:
    """The two servers are visited in turn, so that the machine's load is the same for both."""
    for size in (5, 500):
        for nth in range(size):
            dataset = upload(tab(folder / str(size)), **{f"study {nth}": sheet(nth)})
            # Those beyond the first page are never drawn, so any verdict will do.
            noted = study_list.note_summary(dataset, with_verdict=nth >= size - 10)
            dataset.journal.summarize(replace(noted, verdict=noted.verdict or "Not drawn."))
    with dashboard("--workspace", folder / "5") as short, dashboard("--workspace", folder / "500") as long:
        visitors, times = [Visitor(browser, server, "studies") for server in (short, long)], ([], [])
        for _ in range(ROUNDS):
            for visitor, own in zip(visitors, times, strict=True):
                visitor.open("Data")
                own.append(seconds_of(partial(visitor.open, "Studies"), 1))
        visitors[1].shows("You have 500 studies.")
        for visitor in visitors:
            visitor.leave()
    few, many = map(median, times)
    return _row("Open the list of 500 studies", many, f"5 studies: {few:.3f} s", "at most 2×", 2 * few)


def reopening(browser: Browser, folder: Path) -> Row:
    """Each time in a tab that has not had the study open, until its Data page is drawn."""
    path, uploads, reopenings = folder / "million.csv", [], []
    with dashboard() as server:
        for nth in range(ROUNDS):
            long_frame(1_000_000, runs=2, seed=nth).to_csv(path, index=False)
            first, later = Visitor(browser, server), Visitor(browser, server)
            uploads.append(seconds_of(partial(first.upload, path), 1))
            address = first.path
            first.leave()
            reopenings.append(seconds_of(partial(_follow, later, address), 1))
            later.shows("1,000,000 ratings")
            later.leave()
    uploading = median(uploads)
    beside = f"Uploading them: {uploading:.3f} s"
    return _row("Reopen a million ratings", median(reopenings), beside, "no slower", uploading)


def _follow(visitor: Visitor, address: str) -> None:
    """As the Back button does, so that neither time includes loading the page's scripts."""
    with visitor.rerun():
        visitor.page.evaluate(
            "address => { history.pushState({}, '', address); dispatchEvent(new PopStateEvent('popstate')) }",
            f"/{address}",
        )


def changing(folder: Path) -> Iterator[Row]:
    dataset, numbers = upload(tab(folder / "changes"), a=sheet()), count()

    def change() -> None:
        dataset.change("One more.", report={**dataset.recipe.report, str(next(numbers)): {"label": "cat"}})
        dataset.journal.catch_up()

    first = seconds_of(change, ROUNDS)
    for _ in range(ENTRIES):
        change()
    work = f"Keep a change after {ENTRIES:,} others, each with an entry"
    yield _row(work, seconds_of(change, ROUNDS), f"The first: {first:.3f} s", "under 0.5 s", 0.5)
