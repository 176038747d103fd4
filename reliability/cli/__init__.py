"""The `reliability` command."""

import sys
import traceback
import warnings
from typing import Any

import click

from reliability.cli.asking import TYPED
from reliability.cli.compare import compare
from reliability.cli.dashboard import dashboard
from reliability.cli.flags import Command
from reliability.cli.output import FAULT, NOBODY_READS, UNUSABLE, GuardedStream, refuse, say
from reliability.cli.plan import plan
from reliability.cli.score import score
from reliability.export import json_result
from reliability.interruption import INTERRUPTED
from reliability.notices.errors import InputError, InputWarning
from reliability.version import PRODUCT, __version__


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            # The commands print every notice themselves.
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                return super().invoke(ctx)
        except (InputError, MemoryError) as error:
            refuse(error)
            ctx.exit(UNUSABLE)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in ("dashboard", "score ratings.csv --pdf scorecard.pdf", "score -h"):
                formatter.write(f"  reliability {example}\n")


@click.command(cls=Command, examples=["> scorecard.schema.json"])
def schema() -> None:
    """Print the JSON Schema of `score --json`."""
    click.echo(json_result.schema(), nl=False)


@click.group(
    cls=_Commands,
    commands=[dashboard, score, compare, plan, schema],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name=PRODUCT)
def commands() -> None:
    """Find out whether labels are reliable, whether a rerun gives the same ones, and what to fix."""


def run() -> int:
    """The exit status. Only a failed gate gives 1, as scripts depend on that."""
    results, messages = (stream and GuardedStream(stream) for stream in (sys.stdout, sys.stderr))
    sys.stdout, sys.stderr = results and results.text, messages and messages.text
    status = 0
    try:
        commands(prog_name="reliability")
    except SystemExit as ended:
        status = int(ended.code or 0)
    except Exception:
        traceback.print_exc()
        return FAULT
    if not results or not results.error:
        return status
    if isinstance(results.error, BrokenPipeError):
        return status or NOBODY_READS
    say(f"Error: standard output cannot be written: {results.error.strerror}.")
    return UNUSABLE
