"""Results as data frames. `TABLES` is what `Scorecard.table` offers and a workbook holds."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from reliability.analysis.results import Analysis
from reliability.analysis.tables import categories, dataset, items, pairs, power, questions, raters, runs
from reliability.spans.analysis import tables as spans
from reliability.systems.analysis import tables as systems

Tables = dict[str, Callable[[Analysis], pd.DataFrame]]
OF_THE_STUDY: Tables = {
    "questions": questions.questions,
    "raters_across_questions": questions.raters_across_questions,
}
OF_A_QUESTION: Tables = {
    "runs": runs.runs,
    "uses": runs.uses,
    "ratings": runs.rating_account,
    "coefficients": runs.coefficients,
    "slices": runs.slices,
    "batches": dataset.batches,
    "pairs": pairs.pairs,
    "aggregations": pairs.aggregations,
    "label_shares": pairs.label_shares,
    "categories": categories.categories,
    "category_pairs": categories.category_pairs,
    "confusions": categories.confusions,
    "confusion_examples": items.confusion_examples,
    "merges": categories.merges,
    "forecast": power.forecast,
    "measured": power.measured,
    "needs": power.needs,
    "category_needs": power.category_needs,
    "power_curve": power.power_curve,
    "items": items.items,
    "vote_shares": items.vote_shares,
    "dawid_skene_labels": items.dawid_skene_labels,
    "changed_items": items.changed_items,
    "review": items.review,
    "raters": raters.raters,
    "rater_confusions": raters.rater_confusions,
    "rater_pairs": raters.pairs_of_raters,
    "groups": raters.groups,
    "judges": raters.judges,
    "judge_categories": raters.judge_categories,
    "judge_confusions": raters.judge_confusions,
    "judge_departures": raters.judge_departures,
    "leaderboard": systems.leaderboard,
    "leaderboard_differences": systems.leads,
    "systems": systems.scores,
    "system_differences": systems.differences,
    "systems_by_run": systems.across_runs,
    "system_reruns": systems.pairs_of_runs,
    "system_findings": systems.findings,
    "system_repeats": systems.repeats,
    "system_judges": systems.judges,
    "system_judge_scores": systems.judges_scores,
}
# These have the input's own columns, and files of their own.
TO_HAND_ON: Tables = {
    "final_labels": dataset.final_labels,
    "queue": dataset.queue,
    "to_decide": dataset.to_decide,
}
OF_SPANS: Tables = {
    "span_runs": spans.runs,
    "span_labels": spans.labels,
    "span_disagreement": spans.disagreement,
    "span_raters": spans.raters,
    "span_rater_pairs": spans.rater_pairs,
    "span_run_pairs": spans.run_pairs,
    "span_documents": lambda analysis: spans.documents(analysis).reset_index(drop=True),
    "span_phrases": spans.phrases,
    "span_judges": spans.judges_f1,
}
# The other tables take each item to have one label from each rater.
_OF_ANY_KIND = {"runs", "uses", "ratings", "coefficients", "slices", "pairs", "aggregations", "categories"}
_OF_ANY_KIND |= {"category_pairs", "merges", "forecast", "needs", "category_needs", "power_curve", "raters"}
_OF_ANY_KIND |= {"judges", "judge_categories", "judge_confusions", "batches", *TO_HAND_ON}
_OWN = {"spans": OF_SPANS}
TABLES = OF_A_QUESTION | OF_SPANS | OF_THE_STUDY | TO_HAND_ON


def applies(name: str, analysis: Analysis) -> bool:
    if name in OF_THE_STUDY or name in _OF_ANY_KIND:
        return True
    return name in _OWN.get(analysis.kind.folder, OF_A_QUESTION)


def all_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """Those with any rows. With several questions, each table covers them all."""
    builds = OF_A_QUESTION | OF_SPANS
    if analysis.study.has_several:
        builds = OF_THE_STUDY | {name: partial(_of_every_question, name) for name in builds}
    else:
        builds = {name: build for name, build in builds.items() if applies(name, analysis)}
    return {name: table for name, build in builds.items() if len(table := build(analysis))}


def _of_every_question(name: str, analysis: Analysis) -> pd.DataFrame:
    build = (OF_A_QUESTION | OF_SPANS)[name]
    return questions.stacked(
        {each.question.name: build(each) for each in analysis.each if applies(name, each)}
    )
