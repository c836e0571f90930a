"""`longgraph remove`."""

from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import JsonOption


def remove(
    index: Annotated[Path, typer.Argument(metavar="INDEX", help="The index file.")],
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or globs over sources.")
    ],
    json: JsonOption = False,
) -> None:
    """Drop documents from an index and erase their text from it. Their files are not touched."""
    from longgraph.index import Index
    from longgraph.views.indexes import print_removal

    print_removal(Index(index).remove(paths), index, json)
