"""The plain HTML in which a notebook shows a study, a scorecard or a comparison."""

from collections.abc import Iterable, Sequence
from html import escape

from reliability.notices.wording import one_line

MOST_ROWS = 40
_LEFT = ' style="text-align:left"'


def framed(*parts: str) -> str:
    """The parts in one block, in which a notebook does not read the user's dollar signs as formulas."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def paragraph(text: str, tag: str = "span") -> str:
    return f"<p><{tag}>{escape(one_line(text))}</{tag}></p>"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    body = "".join(_row("td", each) for each in rows[:MOST_ROWS])
    cut = paragraph(f"The first {MOST_ROWS} of {len(rows):,} rows.", "small") if rows[MOST_ROWS:] else ""
    return f"<table><thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>{cut}"


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}{_LEFT}>{escape(one_line(str(each)))}</{tag}>' for each in cells)}</tr>"
