"""Every chart under its public name. Each function yields those that a study has, with what they are of."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from reliability.analysis import categories
from reliability.analysis.batches import batches
from reliability.analysis.groups import chosen_groups
from reliability.analysis.judges import judges
from reliability.analysis.queue import queue
from reliability.analysis.rater_pairs import rater_pairs
from reliability.analysis.results import Analysis
from reliability.analysis.slices import slices
from reliability.notices.errors import InputError
from reliability.notices.wording import listed, names, quoted
from reliability.presentation import overview, rounds
from reliability.presentation.blocks import Chart, with_content
from reliability.presentation.charts import agreement, items, power, raters, runs
from reliability.spans.analysis.split import split
from reliability.spans.presentation import charts as spans
from reliability.study.fields import did_you_mean
from reliability.study.records import ITEM_FACT
from reliability.systems.analysis.judges import judges_of
from reliability.systems.analysis.leaderboard import boards
from reliability.systems.analysis.reruns import reruns
from reliability.systems.analysis.run import runs_of
from reliability.systems.presentation import charts as systems
from reliability.systems.presentation import leaderboard

Offers = Iterator[tuple[str, tuple[str, ...], Callable[[], Chart]]]
MOST_CATEGORIES = 40


def _of_agreement(analysis: Analysis) -> Offers:
    study, scale = analysis.study, analysis.question.scale
    yield "alpha", (), partial(agreement.alpha_by_run, analysis)
    if study.has_several:
        yield "questions", (), lambda: overview.overview(analysis).chart
        yield "raters_across_questions", (), partial(overview.raters_chart, analysis, {})
    for column in dict.fromkeys([*study.options.by, *study.main.records.facts(ITEM_FACT)]):
        if ITEM_FACT + column in study.main.records:
            yield "slices", (column,), partial(_slices, analysis, column)
    for run in analysis.runs:
        if len(found := batches(run)) > 1 and any(each.alpha.value is not None for each in found):
            yield "batches", (run.name,), partial(rounds.alpha_over_time, run, found)
    if not scale.kind.whole_items:
        yield "span_measures", (), partial(spans.three_measures, analysis)
        if split(analysis).causes:
            yield "span_disagreement", (), partial(spans.kinds_of_disagreement, analysis)
    elif not scale.is_measurement and (order := categories.weakest_first(analysis).tolist()):
        shown = order[:MOST_CATEGORIES]
        yield "categories", (), partial(agreement.categories, analysis, shown)
        if analysis.pairs:
            yield "category_pairs", (), partial(agreement.categories_between_runs, analysis, shown)
        for label in order:
            yield "alpha", (scale.labels[label],), partial(agreement.alpha_by_run, analysis, label)
            yield "confusions", (scale.labels[label],), partial(agreement.confusions, analysis, label)


def _slices(analysis: Analysis, column: str) -> Chart:
    return agreement.slices(analysis, slices(analysis, column))


def _of_items(analysis: Analysis) -> Offers:
    varied = [run for run in analysis.runs if run.variability.mean is not None]
    if varied:
        yield "variability", (), partial(items.variability_by_run, analysis)
        if analysis.question.kind.whole_items:
            yield "item_variability", (), partial(items.variability_distribution, analysis)
    if analysis.question.kind.ordered:
        yield from (("mean_and_sd", (run.name,), partial(items.mean_and_sd, run)) for run in varied)


def _of_runs(analysis: Analysis) -> Offers:
    if not analysis.pairs:
        return
    yield "overlap", (), partial(runs.overlap, analysis)
    yield "xrr", (), partial(runs.xrr_matrix, analysis)
    yield "replicability", (), partial(runs.replicability_by_pair, analysis)
    yield "stability", (), partial(runs.stability_by_pair, analysis)
    yield "ground_truth", (), partial(runs.ground_truth_by_pair, analysis)
    scale = analysis.question.scale
    for pair in (each for each in analysis.pairs if each.items):
        yield "voting", pair.names, partial(runs.what_voting_bought, pair)
        if scale.kind.whole_items:
            yield "run_against_run", pair.names, partial(runs.behind_stability, pair)
            if scale.has_categories and not scale.is_measurement:
                yield "label_shares", pair.names, partial(runs.label_shift, pair)


def _of_raters(analysis: Analysis) -> Offers:
    scale, several = analysis.question.scale, bool(analysis.pairs)
    for run in (each for each in analysis.runs if each.data.ratings and each.alpha.value is not None):
        yield "raters", (run.name,), partial(raters.weakest_raters, run)
        if scale.has_categories and not scale.is_measurement and scale.kind.whole_items:
            for rater in run.data.records["rater"].tally():
                yield "rater_confusions", (run.name, rater), partial(raters.confusion_of, run, rater)
        for pair in rater_pairs(run):
            of = (run.name, *pair.names)
            if scale.kind.measured:
                yield "bland_altman", of, partial(raters.bland_altman, pair, *pair.names)
            if not scale.is_measurement:
                yield "rater_pairs", of, partial(raters.rater_by_rater, pair, *pair.names)
    if groups := chosen_groups(analysis):
        yield "groups", (), partial(raters.groups, groups, several_runs=several)
    if judged := judges(analysis):
        yield "judges", (), partial(raters.judges, judged, several_runs=several)
    for judge in (each for each in judged if each.categories and scale.kind.whole_items):
        yield "judge_confusions", (judge.run, judge.name), partial(raters.judge_confusions, judge)
    yield from (("leaderboard", (each.run,), partial(leaderboard.chart, each)) for each in boards(analysis))


def _of_systems(analysis: Analysis) -> Offers:
    for run in runs_of(analysis):
        yield "systems", (run.name,), partial(systems.scores, run)
        yield "system_ranks", (run.name,), partial(systems.ranks, run)
        yield "system_differences", (run.name,), partial(systems.differences, run)
        for judge in judges_of(run):
            yield "system_judges", (run.name, judge.name), partial(systems.judge, run, judge)
    if analysis.question.has_systems and reruns(analysis):
        yield "systems_by_run", (), partial(systems.across_runs, analysis)


def _of_planning(analysis: Analysis) -> Offers:
    if hopeful := [run for run in analysis.runs if run.forecast.ceiling.value is not None]:
        yield "forecast", (), partial(power.forecast, analysis, hopeful)
        yield from (("forecast", (run.name,), partial(power.forecast, analysis, [run])) for run in hopeful)
    if drawn := [run for run in analysis.runs if len(run.power.curve) > 1]:
        yield "power_curve", (), partial(power.subpanel_spread, drawn)
        yield from (("subpanels", (run.name,), partial(power.subpanel_alpha, run)) for run in drawn)
    if (found := queue(analysis)) and len(found.outcomes) > 1:
        yield "queue", (), partial(rounds.queue_chart, found)


# So that asking for one chart computes only its own family.
CHARTS = {
    name: family
    for family, own in {
        _of_agreement: "alpha questions raters_across_questions slices batches categories category_pairs "
        "confusions span_measures span_disagreement",
        _of_items: "variability item_variability mean_and_sd",
        _of_runs: "overlap xrr replicability stability ground_truth voting run_against_run label_shares",
        _of_raters: "raters rater_confusions rater_pairs bland_altman groups judges judge_confusions "
        "leaderboard",
        _of_systems: "systems system_ranks system_differences system_judges systems_by_run",
        _of_planning: "forecast power_curve subpanels queue",
    }.items()
    for name in own.split()
}


def chart_named(analysis: Analysis, name: str, of: Sequence[str]) -> Chart:
    """The first that is of everything named."""
    if name not in CHARTS:
        raise InputError(
            f"There is no chart {quoted(name)}.{did_you_mean(name, list(CHARTS))} The charts are "
            f"{', '.join(CHARTS)}."
        )
    offered = {subject: draw for own, subject, draw in CHARTS[name](analysis) if own == name}
    fitting = [draw for subject, draw in offered.items() if set(of) <= set(subject)]
    if offered and not fitting:
        known = listed((names(each) for each in offered if each), joiner="or")
        raise InputError(
            f"There is no chart {quoted(name)} of {names(of)}. "
            + (f"It can be of {known}." if known else "Leave out of=.")
        )
    for draw in fitting:
        if with_content([chart := draw()]):
            return chart
    raise InputError(f"This study has nothing to draw in the chart {quoted(name)}.")
