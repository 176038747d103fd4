"""The same results with numbers for the runs and batches that may be named after a person.

Their names are in nearly every sentence and chart, so they are changed in the study and not in each of those.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reliability.analysis.results import Analysis
from reliability.notices.notice import Notice
from reliability.notices.voice import PLAIN
from reliability.notices.wording import quoted
from reliability.presentation.origins import Origins
from reliability.stats.lazy import lazy
from reliability.study.question import Question
from reliability.study.study import Study


class _Anonymous(Analysis):
    """An analysis whose names are hidden already."""


@lazy
def anonymous(analysis: Analysis) -> Analysis:
    """The analysis itself where it holds no such name, as then nothing has to be computed again."""
    study = analysis.study if isinstance(analysis, _Anonymous) else _renamed(analysis.study)
    return analysis if study is analysis.study else _Anonymous(study, analysis.settings)


def _renamed(study: Study) -> Study:
    origins, original = Origins(study), study.original
    runs, batches = origins.run_aliases, origins.batch_aliases
    is_in_notices = any(_in_notice(each, runs).message != each.message for each in original.notices)
    if not (batches or is_in_notices or runs.keys() & {*original.all_runs, *study.provenance.runs}):
        return study
    described = {runs.get(name, name): fields for name, fields in study.provenance.runs.items()}
    renamed = replace(
        original,
        by_name={name: _in_question(each, runs, batches) for name, each in original.by_name.items()},
        file_notices=tuple(_in_notice(each, runs) for each in original.file_notices),
        provenance=replace(study.provenance, runs=described),
        settings=study.settings,
        decisions=study.decisions,
    )
    return renamed.replay(replace(edit, run=runs.get(edit.run, edit.run)) for edit in study.edits)


def _in_question(question: Question, runs: Mapping[str, str], batches: Mapping[str, str]) -> Question:
    records = question.records.put(run=question.records["run"].map(lambda name: runs.get(name, name)))
    if "batch" in records:
        records = records.put(batch=records["batch"].map(lambda name: batches.get(name, name)))
    notices = tuple(_in_notice(each, runs) for each in question.notices)
    return replace(question, records=records, notices=notices)


def _in_notice(notice: Notice, runs: Mapping[str, str]) -> Notice:
    def swapped(value: Any) -> Any:
        if not isinstance(value, str):
            return [swapped(each) for each in value]
        if not notice.is_recorded:
            return runs.get(value, value)
        for name, alias in runs.items():
            value = value.replace(quoted(name), quoted(alias))
        return value

    # A label may be spelt like a file.
    is_of_runs = "run" in notice.code
    fields = {
        name: swapped(notice.fields[name])
        for _, name, kind, _ in PLAIN.parse(notice.template.text + notice.template.stated)
        if name
        and (kind == "names" or (is_of_runs and (notice.is_recorded or str(kind).startswith("pairs"))))
    }
    return replace(notice, fields={**notice.fields, **fields}) if fields else notice
