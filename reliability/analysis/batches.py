"""A run's deliveries over time: each one's alpha, the unusual ones with what changed, and drift."""

from reliability.analysis.kinds import Batch, scoring_of
from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.analysis.run_results import RunResults


def all_batches(analysis: Analysis) -> list[Batch]:
    """The batches of every run."""
    return [each for run in analysis.runs for each in batches(run)]


@remembered()
def batches(run: RunResults) -> list[Batch]:
    """A run's batches, in the natural order of their names."""
    return scoring_of(run.kind).batches(run) if "batch" in run.data.records else []
