"""What kind of disagreement the spans show. Each kind needs a different change to the guidelines."""

from collections.abc import Iterator

from reliability.analysis.results import Analysis
from reliability.notices.wording import quoted
from reliability.presentation.finding import Finding
from reliability.presentation.formats import percent
from reliability.spans.analysis.split import Cause, split
from reliability.spans.presentation.words import CAUSE_NAMES

# Of all comparisons of a span with another rater.
WORTH_A_CHANGE = 0.08


def findings(analysis: Analysis) -> Iterator[Finding]:
    found = split(analysis)
    return (_finding(analysis, cause) for cause in found.causes if found.share(cause) >= WORTH_A_CHANGE)


def _finding(analysis: Analysis, cause: Cause) -> Finding:
    found, labels = split(analysis), analysis.question.scale.labels
    label = found.worst_label(cause)
    name, other = quoted(labels[label]), quoted(labels[found.confused_with(label) or 0])
    title, happens, action = {
        "missed": (
            "Raters differ on what to mark",
            "marks nothing like it",
            f"Say what counts as {name}, and what does not",
        ),
        "label": (
            "Raters label the same words differently",
            "gives it another label",
            f"Sharpen the line between {name} and {other}",
        ),
        "boundary": (
            "Raters cut the same things differently",
            "gives it other boundaries",
            f"Say where a span of {name} begins and ends",
        ),
    }[cause]
    most = f" It happens most with {name}, where it is {percent(found.share(cause, label))}." * (
        len(labels) > 1
    )
    return Finding(
        f"span-{cause}",
        title,
        f"For {percent(found.share(cause))} of the spans, another rater {happens}.{most}",
        "items",
        action,
        f"{CAUSE_NAMES[cause].capitalize()} are {percent(found.part(cause))} of the disagreement.",
        {"tab": "Disputed documents", "document label": labels[label]},
    )
