"""Who is out of line, do groups differ, can a model stand in?"""

from collections.abc import Callable

import streamlit as st

from reliability.analysis.breakdowns import are_runs, groups
from reliability.analysis.kinds import scoring_of
from reliability.analysis.raters import MOST_RATERS, judges, out_of_line, rater_pairs
from reliability.analysis.tables import raters as rater_tables
from reliability.analysis.tables.questions import raters_across_questions
from reliability.dashboard import controls, display, shell
from reliability.dashboard.controls import one_run
from reliability.dashboard.kinds import pages_of
from reliability.dashboard.text import say
from reliability.dashboard.what_if import apply_edit, try_edit
from reliability.dashboard.workspace import current
from reliability.notices.wording import names as in_quotes
from reliability.notices.wording import quoted, shorten
from reliability.presentation import answers, overview
from reliability.presentation import judges as judge_words
from reliability.presentation.charts import raters as charts
from reliability.presentation.glossary import explained
from reliability.study.records import RATER_FACT
from reliability.systems.analysis import tables as system_tables
from reliability.systems.analysis.leaderboard import boards
from reliability.systems.presentation import leaderboard

NEEDS_RATERS = (
    "Judging raters takes a file that says who gave each rating: "
    "a rater column, a column for each rater, or a file for each."
)

analysis = shell.begin("Raters")
dataset, study, several = current(), analysis.study, len(analysis.runs) > 1
focus = dataset.focus


def across_questions() -> None:
    say(overview.raters_answer(analysis, {}), "answer")
    if (chart := overview.raters_chart(analysis, {})).rows:
        display.chart(chart, "raters across questions")
        display.table(raters_across_questions(analysis), "raters across questions")


def each_rater() -> None:
    answer, run = st.container(), one_run(analysis)
    if run.data.ratings is None or run.alpha.value is None:
        say(NEEDS_RATERS if run.data.ratings is None else run.alpha.reason or "", "answer")
        shell.link("data", "Check the columns on the Data page")
        return
    with answer:
        say(answers.in_run(analysis, run, answers.raters(run)), "answer")
        say(answers.MINORITY_NOTE, "note")
    pages_of(analysis.kind).each_rater(analysis, run)


def what_if() -> None:
    if not any(study.main.raters):
        say(NEEDS_RATERS, "answer")
        return
    runs = ["", *study.run_names]
    where = (
        controls.pick(
            "In", runs, "left-out run", format_func=lambda name: shorten(name) or "Every run", width=340
        )
        if several
        else ""
    )
    flagged = dict.fromkeys(
        rater for run in analysis.runs if where in ("", run.name) for rater in out_of_line(run)
    )
    if any(edit.kind == "exclude_raters" for edit in study.main.edits):
        say(
            "You have left raters out already. Flags compare raters with each other, so the next "
            "lowest would be flagged in turn: do not trim until alpha looks good.",
            "info",
        )
    else:
        focus.setdefault("left-out raters", list(flagged))
    chosen = controls.pick_several(
        "What if I leave out these raters", list(filter(None, study.main.raters)), "left-out raters"
    )
    say("Leave a rater out for what they did, and not for what it does to alpha.", "note")
    alone = study.has_several and controls.entry(
        st.checkbox, "In this question only", "one question only", False
    )
    if chosen:
        question = study.main_name if alone else None
        try_edit(
            analysis,
            (chosen, question, where),
            lambda now: now.exclude_raters(chosen, question=question, run=where or None),
            with_verdicts=True,
        )


def rater_by_rater() -> None:
    run = one_run(analysis)
    if not (pairs := rater_pairs(run)):
        say(f"This takes a run of 2 to {MOST_RATERS} named raters who share items.", "answer")
        return
    titles = [in_quotes(pair.names) for pair in pairs]
    nth = (
        controls.pick(
            "Raters", range(len(pairs)), "pair of raters", format_func=titles.__getitem__, width=460
        )
        if pairs[1:]
        else 0
    )
    first, second = map(quoted, pairs[nth].names)
    if study.main.kind.measured:
        say(answers.limits(pairs[nth], first, second), "answer")
        display.chart(charts.bland_altman(pairs[nth], first, second), "bland-altman")
    if not study.main.scale.is_measurement:
        display.chart(charts.rater_by_rater(pairs[nth], first, second), "rater by rater")
    display.table(rater_tables.pairs_of_raters(analysis, [run]).drop(columns="run"), "pairs of raters")


