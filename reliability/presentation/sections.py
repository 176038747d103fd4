"""The sections of a report, after its first page."""

from collections.abc import Callable, Iterator

import pandas as pd

from reliability.analysis import categories, items
from reliability.analysis.batches import batches
from reliability.analysis.frame import RUN_COLUMN
from reliability.analysis.groups import chosen_groups
from reliability.analysis.judges import Judge, judges
from reliability.analysis.notices import all_notices
from reliability.analysis.rater_pairs import rater_pairs
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import RunResults
from reliability.analysis.slices import slices
from reliability.analysis.tables import categories as category_tables
from reliability.analysis.tables import dataset
from reliability.analysis.tables import items as item_tables
from reliability.analysis.tables import pairs as pair_tables
from reliability.analysis.tables import power as power_tables
from reliability.analysis.tables import raters as rater_tables
from reliability.analysis.tables import runs as run_tables
from reliability.analysis.tables.questions import stacked
from reliability.notices.wording import quoted, shorten
from reliability.presentation import answers, overview, rounds
from reliability.presentation import judges as judge_words
from reliability.presentation.blocks import Block, Table, Text
from reliability.presentation.cards import aggregate_text
from reliability.presentation.charts import agreement as agreement_charts
from reliability.presentation.charts import items as item_charts
from reliability.presentation.charts import power as power_charts
from reliability.presentation.charts import raters as rater_charts
from reliability.presentation.charts import runs as run_charts
from reliability.presentation.extras import coefficient_value
from reliability.presentation.formats import NOTHING
from reliability.presentation.glossary import COEFFICIENTS, INTERVAL, coefficient_title, explained, meaning
from reliability.presentation.methods_text import methods_paragraph
from reliability.presentation.privacy import Privacy
from reliability.presentation.provenance import provenance_blocks
from reliability.presentation.references import sources_of
from reliability.presentation.tables import printed
from reliability.stats.kinds.dispatch import by_kind
from reliability.systems.presentation.leaderboard_section import leaderboard_blocks
from reliability.systems.presentation.section import systems_section

MOST_CATEGORIES, MOST_CATEGORY_ROWS, MOST_ITEMS, MOST_RATERS, MOST_PAIRS, RUNS_IN_FULL = 15, 60, 20, 40, 28, 5


MOST_RATER_PAIRS, JUDGES_IN_FULL = 6, 4


