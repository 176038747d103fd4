"""An item's votes as a picture, which is all that a table's cell can draw."""

from html import escape
from itertools import accumulate
from urllib.parse import quote

from reliability.analysis.items import Votes
from reliability.notices.wording import one_line
from reliability.presentation.charts.votes import bar

IMAGE_WIDTH, HEIGHT, CHARACTER_WIDTH = 200, 28, 6.4


def vote_image(votes: Votes) -> str | None:
    segments = bar(votes, int(IMAGE_WIDTH / CHARACTER_WIDTH)).segments
    ends = accumulate(each.share * IMAGE_WIDTH for each in segments)
    parts = "".join(
        f'<rect x="{end - width:.1f}" y="4" width="{max(width - 1, 0.5):.1f}" height="20" '
        f'fill="{each.colour}"/>'
        f'<text x="{end - width / 2:.1f}" y="18">{escape(one_line(each.label))}</text>'
        for each, end in zip(segments, ends, strict=True)
        for width in [each.share * IMAGE_WIDTH]
    )
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{IMAGE_WIDTH}" height="{HEIGHT}" fill="white" '
        f'font-family="sans-serif" font-size="11" text-anchor="middle">{parts}</svg>'
    )
    return f"data:image/svg+xml,{quote(picture)}" if segments else None
