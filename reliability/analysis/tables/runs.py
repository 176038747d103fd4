"""Tables with a row per run."""

import pandas as pd

from reliability.analysis import breakdowns, verdicts
from reliability.analysis.categories import headline
from reliability.analysis.final_labels import open_ties
from reliability.analysis.fitness import fitness
from reliability.analysis.frame import changes, doubt, frame
from reliability.analysis.results import Analysis, account
from reliability.analysis.run_results import RunResults


def runs(analysis: Analysis) -> pd.DataFrame:
    """A row for each run, with its size, agreement and variability."""
    return frame(
        "run items raters ratings alpha~ verdict_alpha~ agreement agreement_could_be "
        "variability_mean variability_sd variability ties note",
        (
            (
                *(run.name, run.data.n_items, run.data.n_raters, run.data.n_ratings),
                *(
                    run.alpha,
                    run.verdict_alpha,
                    verdicts.agreement(run).verdict,
                    doubt(verdicts.agreement(run)),
                ),
                *(run.variability.mean, run.variability.sd, verdicts.variability(run).verdict),
                *(open_ties(run), run.alpha.reason),
            )
            for run in analysis.runs
        ),
    )


def coefficients(analysis: Analysis, chosen: list[RunResults] | None = None) -> pd.DataFrame:
    """A row for each run and coefficient. For `chosen` runs, only the coefficients worth showing."""
    return frame(
        "run coefficient weights value~ note",
        (
            (run.name, name, run.weights_of(name), found, found.reason)
            for run in chosen or analysis.runs
            for name, found in {
                "alpha": run.alpha,
                **(run.telling_coefficients if chosen else run.coefficients),
            }.items()
        ),
    )


def slices(analysis: Analysis, column: str | None = None) -> pd.DataFrame:
    """A row for each value of an item attribute and run, with its alpha."""
    found = breakdowns.chosen_slices(analysis) if column is None else breakdowns.slices(analysis, column)
    return frame(
        "column slice run items alpha~ note",
        (
            (each.column, each.value, run, items, alpha, alpha.reason)
            for each in found
            for run, items, alpha in zip(analysis.study.run_names, each.items, each.alphas, strict=True)
        ),
    )


def edit_effect(before: Analysis, after: Analysis) -> pd.DataFrame:
    """The main numbers without and with an edit, as means over the runs and over their pairs."""
    a, b = headline(before), headline(after)
    rows = [
        ("Alpha", a.alpha, b.alpha),
        ("xRR", a.xrr, b.xrr),
        ("Ground-truth alpha", a.ground_truth, b.ground_truth),
    ]
    return changes(rows if before.pairs else rows[:1])


def uses(analysis: Analysis) -> pd.DataFrame:
    """The lowest value that each use of the labels rests on."""
    return frame(
        "use value~ cut_off basis",
        (
            (use, each.lowest, each.cut_off, "forecast" if each.is_forecast else "measured")
            for use, each in fitness(analysis).evidence.items()
            if each.values
        ),
    )


def rating_account(analysis: Analysis) -> pd.DataFrame:
    """How many ratings were read, left out for each reason, and used."""
    found = account(analysis)
    left_out = (("left out", count, reason) for reason, count in found.left_out.items())
    return frame("account count why", [("read", found.read, None), *left_out, ("used", found.used, None)])


def row_accounts(analysis: Analysis) -> pd.DataFrame:
    """What became of every row of every file."""
    return frame(
        "file rows used left_out why",
        (
            (each.name, each.rows, each.used, each.rows - each.used, why or None)
            for each in analysis.study.sources
            for why in [", ".join(f"{reason} ({rows:,})" for reason, rows in each.left_out.items())]
        ),
    )
