"""The order that a data frame's own type, or the codes behind value labels, give the labels."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from reliability.notices.labels import LEVEL_OF_CATEGORICAL
from reliability.reading.ratings.draft import Draft
from reliability.study.options import ReadOptions
from reliability.study.spelling import find, number


def with_declared_order(
    draft: Draft, options: ReadOptions, orders: Collection[tuple[str, ...]]
) -> ReadOptions:
    """`orders` has one for each column of ratings, which is empty unless that is an ordered categorical."""
    if not all(orders) or not orders or (options.level and not options.kind.ranked):
        return options
    labels, renamed = list(draft["label"].tally()), dict(options.rename)
    # A rater who never gave some label may lack its category.
    longest = max(orders, key=len)
    if any(order != tuple(each for each in longest if each in order) for order in orders):
        return options
    kept = (renamed.get(each, each) for each in longest if not find(each, options.missing))
    order = options.order or tuple(dict.fromkeys(find(each, labels) or each for each in kept))
    if not options.order and set(labels).isdisjoint(order):
        # Cleaning has rewritten them, as when "1 = poor" becomes 1.
        if any(number(each) is None for each in labels):
            return options
        order = ()
    if not options.level:
        draft.ledger.note(LEVEL_OF_CATEGORICAL())
    return replace(options, level=options.level or "ordinal", order=order)


def with_declared_codes(
    draft: Draft, options: ReadOptions, codes: Collection[Mapping[str, str]]
) -> tuple[Draft, ReadOptions]:
    """Value labels in the order of their codes; or the codes themselves, at a level that measures."""
    if options.order or not codes or not all(codes):
        return draft, options
    labels, renamed = list(draft["label"].tally()), dict(options.rename)
    pairs = {(find(renamed.get(text, text), labels), code) for own in codes for text, code in own.items()}
    known = {text: code for text, code in pairs if text}
    if len(known) < len(labels) or len(known) < sum(bool(text) for text, _ in pairs):
        return draft, options
    if options.level and options.kind.graded and not options.kind.ranked:
        return draft.put(label=draft["label"].map(lambda text: known.get(text, text))), options
    return draft, replace(options, order=tuple(sorted(known, key=lambda text: (float(known[text]), text))))