def _runs(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    yield Text(answers.agreement(analysis))
    if analysis.pairs:
        yield agreement_charts.alpha_by_run(analysis)
    yield printed(
        "Size and agreement",
        run_tables.runs(analysis),
        "run items raters ratings alpha agreement ties note",
        note=f"{meaning('alpha')} In brackets: {INTERVAL.lower()}",
    )
    if len(analysis.runs) <= RUNS_IN_FULL:
        yield _coefficients(analysis)
        yield from (
            Text(note, "note")
            for note in dict.fromkeys(n for run in analysis.runs for n in answers.companions(run))
        )
    for column in analysis.study.options.by:
        yield agreement_charts.slices(analysis, slices(analysis, column))


def _coefficients(analysis: Analysis) -> Table:
    runs = analysis.runs
    found = [name for name in COEFFICIENTS if any(name in run.telling_coefficients for run in runs)]
    rows = [
        [
            coefficient_title(name, runs[0].weights_of(name)),
            *(
                coefficient_value(name, run.coefficients[name]) if name in run.coefficients else NOTHING
                for run in runs
            ),
        ]
        for name in found
    ]
    return Table(
        "Other coefficients",
        ["Coefficient", *(shorten(run.name, 30) if analysis.pairs else "Value" for run in runs)],
        rows,
        [False] + [True] * len(runs),
    )


def _rater_pairs(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    runs, scale = analysis.runs[:RUNS_IN_FULL], analysis.question.scale
    runs = [run for run in runs if 0 < len(rater_pairs(run)) <= MOST_RATER_PAIRS]
    if not runs:
        return
    table = rater_tables.pairs_of_raters(analysis, runs).replace(
        {"rater": privacy.aliases, "other_rater": privacy.aliases}
    )
    yield printed("Pairs of raters", table if analysis.pairs else table.drop(columns="run"))
    for run in (run for run in runs if run.data.n_raters == 2):
        (pair,) = rater_pairs(run)
        first, second = (privacy.aliases.get(name) or quoted(name) for name in pair.names)
        if analysis.pairs:
            yield Text(f"Run {quoted(run.name)}", "heading")
        if scale.kind.measured:
            yield Text(answers.limits(pair, first, second))
            yield rater_charts.bland_altman(pair, first, second)
        if not scale.is_measurement:
            yield rater_charts.rater_by_rater(pair, first, second)


def _categories(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    order = categories.weakest_first(analysis).tolist()
    if not order or analysis.question.scale.is_measurement:
        return
    # Either of two labels has the alpha of the whole.
    if len(order) > 2 or analysis.question.kind.of_sets:
        yield from _alphas_of_categories(analysis, order)
    if len(merges := category_tables.merges(analysis)):
        yield printed("Merges that would raise alpha most", merges)
    if len(analysis.runs) <= RUNS_IN_FULL and (analysis.pairs or len(order) == 2):
        final = bool(analysis.runs[0].final_shares)
        shares = category_tables.shares_by_run(analysis, final=final).iloc[order]
        yield printed(
            f"Each label’s share of the {'final labels' if final else 'ratings'}",
            shares,
            most=MOST_CATEGORY_ROWS,
        )
    if len(examples := item_tables.confusions_shown(analysis)):
        yield printed(
            "Items that show the main confusions",
            _private(examples, analysis, privacy),
            "label other_label item text votes",
            note=privacy.items_note(analysis.question),
        )


def _alphas_of_categories(analysis: Analysis, order: list[int]) -> Iterator[Block]:
    yield Text(
        "Each label is scored as its own yes/no task, weakest first. A rare label’s alpha is low and "
        "unsteady."
    )
    cut = f"The {MOST_CATEGORIES} weakest of {len(order):,} categories." * (len(order) > MOST_CATEGORIES)
    yield agreement_charts.categories(analysis, order[:MOST_CATEGORIES], cut)
    table = category_tables.category_overview(analysis).iloc[order]
    yield printed(
        "Share and agreement", table, "label share alpha mean_alpha mean_xrr", most=MOST_CATEGORY_ROWS
    )


def _private(table: pd.DataFrame, analysis: Analysis, privacy: Privacy) -> pd.DataFrame:
    table = table.assign(item=privacy.items(analysis.question, table["item"].tolist()))
    return table if privacy.show_texts else table.drop(columns="text", errors="ignore")


def _batches(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    for run in analysis.runs[-RUNS_IN_FULL:]:
        lead = f"{quoted(run.name)}: " * bool(analysis.pairs)
        if told := rounds.what_rounds_bought(run):
            yield Text(lead + told)
        if len(found := batches(run)) > 1 and any(each.alpha.value is not None for each in found):
            yield Text(lead + rounds.batches_answer(found))
            yield rounds.alpha_over_time(run, found)
            yield from (Text(rounds.what_changed(each, privacy), "bullet") for each in found if each.unusual)
    if len(table := dataset.batches(analysis)) > 1:
        columns = f"{'run' * bool(analysis.pairs)} batch items ratings alpha unusual recurring drift"
        yield printed("Batches, latest first", table.iloc[::-1], columns, most=MOST_CATEGORY_ROWS)


def _variability(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    yield Text(f"{answers.contested(analysis)} {meaning(analysis.runs[0].variability.measure)}")
    if any(run.variability.mean is not None for run in analysis.runs):
        yield item_charts.variability_distribution(analysis)
        yield printed(
            "Variability by run", run_tables.runs(analysis), "run variability_mean variability_sd variability"
        )


def _power(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    runs = analysis.runs[:RUNS_IN_FULL]
    yield from map(
        Text, answers.of_each_run(analysis, {run.name: answers.raters_needed(run) for run in runs})
    )
    yield from map(Text, filter(None, [answers.beside_the_reruns(analysis)]))
    if all(run.forecast.ceiling.value is None for run in runs):
        return
    yield from (Text(text, "note") for text in [answers.settling(runs[-1])] if text)
    yield power_charts.forecast(analysis, runs)
    shown = (
        f"The charts show the first {len(runs)} of {len(analysis.runs)} runs. "
        if len(runs) < len(analysis.runs)
        else ""
    )
    has_rule = any(run.power.raters for run in analysis.runs)
    columns = "run ratings_per_item raters_needed fewest_raters most_raters cost ceiling"
    columns += " paper_raters pool pool_limited" * has_rule
    yield printed(
        "Raters needed",
        power_tables.needs(analysis),
        columns,
        note=shown + explained("raters_needed", *["paper_raters"] * has_rule),
    )
    yield Text(answers.in_run(analysis, runs[0], f"{answers.papers_rule(runs[0])} {answers.pilot(runs[0])}"))
    if any(len(run.power.curve) > 1 for run in runs):
        yield power_charts.subpanel_spread(runs)


def _replication(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    if not analysis.pairs:
        return
    yield Text(f"{answers.runs(analysis)} {explained('xrr', 'normalized_xrr')}")
    yield run_charts.xrr_matrix(analysis)
    table, measure = (
        _lowest_first(pair_tables.pairs_to_show(analysis), "normalized_xrr"),
        analysis.pairs[0].stability.measure,
    )
    yield printed(
        "Replicability",
        table,
        "first_run second_run items xrr xrr_of_different_raters normalized_xrr replicability",
        most=MOST_PAIRS,
    )
    columns = f"first_run second_run {measure} p_value stability alpha_change"
    yield printed(
        "Stability, and differences in alpha",
        table,
        columns,
        most=MOST_PAIRS,
        note=explained(measure, "alpha_change"),
    )
    yield from behind_stability(analysis)


@by_kind
def behind_stability(analysis: Analysis) -> Iterator[Block]:
    if len(analysis.pairs) == 1 and analysis.pairs[0].items:
        yield run_charts.behind_stability(analysis.pairs[0])


def _ground_truth(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    if not any(pair.items for pair in analysis.pairs):
        return
    yield Text(f"{explained('ground_truth')} Final labels are {aggregate_text(analysis.question)}.")
    yield (
        run_charts.what_voting_bought(analysis.pairs[0])
        if len(analysis.pairs) == 1
        else run_charts.ground_truth_by_pair(analysis)
    )
    columns = (
        "first_run second_run ground_truth observed_agreement chance_agreement above_chance shift_p_value"
    )
    table = _lowest_first(pair_tables.pairs(analysis), "ground_truth")
    yield printed(
        "Final labels between runs",
        table,
        columns,
        most=MOST_PAIRS,
        note=explained("shift_p_value") * analysis.kind.whole_items,
    )


def _lowest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.sort_values(column, kind="stable") if len(table) > MOST_PAIRS else table


def _items(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    study = analysis.study
    chosen = items.find_items(analysis, items.ItemFilter())[:MOST_ITEMS]
    table = item_tables.side_by_side(analysis, chosen)
    if len(analysis.runs) != 2:
        table = table[[name for name in table.columns if not name.startswith(RUN_COLUMN)]]
        table["all_votes" if analysis.pairs else "votes"] = item_tables.pooled_votes(analysis, chosen)
    total = len(study.main.items)
    title = f"The {len(chosen)} most contested of {total:,} items"
    yield printed(
        title if len(chosen) < total else "Every item, most contested first",
        _private(table, analysis, privacy),
        note=privacy.items_note(analysis.question),
    )
    changed = item_tables.changed_items(analysis, most=MOST_ITEMS) if analysis.pairs else ()
    if len(changed):
        columns = "item text first_run second_run label shift adjusted_p"
        note = f"At most {MOST_ITEMS} for each pair of runs. {explained('shift')}"
        yield printed(
            "Items that changed between runs",
            _private(changed, analysis, privacy),
            columns,
            most=2 * MOST_ITEMS,
            note=note,
        )


@by_kind
def table_of_raters(analysis: Analysis, runs: list[RunResults]) -> pd.DataFrame:
    return rater_tables.raters(analysis, runs)


def _raters(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    runs = [run for run in analysis.runs if run.data.ratings is not None and run.alpha.value is not None]
    several = len(analysis.runs) > 1
    yield from map(Text, answers.of_each_run(analysis, {run.name: answers.raters(run) for run in runs}))
    if runs:
        table = (
            table_of_raters(analysis, runs)
            .assign(few=lambda t: t["flag"] == "too few")
            .sort_values(["few", "rater_agreement"])
        )
        table = table.drop(columns="few").assign(
            rater=[privacy.aliases.get(name, name) for name in table["rater"]]
        )
        columns = (
            f"rater {'run' * several} ratings documents rater_agreement exact_f1 overlap_f1 flag "
            "alpha_without gold_accuracy"
        )
        yield printed(
            "Raters, lowest agreement first", table, columns, most=MOST_RATERS, note=answers.MINORITY_NOTE
        )
    else:
        yield Text("Judging raters takes a file that says who gave each rating, and items with two ratings.")
    if found := chosen_groups(analysis):
        yield Text(answers.groups(found))
        yield rater_charts.groups(found, several_runs=several)
        yield printed(
            "Groups",
            rater_tables.groups(analysis),
            f"group {'run' * several} raters alpha xrr gai adjusted_p",
            note=explained("gai"),
        )
    if judged := judges(analysis):
        yield from _judges(analysis, judged)
        yield from leaderboard_blocks(analysis)


def _judges(analysis: Analysis, judged: list[Judge]) -> Iterator[Block]:
    margin, run = analysis.settings.epsilon, "run" * bool(analysis.pairs)
    yield printed(
        "Model judges",
        rater_tables.judges(analysis),
        f"judge {run} stands_in passes winning_rate xrr human_alpha",
        note=explained("stands_in", "winning_rate"),
    )
    for each in judged[:JUDGES_IN_FULL]:
        yield Text(quoted(each.name) + f" in {quoted(each.run)}" * bool(run), "heading")
        yield Text(f"{judge_words.verdict(each, margin)} {judge_words.details(each, margin)}")
        if each.categories:
            table = rater_tables.judge_categories(analysis, [each])
            columns = "label recall human_recall xrr human_alpha"
            yield printed("By label", table, columns, most=MOST_CATEGORIES, note=explained("recall"))
            yield rater_charts.judge_confusions(each)


def raters_across(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    yield Text(overview.raters_answer(analysis, privacy.aliases))
    if (chart := overview.raters_chart(analysis, privacy.aliases)).rows:
        yield chart


def _reading(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    study = analysis.study
    rows = [
        (privacy.file_aliases.get(s.name, s.name), f"{s.rows:,}", f"{s.used:,}", f"{s.rows - s.used:,}")
        for s in study.sources
    ]
    if rows:
        yield Table(
            "Rows of the files, before any edit",
            ["File", "Rows", "Used", "Left out"],
            rows,
            [False, True, True, True],
            privacy.files_note,
        )
    accounts = {each.question.name: run_tables.rating_account(each) for each in analysis.each}
    yield printed(
        "Ratings, from the files through every edit",
        stacked(accounts) if study.has_several else accounts[study.main_name],
    )
    yield from (Text(privacy.notice(notice), "bullet") for notice in all_notices(analysis))
    if privacy.show_raters:
        yield from (
            Text(edit.describe(with_raters=True), "bullet")
            for edit in study.edits
            if edit.kind == "exclude_raters"
        )


def _methods(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    yield Text(methods_paragraph(analysis, show_raters=privacy.show_raters))
    yield Text(
        "An interval covers new items like these, with these raters. "
        "Only the interval of a difference between runs also covers new raters. "
        "A verdict judges each value as printed, to two decimals. "
        "The “rai” cut-offs are a fit to the summary table of Inel et al., who give cut-offs only in part."
    )
    yield Text("References", "heading")
    yield from (Text(source.written(), "bullet") for source in sources_of(analysis))


BUILDERS: dict[str, Callable[[Analysis, Privacy], Iterator[Block]]] = {
    "systems": systems_section,
    "runs": _runs,
    "rater-pairs": _rater_pairs,
    "categories": _categories,
    "batches": _batches,
    "variability": _variability,
    "power": _power,
    "replication": _replication,
    "ground-truth": _ground_truth,
    "items": _items,
    "raters": _raters,
    "reading": _reading,
    "methods": _methods,
    "provenance": provenance_blocks,
}
