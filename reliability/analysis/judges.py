"""Model judges against the humans of each run."""

from reliability.analysis.kinds import Judge, scoring_of
from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis


@remembered("epsilon")
def judges(analysis: Analysis) -> list[Judge]:
    """Each model judge against the people of each run that it rated."""
    if not analysis.question.judges:
        return []
    everyone = analysis.question.with_judges
    return [
        scoring_of(analysis.kind).judge(analysis, everyone, run, name)
        for run in everyone.runs
        for name in analysis.question.judges
        if name in run.records["rater"].tally()
    ]
