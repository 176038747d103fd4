"""Sentences about a span question."""

from reliability.analysis.judges import Judge
from reliability.analysis.results import Analysis
from reliability.notices.wording import counted, listed, quoted, shorten
from reliability.presentation.formats import percent, with_interval
from reliability.spans.analysis.documents import disputes
from reliability.spans.analysis.final import Vote
from reliability.spans.analysis.scored import unit_name
from reliability.spans.analysis.split import Cause, split
from reliability.spans.study.text import Span

CAUSE_NAMES: dict[Cause, str] = {
    "missed": "missed spans",
    "label": "different labels",
    "boundary": "different boundaries",
}
HOW_SPLIT = (
    "Each span is compared with every other rater of its document. It has different boundaries if they have "
    "an overlapping span with its label, a different label if they have an unmatched one with another label "
    "there, and otherwise they missed it."
)
ACROSS_RUNS = "A rater of one run against a rater of the other"
FINAL_SPANS = (
    "A span is final if more than half of the raters marked it. Where they differ on its ends, the stretch "
    "that more than half gave the label is final. A span that exactly half marked is left out, and its "
    "document counts as tied."
)


def disagreement(analysis: Analysis) -> str:
    found = split(analysis)
    if not found.outcomes.any():
        return "No document with a span has two ratings in one run, so there is no disagreement to split."
    if not found.causes:
        return "The raters marked exactly the same spans."
    parts = (f"{percent(found.part(cause))} is {CAUSE_NAMES[cause]}" for cause in found.causes)
    return f"Of the disagreement on spans, {listed(parts)}."


def stability_basis(analysis: Analysis) -> str:
    units = unit_name(analysis.question)
    return (
        "Stability correlates, label by label, the share of each run’s raters who marked one of the "
        f"{units}. Those "
        "that nobody gave the label weigh at most as much as those that somebody did, so that they "
        "cannot make it look "
        "high."
    )


def judge_f1s(found: Judge) -> str:
    if not found.f1s or found.f1s[0].exact.value is None:
        return ""
    own, people = found.f1s
    text = (
        f"Its spans match a person’s at an exact F1 of {with_interval(own.exact)} and an overlap F1 of "
        f"{with_interval(own.overlap)}"
    )
    if people.exact.value is None:
        return f"{text}."
    return f"{text}; two people reach {with_interval(people.exact)} and {with_interval(people.overlap)}."


def disputed_documents(analysis: Analysis) -> str:
    disputed = int((disputes(analysis) > 0).sum())
    return f"The raters’ spans differ in {disputed:,} of {counted(len(analysis.question.items), 'document')}."


def candidate(span: Span, text: str, found: Vote) -> str:
    backers = found.backers.get(span, 0)
    votes = f"{backers} of {found.raters}" if backers else "what most have in common"
    return f"{quoted(span.quote(text))} as {shorten(span.label, 30)} ({votes})"
