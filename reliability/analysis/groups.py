"""Rater groups, by an attribute of the raters."""

from dataclasses import dataclass

from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.stats.groups import GroupAssociation, group_associations
from reliability.study.edits import Edit
from reliability.study.grouping import Grouping
from reliability.study.records import RATER_FACT


@dataclass(frozen=True)
class RaterGroup:
    run: str
    column: str
    name: str
    association: GroupAssociation


@remembered("seed")
def groups(analysis: Analysis, column: str) -> list[RaterGroup]:
    """Each run's groups of raters, by one attribute of the raters.

    Raters without a value belong to no group, and count among "everyone else".
    """
    study, found = analysis.study, []
    for run in (each.data for each in analysis.item_runs):
        if run.ratings is None:
            continue
        of_rater = run.records[RATER_FACT + column].by_key(run.ratings.rater, len(study.main.raters))
        by = Grouping.by(of_rater, among=(run.ratings.workloads > 0) & ~of_rater.blank)
        results = group_associations(
            run.ratings, by.codes, list(range(len(by.names))), study.main.scale.metric, analysis.settings.seed
        )
        found += [
            RaterGroup(run.name, column, name, result) for name, result in zip(by.names, results, strict=True)
        ]
    return found


def chosen_groups(analysis: Analysis) -> list[RaterGroup]:
    """The groups for every attribute that the study's options name."""
    columns = [column for column in analysis.study.options.group if not are_runs(analysis, column)]
    return [each for column in columns for each in groups(analysis, column)]


def are_runs(analysis: Analysis, column: str) -> bool:
    """Whether this attribute's groups were made into runs, each of which then holds one group alone."""
    return Edit("groups_as_runs", (column,)) in analysis.study.edits
