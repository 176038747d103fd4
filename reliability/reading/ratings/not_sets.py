"""Cells of several values that would pass for a set of labels, or for a number, and are neither."""

from collections.abc import Mapping

from reliability.notices.errors import Fix, InputError, WhichReadingError
from reliability.notices.notice import Place
from reliability.notices.wording import quoted
from reliability.reading.ratings.draft import Draft
from reliability.reading.tables.lists import first_separator, split
from reliability.study import limits
from reliability.study.options import ReadOptions
from reliability.study.spelling import number, set_text

AS_SETS = Fix("Each cell is a set of labels", {"level": "multilabel"})
# A label that is listed twice now and then is a slip.
_OFTEN = 0.1


def are_rankings(draft: Draft, options: ReadOptions) -> bool:
    """Whether an item's raters all list the same things, in different orders. Refused, unless nominal."""
    label = draft["label"]
    separator = options.separator or first_separator(label.values[:1])
    # "A > B" is a preference between two, and so a plain label.
    fewest = 2 if separator or label.values[0].startswith("[") else 3
    if not all(
        len(split(text, separator or ">")) >= fewest and number(text.replace(",", ".")) is None
        for text in label.values
    ):
        return False
    item = draft["item"].codes
    orders = label.map(lambda text: repr(split(text, separator or ">")))
    members = label.map(lambda text: set_text(split(text, separator or ">")))
    if members.first_exception(item) is not None or orders.first_exception(item) is None:
        return False
    if options.level != "nominal":
        raise InputError(
            f"{draft.place(0)}: {quoted(label[0])} is a ranking, and rankings are not supported. Give each "
            "ranked thing a row with its rank, and set --level to ordinal; or set --level to nominal, "
            "so that "
            "only equal rankings agree.",
            [Fix("Only equal rankings agree", {"level": "nominal"})],
        )
    return True


def refuse_lists_of_ratings(draft: Draft, parts: Mapping[str, list[str]], human: Mapping[str, float]) -> None:
    """A set holds no label twice, and no measurements."""
    listed = [
        text
        for text in human
        if len(set(parts[text])) < len(parts[text])
        or (len(parts[text]) > 1 and all(number(part) is not None and "." in part for part in parts[text]))
    ]
    if sum(human[text] for text in listed) > max(_OFTEN * sum(human.values()), 1):
        raise InputError(
            f"{_place(draft, listed[0])}: {quoted(listed[0])} looks like several scores or ratings, and not "
            "like a set of labels. If a rater scored several things, give each a row or a column. If "
            "it is a set, set --level to multilabel.",
            [AS_SETS],
        )


def refuse_numbered_choices(draft: Draft, human: Mapping[str, float]) -> None:
    """Beside 1, 2 and 3, is "1,3" a decimal? Halves are, and so is a number such as "2,2" or "1,7"."""
    pairs = {text: text.split(",") for text in human if "," in text} if len(human) <= limits.LABELS else {}
    alone = {text for text in human if text.isdecimal()}
    parts = {part for each in pairs.values() for part in each}
    if (
        pairs
        and all(len(set(each)) == len(each) == 2 for each in pairs.values())
        and {each[1] for each in pairs.values()} != {"5"}
        and all(part.isdecimal() and len(part) < 3 and (part == "0" or part[0] != "0") for part in parts)
        and len(parts & alone) > len(parts) / 2
    ):
        example = next(iter(pairs))
        raise WhichReadingError(
            f"At {_place(draft, example)}, is {quoted(example)} two choices or a decimal number?",
            [AS_SETS, Fix("The comma is the decimal mark", {"decimal": "comma"})],
        )


def _place(draft: Draft, text: str) -> Place:
    return draft.place(draft["label"].where(text.__eq__))
