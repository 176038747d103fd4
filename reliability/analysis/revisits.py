"""The items that someone rated in more than one run."""

import numpy as np

from reliability.analysis.memo import Results, remembered
from reliability.stats.arrays import Mask
from reliability.stats.counts import revisited_items


def revisited(results: Results) -> Mask:
    """The items that someone rated in more than one of a question's runs.

    Finding them takes a sort of every rating, so all who ask share one result.
    """
    return _of_question(Results(results.study, results.settings))


@remembered()
def _of_question(results: Results) -> Mask:
    runs = [run.ratings for run in results.question.runs if run.ratings is not None]
    returning = np.sum([run.workloads > 0 for run in runs], axis=0) > 1
    if not returning.any():
        return np.zeros(len(results.question.items), dtype=bool)
    return revisited_items([run if returning.all() else run.where(returning[run.rater]) for run in runs])
