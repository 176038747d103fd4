"""Tables that span the questions."""

import pandas as pd

from reliability.analysis import verdicts
from reliability.analysis.frame import doubt, frame
from reliability.analysis.questions import raters_across
from reliability.analysis.results import Analysis


def questions(analysis: Analysis) -> pd.DataFrame:
    """A row for each question and run, with its agreement and variability."""
    return frame(
        "question level run items raters ratings alpha~ verdict_alpha~ agreement agreement_could_be "
        "variability_mean variability note",
        (
            (
                *(each.question.name, each.question.level, run.name),
                *(run.data.n_items, run.data.n_raters, run.data.n_ratings),
                *(
                    run.alpha,
                    run.verdict_alpha,
                    verdicts.agreement(run).verdict,
                    doubt(verdicts.agreement(run)),
                ),
                *(run.variability.mean, verdicts.variability(run).verdict, run.alpha.reason),
            )
            for each in analysis.each
            for run in each.runs
        ),
    )


def raters_across_questions(analysis: Analysis) -> pd.DataFrame:
    """A row for each rater, with how they compare with the others over all questions."""
    return frame(
        "rater questions_judged agreement_gap questions_behind out_of_line behind_in",
        (
            (
                each.rater,
                len(each.agreement),
                each.gap,
                len(each.behind),
                each.is_out_of_line,
                ", ".join(each.behind) or None,
            )
            for each in raters_across(analysis)
        ),
    )


def stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each question's table under the last, led by a column that names the question."""
    filled = [
        table.assign(question=name)[["question", *table.columns]]
        for name, table in tables.items()
        if len(table)
    ]
    return (
        pd.concat([table.dropna(axis=1, how="all") for table in filled], ignore_index=True).reindex(
            columns=list(dict.fromkeys(name for table in filled for name in table.columns))
        )
        if filled
        else pd.DataFrame()
    )
