"""Do studies of the planned size succeed as often as the plan promises?

Each study is simulated rating by rating, and scored as any other is.
"""

import time
from dataclasses import replace

import numpy as np

from benchmarks.tables import print_table
from reliability.analysis.study_plan import Aim, Plan, plan
from reliability.stats import kinds, new_raters
from reliability.stats.alpha import alpha
from reliability.stats.counts import Ratings
from reliability.stats.metric import Metric

AIMS = (
    Aim(),
    Aim(0.6, 0.4, ratings_per_item=2),
    Aim(0.7, 0.6, ("0.9", "0.1"), 5),
    Aim(0.9, 0.667, ("0.4", "0.3", "0.2", "0.1"), power=0.9),
    Aim(0.5, 0.2, ("0.97", "0.03")),
    Aim(0.5, 0.4, ("0.05",) * 20, 5, power=0.6),
)


def simulated(aim: Aim, size: Plan, random: np.random.Generator, *, varied: bool) -> Ratings:
    """Each rater knows the true label with a chance of their own, if they are `varied`, and else guesses."""
    shares, mean = np.array(aim.shares, dtype=float), aim.expect**0.5
    skill = np.full(size.raters, mean)
    if varied:
        # Alpha is the squared mean skill, so this spread gives it that of public pools.
        sd = new_raters.RaterDoubt.typical(aim.expect, 1).variance ** 0.5 * (1 - aim.expect**2) / (2 * mean)
        weight = mean * (1 - mean) / sd**2 - 1
        skill = random.beta(mean * weight, (1 - mean) * weight, size.raters)
    item = np.repeat(np.arange(size.items), aim.ratings_per_item)
    rater = np.argsort(random.random((size.items, size.raters)))[:, : aim.ratings_per_item].ravel()
    truth, guess = (random.choice(len(shares), count, p=shares) for count in (size.items, len(item)))
    value = np.where(random.random(len(item)) < skill[rater], truth[item], guess)
    return Ratings(item, rater, value, size.items, size.raters, len(shares))


def success(aim: Aim, size: Plan, studies: int, *, varied: bool) -> float:
    """The share of simulated studies whose interval lies above the bar."""
    random, metric, lows = np.random.default_rng(1), Metric(kinds.NOMINAL), []
    for _ in range(studies):
        ratings = simulated(aim, size, random, varied=varied)
        found = alpha(ratings.counts, metric)
        if not aim.fixed_raters:
            found = new_raters.widened(found, new_raters.alpha_doubt(new_raters.within_run(ratings, metric)))
        lows.append(found.low or -1)
    return float(np.mean(np.array(lows) > aim.show))


def _row(aim: Aim, studies: int) -> list[str]:
    started = time.process_time()
    size = plan(aim)
    seconds = time.process_time() - started
    shares = ", ".join(aim.shares) if len(aim.shares) < 5 else f"{len(aim.shares)} equal"
    return [
        f"{aim.expect:g} above {aim.show:g}",
        shares,
        str(aim.ratings_per_item),
        "fixed" if aim.fixed_raters else str(size.raters),
        f"{size.items:,}",
        f"{size.power:.2f}",
        "–" if aim.fixed_raters else f"{success(aim, size, studies, varied=True):.2f}",
        f"{success(aim, size, studies, varied=False):.2f}",
        f"{seconds:.1f}",
    ]


def main(studies: int = 1500) -> None:
    print_table(
        (
            "Alpha",
            "Shares",
            "Ratings an item",
            "Raters",
            "Items",
            "Promised",
            "Raters differ",
            "Raters alike",
            "Seconds",
        ),
        [_row(replace(aim, fixed_raters=fixed), studies) for fixed in (False, True) for aim in AIMS],
    )
