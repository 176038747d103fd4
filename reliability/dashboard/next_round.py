"""The queue for the next round, on the Power page."""

from functools import partial

import streamlit as st

from reliability.analysis.queue import queue, ratings_for
from reliability.analysis.results import Analysis
from reliability.dashboard import controls, display, shell
from reliability.dashboard.text import say
from reliability.dashboard.workspace import current
from reliability.export import handover
from reliability.presentation import rounds

_FILES = {"csv": "Download the queue", "xlsx": "For Excel", "json": "For Label Studio", "zip": "For MTurk"}


def next_round(analysis: Analysis) -> None:
    analysis, dataset = analysis.whole, current()
    for each in analysis.each:
        whose = f"{each.question.name}: " if analysis.study.has_several else ""
        if told := rounds.what_rounds_bought(each.runs[-1]):
            say(whose + told, "info")
    if (found := queue(analysis)) is None:
        say(rounds.why_no_queue(analysis))
        return
    with st.container(horizontal=True):
        controls.setting("budget", placeholder="Enough for the target", step=100, width=220)
        if cost := analysis.settings.cost_per_rating:
            controls.bound(
                partial(st.number_input, value=None),
                "Or money to spend",
                None if analysis.settings.budget is None else analysis.settings.budget * cost,
                lambda money: dataset.adjust(budget=None if money is None else ratings_for(money, cost)),
                min_value=0.0,
                max_value=1e9 * cost,
                placeholder="Optional",
                width=220,
            )
    say(rounds.queue_answer(analysis, found), "answer")
    if len(found.outcomes) > 1:
        display.chart(rounds.queue_chart(found), "queue")
    if found.ratings:
        with st.container(horizontal=True):
            for form, label in _FILES.items():
                display.download(label, f"queue.{form}", partial(handover.queue, analysis, form))
        say(
            "The queue says how many more ratings each item needs, and who has rated it already. To fill it "
            "in by hand, take the file for Excel, which keeps every ID and label as it is. Add the answers "
            "on the Data page, as a further round. A budget goes further in several small rounds.",
            "note",
        )
    shell.link("decide", "Or decide the doubtful items yourself")
