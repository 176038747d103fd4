"""`reliability dashboard`."""

import re
from pathlib import Path
from typing import Any

import click

from reliability.cli.flags import Command, files_argument


@click.command(
    cls=Command,
    examples=["", "pilot.csv rerun.csv", "--port 8600 --headless --no-workspace"],
    common="port headless",
    params=[files_argument(required=False)],
)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="The port. By default the first free one from 8501.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="The address to listen on. By default only this machine can connect.",
)
@click.option("--headless", is_flag=True, help="Do not open a browser.")
@click.option(
    "--workspace",
    type=click.Path(file_okay=False, readable=False, path_type=Path),
    metavar="DIR",
    help="Where studies are kept. By default in your user data folder.",
)
@click.option("--no-workspace", is_flag=True, help="Keep nothing on disk.")
@click.option(
    "--user-header", metavar="NAME", help="Trust this request header, set by a proxy, to name the visitor."
)
@click.option(
    "--quota",
    type=click.IntRange(1),
    metavar="MB",
    help="How much each person’s files may take. By default 5,000 on a shared server, and no limit for you.",
)
def dashboard(paths: tuple[str, ...], workspace: Path | None, no_workspace: bool, **server: Any) -> None:
    """Open the dashboard in a browser, with the given files loaded."""
    from reliability.dashboard.launch import launch, usual_workspace

    if workspace and no_workspace:
        raise click.UsageError("Give --workspace or --no-workspace, and not both.")
    if server["user_header"] is not None and not re.fullmatch(r"[\w-]+", server["user_header"], re.ASCII):
        raise click.UsageError("--user-header takes the name of a header, such as X-Remote-User.")
    launch(paths, workspace=None if no_workspace else workspace or usual_workspace(), **server)
