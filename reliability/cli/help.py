"""Help that opens with what most people need, and sorts the other options by the question they answer."""

from collections.abc import Sequence
from typing import Any

import click

GROUPS = {
    "Files and their layout": "layout files columns sheet header_row no_header encoding in_file",
    "What each column holds": "item rater label run text count ignore gold seconds",
    "Labels": "level order missing rename exact_labels decimal duplicates separator positive reference "
    "candidates aggregate",
    "Several questions": "question question_column in_question each_question",
    "Runs, rounds and batches": (
        "rename_run skip_run rater_ids round first_round further_round batch decisions"
    ),
    "Slices, rater groups and model judges": "by group rater_table groups_as_runs judge epsilon",
    "Systems": "system input left right scale_minimum published",
    "Spans": "unit skip_misfits",
    "Edits": "exclude_rater merge_labels drop_label",
    "Verdicts and planning": "thresholds fail_under target budget cost_per_rating planned_items "
    "interval_width seed power_threshold power_draws power_unit",
    "Outputs": "json pdf html xlsx methods markdown latex queue final_labels save overwrite",
    "What the reports hold": "title provenance sections paper date show_raters show_texts also_report",
    "Where studies are kept": "workspace no_workspace",
    "Sharing a server": "host user_header quota",
}


class Command(click.Command):
    """`-h` stops after the `examples` and the `common` options; `--help` goes on."""

    def __init__(self, *args: Any, examples: Sequence[str], common: str = "", **more: Any) -> None:
        super().__init__(*args, **more)
        self.examples, self.common = examples, common.split()
        self.params.append(
            click.Option(
                ["-h"], is_flag=True, is_eager=True, expose_value=False, hidden=True, callback=_brief
            )
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  reliability {self.name} {example}".rstrip() + "\n")
        options = (each for each in self.params if isinstance(each, click.Option))
        rest = {each.name: record for each in options if (record := each.get_help_record(ctx))}
        groups = {"Most used": self.common} | {title: names.split() for title, names in GROUPS.items()}
        for title, names in groups.items():
            if records := [rest.pop(name) for name in names if name in rest]:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=24)
            if ctx.meta.get("brief") and rest:
                formatter.write(f"\n--help lists {len(rest)} more options.\n")
                return
        if rest:
            with formatter.section("Other options"):
                formatter.write_dl(list(rest.values()), col_max=24)
        if self.common:
            formatter.write("\n--help shows all of this, and -h only the most used.\n")


def _brief(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        ctx.meta["brief"] = True
        click.echo(ctx.get_help())
        ctx.exit()
