"""`longgraph status`."""

from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import JsonOption


def status(
    index: Annotated[Path, typer.Argument(metavar="INDEX", help="The index file.")],
    check: Annotated[
        bool,
        typer.Option("--check", help="Read the whole index, and exit with 2 if it is damaged."),
    ] = False,
    json: JsonOption = False,
) -> None:
    """Show what an index holds, and which files are stale or were skipped."""
    from longgraph.index import Index
    from longgraph.views.indexes import print_status

    print_status(Index(index).status(check), index, check, json)
