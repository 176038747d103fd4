"""Where the ratings came from and how they were scored, as blocks of a report."""

from collections.abc import Iterator, Mapping

import pandas as pd

from reliability.analysis.frame import RUN_COLUMN
from reliability.analysis.results import Analysis
from reliability.notices.wording import listed, quoted
from reliability.presentation.blocks import Block, Table, Text
from reliability.presentation.privacy import Privacy
from reliability.study.fields import changed_options, options_of
from reliability.study.provenance import FIELDS, Provenance
from reliability.version import PRODUCT, __version__

# The column choices are in each file's description, where raters' names can be hidden.
_LABEL_CHOICES = (
    "files",
    "question",
    "in_question",
    "level",
    "order",
    "aggregate",
    "rater_ids",
    "positive",
    "missing",
    "rename",
    "exact_labels",
    "decimal",
    "duplicates",
    "separator",
    "by",
    "group",
    "judge",
)


def provenance_blocks(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    study = analysis.study
    described = study.provenance
    if described.dataset:
        yield _described("The dataset", described.dataset)
    yield from (_described(f"Run {quoted(name)}", fields) for name, fields in described.runs.items())
    if not described.dataset and not described.runs:
        yield Text("How the labels were collected has not been described.", "note")
    files = [
        (privacy.file_aliases.get(each.name, each.name), each.sha256 or "not a file")
        for each in study.sources
    ]
    if files:
        yield Table("Files", ["File", "SHA-256"], files, [False, False], privacy.files_note)
    yield Table("Settings", ["Setting", "Value"], list(_settings(analysis)), [False, False])


def _described(title: str, fields: Mapping[str, str]) -> Table:
    return Table(
        title, ["Field", "Description"], [(FIELDS[key], text) for key, text in fields.items()], [False, False]
    )


def _settings(analysis: Analysis) -> Iterator[tuple[str, str]]:
    options, settings = analysis.study.options, analysis.settings
    yield "Version", f"{PRODUCT} {__version__}"
    for name, value in changed_options(options).items():
        if name in _LABEL_CHOICES:
            yield options_of(options)[name].title, _written(value)
    for name, about in options_of(settings).items():
        value = settings.thresholds.name if name == "thresholds" else getattr(settings, name)
        if value not in (None, ()):
            yield about.title, _written(value)


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return listed((" = ".join(each) if isinstance(each, tuple) else each for each in value), 30)
    return "yes" if value is True else str(value)


def differences(provenance: Provenance, first: str, second: str) -> pd.DataFrame:
    """The fields in which two runs' descriptions differ."""
    rows = [(FIELDS[key], *texts) for key, texts in provenance.differences(first, second).items()]
    return pd.DataFrame(rows, columns=["field", RUN_COLUMN + first, RUN_COLUMN + second])
