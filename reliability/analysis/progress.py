"""Computing what the scorecard shows, step by step and on several cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from reliability.analysis.pair_results import PairResults, revisited
from reliability.analysis.raters import out_of_line, profile_columns
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import RunResults

Step = Callable[[], object]
# Each thread holds its own large arrays, and more of them would mostly wait for the interpreter.
MOST_THREADS = 2
# On smaller arrays, threads spend more time handing the interpreter over than they save.
RATINGS_FOR_THREADS = 100_000
RATINGS_TO_SPARE_MEMORY = 2_000_000
_OF_EVERY_PAIR = ("replication", "stability", "ground_truth", "label_shift", "difference", "category_xrrs")


def work_through(analysis: Analysis, others: Iterable[Analysis] = ()) -> Iterator[float]:
    """The share done, after each step of computing one question in full and the overview of `others`.

    Closing the iterator early drops the steps not yet begun.
    """
    questions = [analysis, *(each for each in others if each is not analysis)]
    steps = [*_steps(analysis), *_details(analysis), *(s for each in questions[1:] for s in _steps(each))]
    is_large = _largest_run(analysis) >= RATINGS_FOR_THREADS
    return _by_threads(steps, min(os.cpu_count() or 1, MOST_THREADS) if is_large else 1)


def _largest_run(analysis: Analysis) -> int:
    return max(len(run.data.records) for run in analysis.runs)


def _by_threads(steps: list[Step], threads: int) -> Iterator[float]:
    pool = ThreadPoolExecutor(threads)
    try:
        for done, step in enumerate(as_completed(map(pool.submit, steps)), start=1):
            step.result()
            yield done / len(steps)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _steps(analysis: Analysis) -> list[Step]:
    return [
        partial(revisited, analysis),
        *(partial(_score_run, run) for run in analysis.runs),
        *(partial(_score_pair, pair) for pair in analysis.pairs),
    ]


def _details(analysis: Analysis) -> list[Step]:
    """The steps for a large study that the advice and the JSON would compute one after the other."""
    is_worth_it = RATINGS_FOR_THREADS <= _largest_run(analysis) < RATINGS_TO_SPARE_MEMORY
    pairs = analysis.successive_pairs if is_worth_it else []
    return [
        *(partial(getattr, pair, "item_changes") for pair in pairs),
        *(partial(profile_columns, run) for run in analysis.runs),
        *(partial(getattr, pair, "xrr_of_different_raters") for pair in pairs),
    ]


def _score_run(run: RunResults) -> object:
    return (
        run.categories,
        run.coefficients,
        run.beside_alpha,
        run.variability,
        run.power,
        run.forecast,
        out_of_line(run),
    )


def _score_pair(pair: PairResults) -> object:
    return [getattr(pair, name) for name in _OF_EVERY_PAIR]
