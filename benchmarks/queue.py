"""Replays of real studies: does the queue beat even allocation, keep its promise, and is confidence right?

Each full run is one replay. Its ratings are dealt in random order, three an item to start with.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from benchmarks import public_data, stopping_rules
from benchmarks.stopping_rules import START
from benchmarks.tables import print_table
from reliability.analysis.queue import promised, promised_range
from reliability.stats.allocation import Allocation, evenly
from reliability.stats.arrays import Floats, Ints
from reliability.stats.counts import Counts
from reliability.stats.forecast.curve import forecast
from reliability.stats.ground_truth import ground_truth, ground_truth_terms
from reliability.stats.metric import Metric
from reliability.stats.prospects import MOST_MORE, prospects
from reliability.stats.votes import final_labels

# Small datasets are dealt more often, until this many items were dealt from each run.
ITEMS_DEALT, DEALS = 8000, (10, 40)
ONE_ROUND, A_ROUND, ROUNDS = 2, 0.5, 12
EVEN_TO_MATCH = (7, 9, 11, 13)
STEPS = np.arange(MOST_MORE + 1)


class Replay:
    def __init__(self, counts: Counts, metric: Metric, rng: np.random.Generator) -> None:
        item, value = (np.repeat(each, counts.count.astype(int)) for each in (counts.item, counts.value))
        order = np.lexsort((rng.random(len(item)), item))
        self.item, self.value, self.counts, self.metric = item[order], value[order], counts, metric
        self.nth = np.arange(len(item)) - (np.cumsum(counts.sizes) - counts.sizes)[self.item]
        self.seed = int(rng.integers(1 << 30))

    def first(self, sizes: Ints | int) -> Counts:
        kept = self.nth < np.broadcast_to(sizes, self.counts.n_items)[self.item]
        return Counts.tally(self.item[kept], self.value[kept], self.counts.n_items, self.counts.n_values)

    def outlook(self, sizes: Ints | int):
        return prospects(self.first(sizes), self.first(START), self.metric, self.seed)

    def _bought(self, gains: Floats, sizes: Ints, budget: int) -> Ints:
        """An item cannot get more ratings than the real run has, and the buyer knows it."""
        left = (self.counts.sizes - sizes).astype(int)
        steps = np.minimum(STEPS, left[:, None])
        capped = np.take_along_axis(gains, steps, axis=1) - (STEPS - steps)
        return np.minimum(Allocation.of(capped).within(budget), left)

    def by_queue(self, sizes: Ints, budget: int) -> tuple[Ints, float]:
        found = self.outlook(sizes)
        more = self._bought(found.gains, sizes, budget)
        anchor = forecast(self.first(START), self.metric, self.seed) if sizes.max() == START else None
        return sizes + more, promised(found, more, anchor, START, self.seed)

    def by_lead(self, sizes: Ints, budget: int) -> tuple[Ints, float]:
        """Raises the lead that every item must be able to reach, as far as the budget goes."""
        *_, second, first = np.sort(self.first(sizes).dense(), axis=1).T
        gains = np.cumsum((STEPS > 0) / (1 + (first - second)[:, None] + STEPS), axis=1)
        return sizes + self._bought(gains, sizes, budget), np.nan

    def by_turns(self, sizes: Ints, budget: int) -> tuple[Ints, float]:
        return START + evenly(len(sizes), int((sizes - START).sum()) + budget, self.seed), np.nan


@dataclass
class Dataset:
    name: str
    runs: list[Counts]
    metric: Metric

    @property
    def items(self) -> int:
        return self.runs[0].n_items

    @property
    def size(self) -> int:
        return int(min(np.median(run.sizes) for run in self.runs))

    def dealt(self, share: float) -> list[list[Replay]]:
        """By run and deal. Every method meets the same deals."""
        rng, deals = np.random.default_rng(0), int(share * np.clip(ITEMS_DEALT // self.items, *DEALS))
        return [[Replay(run, self.metric, rng) for _ in range(deals)] for run in self.runs]

    def between(self, tables: list[list[Counts]]) -> float:
        """For votes, every deal of one run meets every deal of another."""
        if self.metric.averages:
            pairs = (pair for deal in zip(*tables, strict=True) for pair in combinations(deal, 2))
            return np.mean([ground_truth_terms(*pair, self.metric).values[0] for pair in pairs])
        labels = [
            np.mean([final_labels(each, self.metric).dense() for each in own], axis=0) for own in tables
        ]
        return stopping_rules.between(labels)

    def replayed(self, method: Callable, budgets: list[float], share: float) -> tuple[Floats, Floats]:
        """After each round, the alpha that came and the one that was promised."""
        replays, found = self.dealt(share), []
        sizes = {each: np.full(self.items, START) for own in replays for each in own}
        for budget in budgets:
            after = {each: method(each, own, round(budget * self.items)) for each, own in sizes.items()}
            sizes = {each: own for each, (own, _) in after.items()}
            came = self.between([[each.first(sizes[each]) for each in own] for own in replays])
            found.append([came, np.mean([promise for _, promise in after.values()])])
        return tuple(np.array(found).T)

    def margin(self) -> float:
        """Half the width of the 95% interval, over items, of the alpha between two full runs."""
        found = (ground_truth(*pair, self.metric).alpha for pair in combinations(self.runs, 2))
        return np.mean([(each.high - each.low) / 2 for each in found])


def datasets() -> Iterator[Dataset]:
    for name, study in public_data.repeated_studies().items():
        yield Dataset(name, [run.counts for run in study.main.runs], study.main.final)
    guidelines = public_data.guidelines().main
    # Each version of the guidelines is another task; the first and the third read alike.
    yield Dataset("Hate speech", [guidelines.runs[nth].counts for nth in (0, 2)], guidelines.final)
    study = public_data.word_similarity().main
    ratings = study.runs[0].ratings
    yield Dataset(
        "WordSim-353", [ratings.where(ratings.rater % 2 == half).counts for half in (0, 1)], study.final
    )


def one_round(data: Dataset, share: float) -> list[str]:
    budget = min(ONE_ROUND, (data.size - START) / 3)
    (even,), _ = data.replayed(Replay.by_turns, [budget], share)
    (came,), (promise,) = data.replayed(Replay.by_queue, [budget], share)
    return [data.name, f"{START + budget:.2g}", *(f"{each:.3f}" for each in (even, came, promise))]


def range_held(data: Dataset, share: float) -> list[str]:
    """After each of three rounds, how often a replay's own range holds the alpha that came between runs."""
    replays, held, widths = data.dealt(share), [], []
    sizes = {each: np.full(data.items, START) for own in replays for each in own}
    for _ in range(3):
        budget = round(min(ONE_ROUND, (data.size - START) / 3) * data.items)
        after = {each: each.by_queue(own, budget) for each, own in sizes.items()}
        sizes = {each: own for each, (own, _) in after.items()}
        came = data.between([[each.first(sizes[each]) for each in own] for own in replays])
        ranges = [promised_range(promise, data.items) for _, promise in after.values()]
        held += [low <= came <= high for low, high in ranges]
        widths += [high - low for low, high in ranges]
    return [data.name, str(len(held)), f"{np.mean(held):.0%}", f"{np.median(widths):.2f}"]


