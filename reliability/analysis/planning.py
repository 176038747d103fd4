"""What reaching a target takes: raters, money, and items for the next pilot."""

from dataclasses import dataclass

from reliability.analysis.run_results import RunResults
from reliability.stats.estimate import Estimate
from reliability.stats.forecast.curve import Forecast
from reliability.stats.jackknife import items_for_width


@dataclass(frozen=True)
class Need:
    """The ratings an item that reach the target, and their cost.

    `raters` reach the target; `fewest` and `most` do at the ends of the forecast's interval.
    """

    raters: int | None
    fewest: int | None
    most: int | None
    ceiling: Estimate
    items: int
    cost: float | None
    doubt: str | None
    items_to_settle: int | None


def need(run: RunResults, forecast: Forecast | None = None) -> Need:
    """What reaching the target takes for a run, or for the `forecast` of one of its categories."""
    settings, forecast = run.settings, forecast or run.forecast
    raters, (fewest, most) = forecast.raters_for(settings.target), forecast.raters_range(settings.target)
    items = settings.planned_items or run.data.n_items
    cost = (
        None
        if raters is None or settings.cost_per_rating is None
        else raters * items * settings.cost_per_rating
    )
    return Need(raters, fewest, most, forecast.ceiling, items, cost, forecast.doubt, forecast.items_to_settle)


def pilot_items(run: RunResults) -> int | None:
    """How many items a next pilot needs for an interval of the width in the settings."""
    return items_for_width(run.alpha, run.pairable_items, run.settings.interval_width)
