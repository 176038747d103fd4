"""Who is in which run: renaming and leaving out runs, placing model judges, and raters' seats."""

from collections import defaultdict

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.ratings import JUDGES, RUNS_LEFT_OUT, RUNS_POOLED, RUNS_RENAMED
from reliability.reading.ratings.draft import Draft
from reliability.stats.arrays import distinct_rows
from reliability.study import limits
from reliability.study.column import Column
from reliability.study.edits import known_names
from reliability.study.options import ReadOptions
from reliability.study.records import Records


def choose_runs(draft: Draft, options: ReadOptions, everywhere: list[str]) -> Draft:
    """`everywhere` are the runs of all questions, as one may not have been asked in each."""
    if options.skip_run:
        skipped = known_names(list(options.skip_run), everywhere, "run")
        draft.ledger.note(RUNS_LEFT_OUT(runs=skipped))
        draft = draft.drop(draft["run"].where(skipped.__contains__), "run left out")
        if not len(draft.origin):
            raise InputError("Every run is left out. Correct --skip-run.")
    if options.rename_run:
        known_names([old for old, _ in options.rename_run], everywhere, "run")
        renamed = {old: new.strip() or old for old, new in options.rename_run}
        if changes := [(old, new) for old, new in renamed.items() if old != new]:
            draft.ledger.note(RUNS_RENAMED(changes=changes))
        pools = defaultdict(list)
        for name in draft["run"].tally():
            pools[renamed.get(name, name)].append(name)
        for pool in (pool for pool in pools.values() if len(pool) > 1):
            draft.ledger.note(RUNS_POOLED(runs=pool))
        draft = draft.put(run=draft["run"].map(lambda name: renamed.get(name, name)))
    fix = "If the files are pieces of one run or one rater each, say so with --files."
    limits.check(draft["run"].distinct, limits.RUNS, "runs", "The study", fix)
    return draft


def place_judges(draft: Draft, judges: tuple[str, ...]) -> Draft:
    """A judge that came as a run of its own is compared with the humans of every run."""
    if not judges:
        return draft
    run, is_judge = draft["run"], draft["rater"].where(judges.__contains__)
    human_runs = np.unique(run.codes[~is_judge])
    if not len(human_runs):
        raise InputError(
            "Every rater is marked as a judge with --judge. Judges are compared with humans, so add their "
            "ratings."
        )
    apart = ~np.isin(run.codes, human_runs)
    alone = draft.take(apart)
    copies = [
        alone.put(run=Column(np.full(len(alone.origin), code, dtype=np.int32), run.values))
        for code in human_runs
    ]
    draft.ledger.note(JUDGES(judges=judges))
    return Draft.concat([draft.take(~apart), *copies]) if apart.any() else draft


def with_seats_apart(records: Records, judges: tuple[str, ...]) -> Records:
    """An ID that occurs in several runs gets each run's name."""
    rater, run = records["rater"], records["run"]
    example, seat = distinct_rows(rater.codes, run.codes)
    runs_of = np.bincount(rater.codes[example], minlength=len(rater.values))
    names = [
        f"{rater[row]} ({run[row]})"
        if runs_of[rater.codes[row]] > 1 and rater[row] not in ("", *judges)
        else rater[row]
        for row in example.tolist()
    ]
    return records.put(rater=Column.of(names).take(seat))
