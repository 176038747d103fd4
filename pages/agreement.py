"""Which categories and slices are unreliable, and what is confused with what?"""

from collections.abc import Callable

import streamlit as st

from reliability.analysis import categories
from reliability.analysis.batches import batches
from reliability.analysis.items import ItemFilter, find_items
from reliability.analysis.slices import slices
from reliability.analysis.tables import categories as category_tables
from reliability.analysis.tables import dataset as dataset_tables
from reliability.analysis.tables import runs as run_tables
from reliability.dashboard import controls, display, parts, shell
from reliability.dashboard.item_list import item_list
from reliability.dashboard.pickers import one_run
from reliability.dashboard.text import say
from reliability.dashboard.what_if import try_edit
from reliability.dashboard.workspace import current
from reliability.notices.wording import quoted, shorten
from reliability.presentation import answers, extras, rounds
from reliability.presentation.charts import agreement as charts
from reliability.presentation.examples import guideline_examples
from reliability.presentation.glossary import INTERVAL, coefficient_title, explained, meaning
from reliability.study.records import ITEM_FACT

CATEGORIES_A_PAGE = 12

analysis = shell.begin("Agreement")
study, focus = analysis.study, current().focus
labels = [] if study.main.scale.is_measurement else study.main.scale.categories


def by_category() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        orders = [order for order in categories.ORDERS if analysis.pairs or "xRR" not in order]
        order = controls.pick("Sort by", orders, "category order", width=260)
        ranked, place = categories.ranked(analysis, order), st.container()
        shown = controls.page_of(ranked, CATEGORIES_A_PAGE, f"categories-{order}")
        with place:
            draw = charts.categories_between_runs if "xRR" in order else charts.categories
            chart = draw(analysis, shown, "Click a point to open its category.")
            display.chart(chart, "categories", lambda row, _: focus.update(category=labels[shown[row]]))
    with right:
        chosen = controls.pick("Category", [labels[each] for each in ranked], "category", format_func=shorten)
        label = labels.index(chosen)
        say(answers.category(analysis, label))
        display.chart(charts.confusions(analysis, label), "confusions")
    if (other := categories.most_confused_with(analysis, label)) is not None:
        controls.on_request(
            "Examples of this confusion, for the next guidelines", lambda: examples(label, other)
        )
    controls.on_request("All categories as a table", lambda: category_table(ranked))
    controls.on_request("This category in numbers, run by run", lambda: category_details(label))
    say(f"Items most contested on {quoted(chosen)}", "heading")
    item_list(analysis, find_items(analysis, ItemFilter(label=label)), "contested items", chosen)


def examples(label: int, other: int) -> None:
    st.code(guideline_examples(analysis, label, other), language=None, wrap_lines=True)


def category_table(ranked: list[int]) -> None:
    display.table(
        category_tables.alphas_by_run(analysis).iloc[ranked],
        "categories",
        on_click=lambda row: focus.update(category=labels[ranked[row]]),
        whole=lambda: category_tables.categories(analysis),
    )


def category_details(label: int) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        display.chart(charts.alpha_by_run(analysis, label), "category by run")
    with right:
        say("What a second rater said", "heading")
        display.table(
            category_tables.confusions(analysis, label),
            "confusions",
            "other_label observed_share chance_share times_chance",
        )
    if analysis.pairs:
        say(explained("xrr"), "note")
        display.table(
            category_tables.category_pairs(analysis, label),
            "category between runs",
            whole=lambda: category_tables.category_pairs(analysis),
        )


def what_if() -> None:
    left, right = st.columns(2, gap="large")
    merges = category_tables.merges(analysis)
    helpful = [list(pair) for pair in zip(merges["label"], merges["other_label"], strict=True)]
    if helpful:
        focus.setdefault("edited labels", helpful[0])
    with left:
        action = controls.entry(
            st.radio,
            "What if I",
            "label edit",
            "merge labels",
            options=("merge labels", "drop labels"),
            horizontal=True,
        )
        chosen = controls.pick_several("Labels", labels, "edited labels")
        merging = action == "merge labels"
        if merging:
            controls.entry(
                st.text_input, "Name of the merged label", "merged name", "", placeholder="Optional"
            )
        say("Merges that would raise alpha most", "heading")
        if helpful:
            display.table(
                merges, "merges", on_click=lambda row: focus.update({"edited labels": helpful[row]})
            )
        else:
            say("No two labels are confused often enough for a merge to help.", "note")
    with right:
        asked = study.main_name
        if merging and len(chosen) > 1:
            try_edit(
                analysis,
                (action, chosen),
                lambda now: now.merge_labels(chosen, into=focus.get("merged name") or None, question=asked),
            )
        elif chosen and not merging:
            try_edit(analysis, (action, chosen), lambda now: now.drop_labels(chosen, question=asked))
        else:
            say("Choose labels to see the numbers before and after.", "note")


def by_run() -> None:
    display.chart(charts.alpha_by_run(analysis), "alpha by run")
    say(f"The 95% interval: {INTERVAL.lower()}", "note")
    display.table(run_tables.runs(analysis), "runs", "run items raters ratings alpha agreement ties note")


def over_time() -> None:
    run = one_run(analysis)
    found = batches(run)
    if all(each.alpha.value is None for each in found):
        say("No batch of this run has an alpha.", "note")
        return
    say(rounds.batches_answer(found))
    display.chart(rounds.alpha_over_time(run, found), "batches")
    for each in [each for each in found if each.unusual][-10:]:
        say(rounds.what_changed(each), "warning")
    table = dataset_tables.batches(analysis)
    display.table(table if analysis.pairs else table.drop(columns="run"), "batches")


def by_slice() -> None:
    known = study.main.records.facts(ITEM_FACT)
    column = controls.pick("Slice by", known, "slice column", next(iter(study.options.by), None), width=340)
    display.chart(charts.slices(analysis, slices(analysis, column)), "slices")
    display.table(run_tables.slices(analysis, column), "slices", "slice run items alpha note")
    if column not in study.options.by:
        st.button(
            "Add these slices to the report",
            on_click=current().choose,
            kwargs={"by": (*study.options.by, column)},
        )


def other_coefficients() -> None:
    run = one_run(analysis)
    table = run_tables.coefficients(analysis, [run])
    display.table(
        table, "coefficients", "coefficient value note", whole=lambda: run_tables.coefficients(analysis)
    )
    for note in answers.companions(run):
        say(note, "info")
    options = extras.available(analysis)
    controls.bound(
        st.multiselect,
        "Also give these in the methods paragraph and the LaTeX table",
        list(analysis.settings.also_report),
        lambda chosen: current().adjust(also_report=chosen),
        options=list(dict.fromkeys([*options, *analysis.settings.also_report])),
        format_func=lambda name: (
            coefficient_title(name, run.weights_of(name)) if name in run.coefficients else extras.TITLES[name]
        ),
        placeholder="None",
    )
    say("Independent check", "heading")
    say(answers.cross_check(run))


say(answers.agreement(analysis), "answer")
say(meaning("alpha"), "note")
views: dict[str, Callable[[], object]] = {"By category": by_category, "What if": what_if} if labels else {}
views |= {"By run": by_run, "By slice": by_slice, "Other coefficients": other_coefficients}
views = dict(parts.agreement_tabs(analysis, views))
if not study.main.records.facts(ITEM_FACT):
    del views["By slice"]
if "batch" in study.main.records:
    views = {"Over time": over_time} | views
controls.tabs("agreement", views)
