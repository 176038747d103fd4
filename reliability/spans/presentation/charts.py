"""Charts of a span question."""

from reliability.analysis.results import Analysis
from reliability.analysis.shapes import largest
from reliability.notices.wording import sentence_case, shorten, span_of
from reliability.presentation.blocks import Distribution, Estimates, Intervals, Shares
from reliability.spans.analysis.results import span_runs
from reliability.spans.analysis.scored import unit_name
from reliability.spans.analysis.split import CAUSES, split
from reliability.spans.presentation.words import CAUSE_NAMES, disagreement

MOST_LABELS = 10


def three_measures(analysis: Analysis) -> Intervals:
    runs = span_runs(analysis.runs)
    measures = {
        f"Alpha over {unit_name(analysis.question)}": [run.alpha for run in runs],
        "Overlap F1": [run.f1s.overlap for run in runs],
        "Exact F1": [run.f1s.exact for run in runs],
    }
    return Intervals(
        "Alpha and both F1s",
        " ".join(f"{name}: {span_of(each.value for each in found)}." for name, found in measures.items()),
        analysis.study.run_names,
        [Estimates(name, found, style) for style, (name, found) in enumerate(measures.items())],
        "Agreement, with 95% interval over documents",
    )


def kinds_of_disagreement(analysis: Analysis) -> Distribution:
    found, names = split(analysis), analysis.question.scale.labels
    totals = found.outcomes.sum(axis=1)
    shown, used = largest(totals, MOST_LABELS), int((totals > 0).sum())
    return Distribution(
        "What another rater made of a span",
        disagreement(analysis),
        [shorten(names[label], 40) for label in shown],
        [
            Shares(sentence_case(CAUSE_NAMES[cause]), [found.share(cause, label) for label in shown], style)
            for style, cause in enumerate(CAUSES, start=3)
        ],
        "Share of the label’s spans",
        note="The rest were matched exactly."
        + f" The {len(shown)} commonest of {used:,} labels." * (used > len(shown)),
    )
