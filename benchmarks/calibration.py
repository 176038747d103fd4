"""How often 95% intervals cover the truth, and how often halves of one run are called different."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

from benchmarks import public_data
from benchmarks.populations import Population
from benchmarks.tables import print_table
from reliability.stats.alpha import alpha
from reliability.stats.alpha_differences import alpha_difference, alpha_spread
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate
from reliability.stats.ground_truth import ground_truth
from reliability.stats.metric import Metric
from reliability.stats.xrr import xrr

KINDS = ("binary", "nominal", "ordinal", "interval", "ratio", "multilabel")
ITEMS, RATERS, SIGNALS = (20, 50, 200, 1000), (2, 5, 20), (0.4, 0.8)
STUDIES, ITEMS_FOR_TRUTH, SPLITS = 1000, 400_000, 200


def main() -> None:
    designs = list(enumerate(product(KINDS, (False, True), SIGNALS, RATERS)))
    with ProcessPoolExecutor() as processes:
        cells = pd.DataFrame([cell for found in processes.map(coverage, designs) for cell in found])
    header = (
        "Statistic",
        "Labels",
        "Items",
        "Mean coverage",
        "Range over designs",
        "Within 92-98%",
        "Warned",
    )
    print_table(header, summaries(cells))
    outside = cells[~cells["covered"].between(0.92, 0.98)]
    unwarned = outside[outside["warned"] < 0.5]
    print(f"\n{len(outside)} of {len(cells)} are outside 92-98%; of those, warned in under half the studies:")
    print(unwarned.to_string(index=False))
    print(f"{cells['covered'].between(0.94, 0.96).sum()} are within 94-96%.")
    print_table(("Dataset", "Splits", "Called different", "With items alone"), split_halves())


def statistics(runs: list[Counts], metric: Metric) -> dict[str, Estimate]:
    return {
        "Alpha": alpha(runs[0], metric),
        "xRR": xrr(*runs, metric),
        "Ground-truth alpha": ground_truth(*runs, metric).alpha,
    }


def coverage(design: tuple[int, tuple[str, bool, float, int]]) -> list[dict[str, object]]:
    """Studies in which a statistic is undefined have no interval, and do not count."""
    seed, (kind, skewed, signal, raters) = design
    population, rng = Population(kind, skewed, signal), np.random.default_rng(seed)
    truths, cells = statistics(*population.draw(ITEMS_FOR_TRUTH, raters, 2, rng)), []
    for items in ITEMS:
        studies = [statistics(*population.draw(items, raters, 2, rng)) for _ in range(STUDIES)]
        for name, truth in truths.items():
            found = [study[name] for study in studies if study[name].low is not None]
            about = {"statistic": name, "kind": kind, "skewed": skewed, "signal": signal, "raters": raters}
            covered = np.mean([each.low <= truth.value <= each.high for each in found])
            cells.append(
                about | {"items": items, "covered": covered, "warned": np.mean([e.thin for e in found])}
            )
    return cells


def summaries(cells: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    for (name, skewed, items), part in cells.groupby(["statistic", "skewed", "items"]):
        covered = part["covered"]
        yield (
            *(name, "90/10" if skewed else "balanced", f"{items:,}", f"{covered.mean():.1%}"),
            f"{100 * covered.min():.0f}-{covered.max():.0%}",
            f"{covered.between(0.92, 0.98).sum()} of {len(part)}",
            f"{part['warned'].mean():.0%}",
        )


def split_halves() -> Iterator[tuple[object, ...]]:
    studies = public_data.repeated_studies()
    studies |= {
        "Hate speech guidelines": public_data.guidelines(),
        "WordSim-353": public_data.word_similarity(),
    }
    rng = np.random.default_rng(0)
    for name, study in studies.items():
        called, metric = [], study.main.scale.metric
        for run, _ in product(study.main.runs, range(SPLITS)):
            active = rng.permutation(np.flatnonzero(run.ratings.workloads))
            first = np.isin(run.ratings.rater, active[::2])
            halves = run.ratings.where(first), run.ratings.where(~first)
            with_raters = alpha_difference(*(alpha_spread(half.counts, half, metric) for half in halves))
            items_alone = alpha_difference(*(alpha_spread(half.counts, None, metric) for half in halves))
            called.append((with_raters.estimate.excludes_zero, items_alone.estimate.excludes_zero))
        yield name, f"{len(called):,}", *(f"{share:.1%}" for share in np.mean(called, axis=0))
