"""What the batches show."""

from collections.abc import Iterator

from reliability.analysis.breakdowns import all_batches
from reliability.analysis.results import Analysis
from reliability.notices.wording import names, quoted, span_of
from reliability.presentation.finding import Finding
from reliability.presentation.formats import two
from reliability.presentation.rounds import drifted

_FOCUS = {"tab": "Over time"}


def unusual_batches(analysis: Analysis) -> Iterator[Finding]:
    found = all_batches(analysis)
    usual = [each.alpha.value for each in found if not each.unusual and each.alpha.value is not None]
    low = [
        each for each in found if each.change and not each.change.by_mix and each.alpha.number < max(usual)
    ]
    if low:
        which = names((each.name for each in low), 3)
        yield Finding(
            "unusual-batch",
            f"{which} {'agrees' if len(low) == 1 else 'agree'} less than the other batches",
            f"Alpha there is {span_of(each.alpha.value for each in low)}, further below than new items "
            "and raters explain.",
            "agreement",
            f"Have {which} rated again",
            f"The other batches reach {span_of(usual)}.",
            _FOCUS,
        )


def drift(analysis: Analysis) -> Iterator[Finding]:
    if found := list(drifted(analysis)):
        last = found[-1]
        yield Finding(
            "drift",
            "The labels drift over time",
            f"In {quoted(last.name)}, recurring items agree with their earlier ratings at only "
            f"{two(last.drift.value if last.drift else None)}.",
            "agreement",
            "Go through the recurring items with the raters",
            f"Without drift, that would be near the batch’s own alpha of {two(last.alpha.value)}.",
            _FOCUS,
        )
