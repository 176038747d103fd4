"""Tables with a row per pair of runs."""

import pandas as pd

from reliability.analysis import verdicts
from reliability.analysis.frame import changes, doubt, frame
from reliability.analysis.pair_results import ItemPair, PairResults
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import RunResults
from reliability.analysis.shapes import final_label_shares
from reliability.stats.estimate import Estimate


def pairs(analysis: Analysis, chosen: list[PairResults] | None = None) -> pd.DataFrame:
    """A row for each pair of runs, with its stability, xRR and ground-truth alpha."""
    measure = analysis.pairs[0].stability.measure if analysis.pairs else "spearman"
    chosen = chosen or analysis.pairs
    table = frame(
        f"first_run second_run items alpha_change~ {measure} p_value chi_square stability "
        "xrr~ xrr_of_different_raters~ normalized_xrr~ replicability replicability_could_be "
        "ground_truth~ observed_agreement chance_agreement above_chance shift_p_value "
        "verdict_xrr~ verdict_normalized_xrr~ verdict_ground_truth~ note",
        map(_pair_row, chosen),
    )
    if measure == "cramers_v":
        table["corrected_v"] = pd.Series([pair.stability.corrected for pair in chosen], dtype=float)
    return table


def pairs_to_show(analysis: Analysis, chosen: list[PairResults] | None = None) -> pd.DataFrame:
    """The table of `pairs`, with a blank for any normalized xRR that is noise."""
    table = pairs(analysis, chosen)
    is_noise = [pair.has_noisy_ratio for pair in chosen or analysis.pairs]
    table.loc[is_noise, ["normalized_xrr", "normalized_xrr_low", "normalized_xrr_high"]] = float("nan")
    return table


def _pair_row(pair: PairResults) -> tuple[object, ...]:
    stable, across, final = pair.stability, pair.replication, pair.ground_truth
    replicability = verdicts.replicability(pair)
    return (
        *(*pair.names, pair.items, pair.difference.change),
        *(stable.value, stable.p_value, stable.chi_square, verdicts.stability(pair).verdict),
        *(across.xrr, pair.xrr_of_different_raters or Estimate(None), across.normalized),
        *(replicability.verdict, doubt(replicability)),
        *(final.alpha, final.observed_agreement, final.chance_agreement, (final.alpha.low or 0) > 0),
        pair.label_shift.p_value,
        *(pair.verdict_xrr, pair.verdict_normalized, pair.verdict_ground_truth),
        pair.normalized.reason or stable.reason or final.alpha.reason,
    )


def aggregations(analysis: Analysis) -> pd.DataFrame:
    """Single ratings beside final labels, which shows what voting bought."""

    def ways(pair: PairResults) -> dict[str, Estimate]:
        found = {
            "one rating": pair.replication.xrr,
            analysis.question.final.aggregate: pair.ground_truth.alpha,
        }
        others = {
            name: other
            for name in ("median", "mean")
            if analysis.question.kind.ordered and (other := pair.ground_truth_by(name))
        }
        return found | {"Dawid-Skene": pair.dawid_skene} | others

    return frame(
        "first_run second_run method value~ note",
        (
            (*pair.names, way, found, found.reason)
            for pair in analysis.pairs
            for way, found in ways(pair).items()
        ),
    )


def label_shares(analysis: Analysis, chosen: list[PairResults] | None = None) -> pd.DataFrame:
    """Final labels' shares of the shared items. Means have none."""
    labels = [] if analysis.question.final.averages else analysis.question.scale.categories
    return frame(
        "first_run second_run label first_share second_share share_change",
        (
            (*pair.names, label, a, b, b - a)
            for pair in chosen or analysis.pairs
            if labels and isinstance(pair, ItemPair)
            for label, a, b in zip(labels, *final_label_shares(pair).tolist(), strict=True)
        ),
    )


def _beside_alpha(first: RunResults, second: RunResults) -> list[tuple[str, float | None, float | None]]:
    return [
        (title, each.value, second.beside_alpha[title].value) for title, each in first.beside_alpha.items()
    ]


def before_and_after(pair: PairResults) -> pd.DataFrame:
    """A row for each main number, with the first run as before and the second as after."""
    first, second = pair.first, pair.second
    has_steps = not pair.question.scale.is_measurement
    spread = "Mean IQV" if first.variability.measure == "iqv" else "Mean SD"
    rows = [
        ("Alpha", first.alpha.value, second.alpha.value),
        *_beside_alpha(first, second),
        (spread, first.variability.mean, second.variability.mean),
        ("Share of items tied", first.ties / first.data.n_items, second.ties / second.data.n_items),
        *(
            (f"Alpha of {a.label}", a.alpha.value, b.alpha.value)
            for a, b in zip(first.categories, second.categories, strict=True)
            if len(first.categories) > 2 and has_steps
        ),
    ]
    return changes(rows)
