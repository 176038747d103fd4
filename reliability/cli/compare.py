"""`reliability compare`."""

from functools import partial
from typing import Any

import click

import reliability
from reliability.analysis.notices import all_notices
from reliability.api import analysis_of
from reliability.cli.flags import files_argument, flags_of, given, input_paths, path_flag
from reliability.cli.help import Command
from reliability.cli.output import OVERWRITE, STANDARD_OUTPUT, check_outputs, deliver, finish, say
from reliability.presentation import comparison
from reliability.presentation.report_options import ReportOptions
from reliability.reading.each_question import study_per_question
from reliability.scorecard import Scorecard
from reliability.storage.sources import as_sources
from reliability.study.options import ReadOptions
from reliability.study.settings import Settings


@click.command(
    cls=Command,
    examples=[
        "tickets.csv reviews.csv --pdf datasets.pdf",
        "survey.csv --each-question",
        "*.reliability --fail-under alpha=0.67",
    ],
    common="each_question level pdf json fail_under",
    params=[
        files_argument(),
        click.Option(
            ["--each-question"],
            is_flag=True,
            help="Read the files as one study, with a row for each question.",
        ),
        *flags_of(ReadOptions),
        *flags_of(Settings),
        path_flag("json", "Write the results as JSON; - is standard output."),
        path_flag("pdf", "Write the table."),
        OVERWRITE,
        *flags_of(ReportOptions, ("paper", "date")),
    ],
)
def compare(paths: tuple[str, ...], each_question: bool, overwrite: bool, **values: Any) -> None:
    """Print a row of verdicts for each file.

    Save a dataset of several files as one study first, with `score --save`.
    """
    outputs = {kind: values[kind] for kind in ("json", "pdf") if values[kind]}
    check_outputs(outputs, input_paths(paths, values), overwrite=overwrite)
    report = given(ReportOptions, values)
    ReportOptions(**report)
    options = given(ReadOptions, values)
    if each_question:
        studies, skipped = study_per_question(
            as_sources(paths, ReadOptions(**options)), ReadOptions(**options)
        )
        for notice in skipped:
            say(f"Warning: {notice.message}")
    else:
        studies = [reliability.read(path, **options) for path in paths]
    cards = [Scorecard(analysis_of(study, given(Settings, values))) for study in studies]
    for card in cards:
        for notice in all_notices(card._analysis):
            say(f"{'Warning' if notice.warning else 'Note'} ({card.study.title}): {notice.message}")
    if STANDARD_OUTPUT not in outputs.values():
        from rich.console import Console

        from reliability.export.terminal import print_comparison

        print_comparison(comparison.compare([card._analysis for card in cards]), Console())
    table = reliability.compare(cards)
    unwritten = deliver(
        {"json": table.to_json, "pdf": partial(table.to_pdf, **report)},
        outputs,
        [card._analysis for card in cards],
        overwrite=overwrite,
        prefix="comparison_",
    )
    if failed := [card.study.title for card in cards if not card.passed]:
        say(f"A quality gate failed for {', '.join(failed)}.")
    finish(unwritten, passed=not failed)
