"""Where the doubt about alpha comes from, as a chart and as a sentence."""

from reliability.analysis.doubt import Sources, least_sure, sources
from reliability.analysis.results import Analysis
from reliability.notices.wording import sentence_case
from reliability.presentation.blocks import Estimates, Intervals
from reliability.presentation.charts.common import cut_off_lines
from reliability.presentation.formats import with_interval
from reliability.presentation.kinds import in_runs

WORTH_ADDING = 0.05


def more_raters(found: Sources) -> str:
    return "two more raters" if found.more_raters == 2 else f"{found.more_raters:,} more raters"


def what_would_narrow(found: Sources) -> str:
    """What more raters and more items would each do for alpha's interval, the better first."""
    ways = {more_raters(found): found.by_raters, "twice the items": found.by_items}
    (best, most), (other, less) = sorted(ways.items(), key=lambda way: -way[1])
    rest = f"{other}, by {less:.0%}" if less >= WORTH_ADDING else f"more {other.split()[-1]} would do little"
    return f"{sentence_case(best)} would narrow the interval by about {most:.0%}; {rest}."


def doubt_chart(analysis: Analysis) -> Intervals | None:
    """Alpha's interval over items, over raters and over both, for the run whose alpha could be lowest."""
    if not (run := least_sure(analysis)) or not (found := sources(run)):
        return None
    points = {"New items": found.items, "New raters": found.raters, "Both": run.verdict_alpha}
    return Intervals(
        f"Where the doubt comes from{in_runs(analysis, [run])}",
        " ".join(f"{name}: {with_interval(each)}." for name, each in points.items()),
        list(points),
        [Estimates("Alpha", list(points.values()))],
        "Alpha, with 95% interval",
        cut_off_lines(analysis.settings.thresholds.alpha),
        note=what_would_narrow(found),
    )