def _needed(target: float, ratings: Floats, alphas: Floats) -> float:
    return np.interp(target, np.maximum.accumulate(alphas), ratings, right=np.nan)


def _share(part: float, whole: float) -> str:
    return "–" if np.isnan(part / whole) else f"{part / whole:.0%}"


def many_rounds(data: Dataset, share: float) -> tuple[list[list[str]], list[str], list[str]]:
    """The shares of an even spread's ratings that match it, the rules' own outcomes, and the promise."""
    budgets = [A_ROUND] * min(ROUNDS, int((data.size - START) / A_ROUND))
    spent, (came, promise) = START + np.cumsum(budgets), data.replayed(Replay.by_queue, budgets, share)
    kept = [
        data.name,
        str(data.items),
        *(f"{each:+.3f}" for each in (np.mean(promise - came), max(promise - came, key=abs))),
        f"±{data.margin():.2f}",
    ]
    if data.metric.averages:
        (even,), _ = data.replayed(Replay.by_turns, [data.size - 1 - START], share)
        needs = _share(_needed(even, spent, came), data.size - 1)
        return [[data.name, str(data.size - 1), needs, "–", f"{_with_known_spreads(data):.0%}"]], [], kept
    runs, sizes = [run.dense() for run in data.runs], range(START, min(data.size + 2, 24), 2)
    even = stopping_rules.even_curve(runs, sizes)
    curves = [
        (spent, came),
        (spent, data.replayed(Replay.by_lead, budgets, share)[0]),
        tuple(np.array(sorted(stopping_rules.with_hindsight(runs))).T),
    ]
    shares = [
        [data.name, str(size), *(_share(_needed(even[sizes.index(size)], *each), size) for each in curves)]
        for size in EVEN_TO_MATCH
    ]
    rules = [data.name]
    for rule in (stopping_rules.lead_by_three, stopping_rules.one_top_up):
        ratings, alpha = stopping_rules.outcome(runs, rule)
        alike = _needed(alpha, sizes, even)
        rules += [f"{alike:.1f}", _share(ratings, alike), _share(_needed(alpha, spent, came), alike)]
    return shares, rules, kept


