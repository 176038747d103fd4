"""From the text of rating cells to labels, or to sets of labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from reliability.notices import labels as say
from reliability.notices.errors import Doubt, Fix, InputError
from reliability.notices.wording import quoted
from reliability.reading.detect.plan import NO_REGIONS
from reliability.reading.ratings.doubts import LEVEL, missing_doubt
from reliability.reading.ratings.draft import NO_RATING, Draft
from reliability.reading.ratings.measurements import spelled_numbers
from reliability.reading.ratings.not_sets import (
    are_rankings,
    refuse_lists_of_ratings,
    refuse_numbered_choices,
)
from reliability.reading.ratings.vocabulary import EMPTY_LIST, spellings
from reliability.reading.tables.lists import REGION_KEYS, as_list, first_separator, split, splits_into_labels
from reliability.reading.tables.numbers import is_not_available, loose_number
from reliability.study import limits
from reliability.study.column import Column
from reliability.study.options import ReadOptions
from reliability.study.spelling import set_text


def clean_labels(draft: Draft, options: ReadOptions, *, ticked: bool = False) -> tuple[Draft, bool]:
    """One spelling for each label, and whether those are sets. `ticked` cells were 0/1 columns."""
    if (
        EMPTY_LIST in options.missing
        and (empty := draft["label"].where(lambda text: as_list(text) == [])).any()
    ):
        draft.ledger.note(say.MISSING(label=EMPTY_LIST))
        draft = draft.drop(empty, NO_RATING)
    label = draft["label"].compact()
    draft = draft.put(label=label)
    limits.check(
        label.distinct,
        limits.DISTINCT_NUMBERS,
        "different labels",
        "The study",
        "Check --label, or round the numbers.",
    )
    humans = ~draft["rater"].where(options.judge.__contains__) if options.judge else slice(None)
    weights = draft.records.weights()
    times = np.bincount(label.codes[humans], None if weights is None else weights[humans], len(label.values))
    if (spelled := spelled_numbers(label.values, times, options, draft.ledger)) is not None:
        return _with_labels(draft, label.respelled(spelled)), False
    human = {text: count for text, count in zip(label.values, times.tolist(), strict=True) if count}
    is_whole = bool(human) and are_rankings(draft, options)
    separator = None if is_whole else _separator(human, draft, options)
    if is_whole or (
        not separator
        and not options.kind.of_sets
        and not any(text[0] == "[" and as_list(text) is not None for text in label.values)
    ):
        if not options.level and not options.decimal:
            refuse_numbered_choices(draft, human)
        known = spellings(human, [text for text in label.values if text not in human], options, draft.ledger)
        return _relabel(draft, known), False
    return _clean_lists(draft, human, separator, options, ticked)


def _clean_lists(
    draft: Draft, human: Mapping[str, float], separator: str | None, options: ReadOptions, ticked: bool
) -> tuple[Draft, bool]:
    label = draft["label"]
    if region := next(
        (text for text in label.values if any(isinstance(part, dict) for part in as_list(text) or ())), None
    ):
        is_region = any(f'"{key}"' in region for key in REGION_KEYS)
        why = (
            NO_REGIONS if is_region else "It holds nested records: export a flat table with a row per rating."
        )
        raise InputError(f"{draft.place(label.where(region.__eq__))}: {quoted(region)} is not a label. {why}")
    parts = {text: list(filter(None, split(text, separator))) for text in label.values}
    if not options.kind.of_sets:
        refuse_lists_of_ratings(draft, parts, human)
    counts: defaultdict[str, int] = defaultdict(int)
    for text, count in human.items():
        for part in dict.fromkeys(parts[text]):
            counts[part] += int(count)
    others = [part for text in parts if text not in human for part in parts[text] if part not in counts]
    known = spellings(dict(counts), others, options, draft.ledger)
    spelt = {text: tuple(filter(None, map(known.__getitem__, each))) for text, each in parts.items()}
    several = any(len(set(spelt[text])) > 1 for text in human)
    none_ticked = ticked and any(not parts[text] for text in human)
    lists_unopened = any(piece.export.lists_unopened for piece in draft.ledger.pieces)
    lists_unopened = lists_unopened and not draft.ledger.lists_only_confirmed(options)
    if options.kind.of_sets or (not options.level and (several or none_ticked)):
        if "" not in options.missing and lists_unopened and any(not parts[text] for text in human):
            cause = "the export writes [] both for no label and for an item that was never opened"
            draft.ledger.doubts.append(missing_doubt(cause, [EMPTY_LIST]))
        # A cell whose only labels mean "no rating" is not the empty set.
        return _relabel(
            draft, {text: set_text(each) if each or not parts[text] else "" for text, each in spelt.items()}
        ), True
    if several:
        draft.ledger.note(say.SETS_AS_LABELS())
    if empty := sum(count for text, count in human.items() if not parts[text]):
        draft.ledger.note(say.EMPTY_LISTS(lists=int(empty)))
        # Where most items have one of several labels and none has two, an item without any was passed over.
        is_passed_over = lists_unopened and len(counts) > 1 and 2 * empty < sum(human.values())
        if not options.level and not is_passed_over:
            answers = (
                Fix("An empty list is the answer that no label applies", {"level": "multilabel"}),
                Fix("An empty list is no rating", {"level": "nominal"}),
            )
            draft.ledger.doubts.append(Doubt(LEVEL, "an empty list may be an answer, or no rating", answers))
    return _relabel(draft, {text: " + ".join(sorted(set(each))) for text, each in spelt.items()}), False


def _separator(texts: Mapping[str, float], draft: Draft, options: ReadOptions) -> str | None:
    if options.separator:
        return options.separator if any(options.separator in text for text in texts) else None
    expected = options.kind.of_sets
    if (options.level and not expected) or len(texts) > 10 * limits.LABELS * (1 + 9 * expected):
        return None
    separator = first_separator(texts)
    if not separator or (
        not expected and all(loose_number(text) is not None or is_not_available(text) for text in texts)
    ):
        return None
    example = next(text for text in texts if separator in text)
    if splits_into_labels(texts, separator, expected=expected):
        draft.ledger.note(
            say.SPLIT(example=example, mark="line breaks" if separator == "\n" else quoted(separator))
        )
        return separator
    # A comma and a space are how "Yes, mostly" is written, but also how a form's linked sheet joins choices.
    is_form = any(piece.export.joins_by_comma for piece in draft.ledger.pieces)
    uses = Counter(part for text in texts for part in set(split(text, separator)))
    doubtful = (
        text
        for text in texts
        if separator in text
        and (
            separator != ","
            or ", " not in text
            or min(map(uses.__getitem__, split(text, ","))) > 1
            or (is_form and not texts.keys().isdisjoint(split(text, ",")))
        )
    )
    example = next((text for text in doubtful if loose_number(text) is None), "")
    if example and not options.level:
        answers = (
            Fix("A cell may hold several labels", {"level": "multilabel"}),
            Fix("Each cell is one label", {"level": "nominal"}),
        )
        draft.ledger.doubts.append(Doubt(LEVEL, f"{quoted(example)} may be one label or several", answers))
    return None


def _relabel(draft: Draft, known: Mapping[str, str]) -> Draft:
    return _with_labels(draft, draft["label"].map(known.__getitem__))


def _with_labels(draft: Draft, label: Column) -> Draft:
    return draft.drop(label.blank, NO_RATING).put(
        label=label.take(~label.blank) if label.blank.any() else label
    )
