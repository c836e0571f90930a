"""`longgraph index`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import (
    DeviceOption,
    EngineOption,
    JsonOption,
    OcrOption,
    PasswordOption,
)
from longgraph.errors import LongGraphError


def index(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files and folders.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The index file.")] = Path(
        "index.hsgm"
    ),
    include: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="In folders, take only these files.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="In folders, leave these files out.")
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep the index up to date until Ctrl-C.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 2 if any file is skipped.")
    ] = False,
    password: PasswordOption = None,
    ocr: OcrOption = False,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A sentence-transformers model, for a new index."),
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Encode on this Dask scheduler's workers, or 'local'."
        ),
    ] = None,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
    json: JsonOption = False,
) -> None:
    """Make an index of documents, or bring one up to date."""
    from longgraph.index import Index
    from longgraph.views.indexes import print_report

    with Index(output, device, engine) as opened:
        update = partial(
            opened.update,
            paths,
            encoder=encoder,
            include=include or (),
            exclude=exclude or (),
            password=password,
            ocr=ocr,
            cluster=cluster,
        )
        if watch:
            from longgraph.indexing.watch import keep_current

            reports = keep_current(update, [Path(path) for path in paths], output)
        else:
            reports = iter([update()])
        earlier = None
        for report in reports:
            print_report(report, earlier, output, json)
            earlier = report
            if strict and report.skipped:
                raise LongGraphError(
                    "files were skipped, and --strict was given. Mend them or --exclude them."
                )
