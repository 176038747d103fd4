"""The report's section on several models against the people's majority vote."""

from collections.abc import Iterator

from reliability.analysis.results import Analysis
from reliability.notices.wording import quoted
from reliability.presentation.blocks import Block, Text
from reliability.presentation.glossary import explained
from reliability.presentation.tables import printed
from reliability.systems.analysis import tables
from reliability.systems.analysis.leaderboard import boards
from reliability.systems.presentation.leaderboard import MOST_BOARDS, answer

MOST_LEADS = 30


def leaderboard_blocks(analysis: Analysis) -> Iterator[Block]:
    for board in boards(analysis)[:MOST_BOARDS]:
        yield Text(
            "The models against the final labels" + f" of {quoted(board.run)}" * bool(analysis.pairs),
            "heading",
        )
        yield Text(answer(board))
        if board.leads:
            yield printed(
                "Leaderboard", tables.leaderboard(analysis, [board]), "model accuracy best_rank worst_rank"
            )
            yield printed(
                "Gaps between the models",
                tables.leads(analysis, [board]),
                "model other_model difference holm_p survives",
                most=MOST_LEADS,
                note=explained("survives"),
            )
