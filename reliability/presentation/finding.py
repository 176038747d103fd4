"""One thing that the results show, and what to do about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from reliability.analysis.pair_results import PairResults
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import RunResults
from reliability.notices.wording import names


@dataclass(frozen=True)
class Finding:
    """`text` is for any reader; `action` and its expected `effect` are for the dataset's owner.

    `page` is where to look further, and `focus` what to select there.
    """

    code: str
    title: str
    text: str
    page: str
    action: str = ""
    effect: str = ""
    focus: Mapping[str, object] = field(default_factory=dict)

    @property
    def grounds(self) -> str:
        """What follows the action, where that leads."""
        return f"{self.title}. {self.text} {self.effect}"

    @property
    def in_full(self) -> str:
        return " ".join(filter(None, (self.text, self.action and f"{self.action}.", self.effect)))


def focus_on(pair: PairResults) -> dict[str, object]:
    return {"first run": pair.first.name, "second run": pair.second.name}


def in_runs(analysis: Analysis, runs: Iterable[RunResults]) -> str:
    """Nothing, where there is only one."""
    named = [run.name for run in runs]
    if len(named) == len(analysis.runs) > 2:
        return f" in all {len(named)} runs"
    return f" in {names(named, 3)}" if analysis.pairs else ""