def _with_known_spreads(data: Dataset) -> float:
    """Neyman's allocation, the best for means, by each item's spread in all runs."""
    table, numbers = sum(run.dense() for run in data.runs), data.metric.numbers
    shares = table / table.sum(axis=1, keepdims=True)
    variances = (shares @ numbers**2 - (shares @ numbers) ** 2).clip(0)
    return np.sqrt(variances).mean() ** 2 / variances.mean()


def kept_labels(data: Dataset, share: float) -> list[str]:
    """From 3, 5 or 9 ratings: by confidence, the share of labels that the other full runs give too."""
    items, full, found = np.arange(data.items), [final_labels(run, data.metric) for run in data.runs], []
    for nth, replays in enumerate(data.dealt(share / 3)):
        for outlook in (each.outlook(size) for each in replays for size in (3, 5, 9)):
            kept = [run.at(items, outlook.favourite_labels) for run in full[:nth] + full[nth + 1 :]]
            found.append([outlook.confidence, np.mean(kept, axis=0)])
    given, kept = np.transpose(found, (1, 0, 2))
    bands = [(given >= low) & (given < low + 0.1) for low in (0.55, 0.65, 0.75, 0.85)]
    at_08 = ((kept - kept[bands[2]].mean()) * bands[2]).sum(axis=0)
    margin = 1.96 * np.linalg.norm(at_08) / bands[2].sum()
    return [data.name, *(_share(kept[band].sum(), band.sum()) for band in bands), f"±{100 * margin:.0f}"]


def main(share: float = 1) -> None:
    """`share` of the deals gives a quicker, rougher look."""
    every = list(datasets())
    print_table(
        ("Dataset", "Ratings an item", "Even", "Queue", "Promised"),
        [one_round(each, share) for each in every],
    )
    print_table(
        ("Dataset", "Ranges", "Held", "Median width"), [range_held(each, share / 5) for each in every]
    )
    shares, rules, promises = zip(*(many_rounds(each, share) for each in every), strict=True)
    print_table(
        ("Dataset", "Even spread of", "Queue", "Smallest lead first", "With hindsight"),
        [row for own in shares for row in own],
    )
    print_table(
        ("Dataset", "Lead by three equals", "It needs", "Queue", "One top-up equals", "It needs", "Queue"),
        filter(None, rules),
    )
    print_table(("Dataset", "Items", "Promise, mean error", "Worst round", "Margin of what came"), promises)
    print_table(
        ("Dataset", "Given 0.6", "0.7", "0.8", "0.9", "Margin at 0.8"),
        [kept_labels(each, share) for each in every if not each.metric.averages],
    )
