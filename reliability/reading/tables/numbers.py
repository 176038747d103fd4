"""Numbers as people write them, and the words that stand where a number is missing."""

import re
from collections.abc import Iterable

from reliability.study.spelling import folded, number

NOT_AVAILABLE = frozenset(
    {
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "nan",
        "null",
        "none",
        "nil",
        "<na>",
        "missing",
        "\\n",
        "?",
        ".",
        "-",
        "--",
        "–",
        "—",
    }
    | {
        "#n/a",
        "#na",
        "#null!",
        "#div/0!",
        "#value!",
        "#ref!",
        "#num!",
        "#name?",
        "#spill!",
        "#calc!",
        "#error!",
    }
)
_THOUSANDS = {mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(?:\{mark}[0-9]{{3}})+") for mark in ",."}
# One number, before or after words.
_ANCHORED = (
    re.compile(r"[(\[]?(?P<number>[+-]?[0-9]+) ?(?P<mark>[-–—:=.,/)\](]*) ?[^\W\d]\D+"),
    re.compile(r"[^\W\d]\D*?[^\d (\[:=–—-] ?(?P<mark>[–—:=(\[]*|- ) ?(?P<number>[+-]?[0-9]+)[)\]]?"),
    re.compile(r"(?P<number>[+-]?[0-9]+(?:[.,][0-9]+)?) ?(?P<mark>%|stars?)"),
)
_LONGEST_SCALE, _STEPS_USED = 11, 0.6
_SPACED = re.compile(r"(?<=[0-9])[ \u00a0\u202f'’](?=[0-9]{3}(?![0-9]))")


def is_not_available(text: str) -> bool:
    return text.casefold() in NOT_AVAILABLE


def plain(text: str, decimal: str) -> str | None:
    """A number with a decimal point and no grouping, given that `decimal` is "." or ","; else None."""
    text = text if text.isascii() else folded(text)
    if decimal == "." and number(text) is not None:
        return text
    grouping = "," if decimal == "." else "."
    whole, mark, fraction = _SPACED.sub("", text.replace("−", "-")).partition(decimal)
    if _THOUSANDS[grouping].fullmatch(whole):
        whole = whole.replace(grouping, "")
    result = f"{whole}.{fraction}" if mark else whole
    return result if number(result) is not None else None


def loose_number(text: str) -> float | None:
    """A cell's value under either decimal mark. Good enough to tell columns apart, and for nothing else."""
    value = number(text)
    return number(plain(text, ",") or plain(text, ".") or "") if value is None else value


def anchored_numbers(texts: Iterable[str]) -> dict[str, str]:
    """The numbers in "5 - Excellent", "Poor (1)" and "80%", if every text is a number or has one."""
    found, values, are_marked = {}, set(), True
    for text in texts:
        value = loose_number(text)
        if value is None and not is_not_available(text):
            match = next(filter(None, (pattern.fullmatch(folded(text)) for pattern in _ANCHORED[::-1])), None)
            if not match:
                return {}
            found[text], value = match["number"], loose_number(match["number"])
            are_marked &= bool(match["mark"])
        values |= set() if value is None else {value}
    if not found:
        return {}
    # Without a mark, "1 poor" looks like "1 hour": only the steps of a short scale tell them apart.
    steps = max(values) - min(values) + 1
    is_scale = steps <= _LONGEST_SCALE and len(values) >= max(_STEPS_USED * steps, 3)
    is_one_each = len(set(found.values())) == len(set(map(folded, found)))
    has_bare_steps = len(values) > len(set(found.values()))
    return (
        found
        if (are_marked or is_scale) and (is_one_each or has_bare_steps or (are_marked and is_scale))
        else {}
    )


def decimal_marks(texts: Iterable[str]) -> list[str]:
    """The decimal marks under which every text is a number. Two, when they give different values."""
    marked = [text for text in texts if not text.isdecimal() or not text.isascii()]
    if all("," not in text for text in marked):
        return ["."] if all(plain(text, ".") for text in marked) else []
    return [mark for mark in ".," if all(plain(text, mark) for text in marked)]
