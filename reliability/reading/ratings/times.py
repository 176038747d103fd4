"""Putting a rater's repeats in the order in which they were given. Some exports list the newest first."""

import re
import warnings

import numpy as np

from reliability.notices.errors import InputError
from reliability.notices.notice import Place
from reliability.notices.wording import quoted
from reliability.stats.arrays import Floats, Ints
from reliability.study.column import Column

_ZONE_NAME = re.compile(r" [A-Z]{3,4}(?= \d{4}$|$)")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/.](\d\d?)[/.]")


def in_order_of_time(times: Column, group: Ints, place: Place) -> Ints:
    """The positions that sort each group, with equal times left in the order of the file."""
    dates = [found.groups() for text in times.values if (found := _DAY_AND_MONTH.match(text))]
    possible = [day_first for day_first in (False, True) if all(int(date[day_first]) <= 12 for date in dates)]
    used = times.compact()
    moments = [_moments(used.values, day_first)[used.codes] for day_first in (possible if dates else [False])]
    orders = [np.lexsort((each, group)) for each in moments if not np.isnan(each).any()]
    if not orders or not np.array_equal(orders[0], orders[-1]):
        raise InputError(
            f"{place}: times such as {quoted(times[0])} leave open which of a rater’s answers came later. "
            "Write "
            "them as year-month-day, or leave that column out with --ignore to go by the order of the rows."
        )
    return orders[0]


def _moments(texts: list[str], day_first: bool) -> Floats:
    import pandas as pd

    if all(map(str.isdecimal, texts)):
        return np.array(texts, dtype=np.float64)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cells = pd.Series([_ZONE_NAME.sub("", text) for text in texts])
        parsed = pd.to_datetime(cells, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
    return (parsed - parsed.min()).dt.total_seconds().to_numpy()
