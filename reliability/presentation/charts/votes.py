"""An item's votes as one small bar."""

from reliability.analysis.items import Votes
from reliability.notices.wording import width
from reliability.presentation import palette
from reliability.presentation.blocks import Bar, Segment

MOST_SEGMENTS = 40


def bar(votes: Votes, characters: int) -> Bar:
    """In the labels' own order. `characters` is how much text the whole bar could hold."""
    total = sum(count for _, _, count in votes.parts)
    parts = sorted(sorted(votes.parts, key=lambda part: -part[2])[:MOST_SEGMENTS])
    return Bar(
        votes.text,
        [
            Segment(
                count / total,
                palette.of_label(code, votes.steps),
                _fitted(name, count, characters * count / total),
            )
            for code, name, count in parts
        ],
    )


def _fitted(name: str, count: float, room: float) -> str:
    """A number is never cut, as it would read as another."""
    for text in (f"{name} ({count:,.0f})", name):
        if width(text) <= room:
            return text
    kept = int(room - 1) * len(name) // width(name) if room >= 3 else 0
    return f"{name[:kept]}…" if kept and not name[0].isdigit() else ""
