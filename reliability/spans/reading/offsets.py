"""The ways in which tools count offsets, and whether spans fit their text under one of them."""

import re
from collections.abc import Sequence
from itertools import accumulate

from reliability.notices.wording import quoted
from reliability.spans.stats.tokens import MARK, WORD, class_of
from reliability.spans.study import Span

CODE_POINTS, UTF_16 = "code points", "UTF-16 units"
# For each way of counting, the widths of a character past U+FFFF, of a CR before a LF, and of a lone LF.
COUNTINGS = {
    CODE_POINTS: (1, 1, 1),
    UTF_16: (2, 1, 1),
    "a Windows line end as one character": (1, 0, 1),
    "UTF-16 units, with a Windows line end as one": (2, 0, 1),
    "each line end as two characters": (1, 1, 2),
}
# Label Studio writes a line break in a quote as a backslash and an n.
_SPACE = re.compile(r"\s+|\\[nr]")


def has_wide_or_crlf(text: str) -> bool:
    return "\r" in text or len(text.encode("utf-16-le", "replace")) > 2 * len(text)


def converted(spans: Sequence[Span], text: str, counting: str) -> list[Span]:
    """In code points. An offset at which no character begins becomes -1."""
    if counting == CODE_POINTS:
        return list(spans)
    wide, carriage, feed = COUNTINGS[counting]
    widths = [wide if character > "\uffff" else 1 for character in text]
    for found in re.finditer("\r?\n", text):
        widths[found.start()] = carriage if len(found[0]) == 2 else feed
    place = {offset: nth for nth, offset in enumerate(accumulate(widths, initial=0))}
    return [
        Span(tuple((place.get(start, -1), place.get(end, -1)) for start, end in span.pieces), span.label)
        for span in spans
    ]


def misfit(spans: Sequence[Span], quotes: Sequence[str | None], text: str) -> tuple[int, str] | None:
    """The first span that does not fit, and the rest of a sentence about it."""
    for nth, span in enumerate(spans):
        if not all(0 <= start <= end <= len(text) for start, end in span.pieces):
            return nth, f"does not lie within the text, which has {len(text):,} characters"
        found = " ".join(text[start:end] for start, end in span.pieces)
        if (
            quotes
            and (quote := quotes[nth])
            and quote != found
            and _SPACE.sub("", quote) != _SPACE.sub("", found)
        ):
            return nth, f"covers {quoted(found)}, but is quoted as {quoted(quote)}"
    return None


def bad_edges(spans: Sequence[Span], text: str) -> int:
    """How many ends of spans lie outside the text or inside a word."""
    return sum(
        not 0 <= edge <= len(text)
        or (
            0 < edge < len(text) and class_of(text[edge - 1]) == WORD and class_of(text[edge]) in (WORD, MARK)
        )
        for span in spans
        for piece in span.pieces
        for edge in piece
    )


def moved(spans: Sequence[Span], text: str, copy: str) -> list[Span]:
    """On a copy that differs only in white space. Ends that were white space are trimmed on the way."""
    before = list(accumulate((not character.isspace() for character in text), initial=0))
    places = [nth for nth, character in enumerate(copy) if not character.isspace()]

    def piece(first: int, last: int) -> tuple[int, int]:
        return (places[first], places[last - 1] + 1) if first < last else (0, 0)

    return [Span(tuple(piece(before[a], before[b]) for a, b in span.pieces), span.label) for span in spans]