def by_group() -> None:
    known, untested = study.main.records.facts(RATER_FACT), scoring_of(analysis.kind).why_no_group_test()
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = controls.pick(
            "Group by", known, "group column", next(iter(study.options.group), None), width=260
        )
        if are_runs(analysis, column):
            with answer:
                say("These groups are now the runs, so the Scorecard and Runs pages compare them.", "answer")
            return
        as_runs = st.button(
            "Treat the groups as runs", help="Gives a full scorecard of the groups against each other."
        )
        if column not in study.options.group and not untested:
            st.button(
                "Add these groups to the report",
                on_click=dataset.choose,
                kwargs={"group": (*study.options.group, column)},
            )
    if as_runs:
        if apply_edit(lambda now: now.groups_as_runs(column)):
            shell.go_to("scorecard")
        st.rerun()
    found = groups(analysis, column)
    with answer:
        say(untested.message if untested else answers.groups(found), "answer")
    if found:
        display.chart(charts.groups(found, several_runs=several), "groups")
        display.table(
            rater_tables.groups(analysis, column),
            "groups",
            f"group {'run' if several else ''} raters alpha xrr gai adjusted_p too_small",
        )
        say(explained("gai"), "note")


def contestants() -> None:
    for board in boards(analysis)[: leaderboard.MOST_BOARDS]:
        say(
            f"Against the final labels of {quoted(board.run)}" if several else "Against the final labels",
            "heading",
        )
        say(leaderboard.answer(board))
        if board.leads:
            display.chart(leaderboard.chart(board), f"leaderboard {board.run}")
            table, columns = (
                system_tables.leaderboard(analysis, [board]),
                "model accuracy best_rank worst_rank",
            )
            display.table(table, f"leaderboard of {board.run}", columns)
            table, columns = (
                system_tables.leads(analysis, [board]),
                "model other_model difference holm_p survives",
            )
            display.table(table, f"gaps between models in {board.run}", columns)
            say(explained("survives"), "note")


def model_judges() -> None:
    answer = st.container()
    pieces = dataset.outcome.planned.pieces
    files = [piece.body.stem for piece in pieces if len(pieces) > 1]
    with st.container(horizontal=True):
        controls.reading_option(
            "judge", [*files, *filter(None, study.original.all_raters)], study.main.judges, width=460
        )
        controls.setting("epsilon", step=0.05, width=180)
    found = judges(analysis)
    with answer:
        for each in found[:6]:
            verdict = judge_words.verdict(each, analysis.settings.epsilon)
            say(f"{verdict} (Run {quoted(each.run)}.)" if several else verdict, "answer")
        if not found:
            say("Can a model stand in for a rater? Choose which rater or file is the model.", "answer")
            say(
                "Its labels may be a column beside the humans’, or a file of item and label added on the "
                "Data page. No model is called.",
                "note",
            )
            return
    display.chart(charts.judges(found, several_runs=several), "judges")
    display.table(
        rater_tables.judges(analysis),
        "judges",
        f"judge {'run' if several else ''} items stands_in passes winning_rate advantage_probability xrr "
        "human_alpha",
    )
    say(
        explained("stands_in", "winning_rate", "advantage_probability"),
        "note",
    )
    contestants()
    titles = [f"{each.name}, {each.run}" if several else each.name for each in found]
    judge = found[titles.index(controls.pick("Judge in detail", titles, "judge in detail", width=340))]
    say(judge_words.details(judge, analysis.kind, analysis.settings.epsilon))
    if judge.categories:
        left, right = st.columns([3, 2], gap="large")
        with left:
            say("By label", "heading")
            table = rater_tables.judge_categories(analysis, [judge])
            display.table(table, "judge by category", "label recall human_recall xrr human_alpha")
            say(explained("recall"), "note")
        with right:
            display.chart(charts.judge_confusions(judge), "judge confusions")
    pages_of(analysis.kind).judge_departures(analysis, judge)


views: dict[str, Callable[[], object]] = {
    "Each rater": each_rater,
    **({"Rater by rater": rater_by_rater} if any(map(rater_pairs, analysis.runs)) else {}),
    "What if": what_if,
    **({"Groups": by_group} if study.main.records.facts(RATER_FACT) and any(study.main.raters) else {}),
    "Model judges": model_judges,
}
controls.tabs("raters", {"Across questions": across_questions, **views} if study.has_several else views)
