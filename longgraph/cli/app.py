"""The `longgraph` program: its commands, and how each outcome becomes an exit code."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated, Any

import typer

from longgraph import __version__, progress
from longgraph.cli import (
    ask,
    evaluate,
    graph,
    index,
    info,
    mcp,
    prepare,
    remove,
    status,
    summarize,
    text,
    train,
)
from longgraph.cli.help import App, Group
from longgraph.errors import LongGraphError
from longgraph.reading.spacy_import import claim_process
from longgraph.views.progress_bars import ProgressBars


def _report(label: str, message: str) -> None:
    from longgraph.views.terminal import print_problem

    print_problem(label, message)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _report("warning" if record.levelno >= logging.WARNING else "note", record.getMessage())


class _Program(Group):
    def invoke(self, ctx: Any) -> Any:
        logger, handler = logging.getLogger("longgraph"), _Warnings()
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False
        if sys.stderr.isatty():
            progress.display.set(ProgressBars())
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes once more on its way out, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(0) from None
        except KeyboardInterrupt:
            raise typer.Exit(130) from None
        except LongGraphError as error:
            _report("error", str(error))
            raise typer.Exit(2) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            _report("error", f"{where}{error.strerror or error}")
            raise typer.Exit(2) from None
        finally:
            logger.removeHandler(handler)
            logger.propagate = True


app = App(
    cls=_Program,
    name="longgraph",
    help="Summarize and query long documents on your own machine, in their own words.",
    epilog="Example: longgraph summarize paper.pdf --top 6",
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"longgraph {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


app.command(epilog="Example: longgraph summarize paper.pdf --top 6")(summarize.summarize)
app.command(epilog="Example: longgraph index papers/ -o papers.hsgm")(index.index)
app.command(epilog='Example: longgraph ask index.hsgm "Who pays for repairs?"')(ask.ask)
app.command(epilog="Example: longgraph status index.hsgm --check")(status.status)
app.command(epilog="Example: longgraph remove index.hsgm papers/draft.pdf")(remove.remove)
app.command(epilog="Example: longgraph text paper.pdf | less")(text.text)
app.command(epilog="Example: longgraph graph paper.pdf -o paper.html")(graph.graph)
app.command(epilog="Example: longgraph mcp index.hsgm")(mcp.mcp)
app.command(epilog="Example: longgraph prepare --generator")(prepare.prepare)
app.command(epilog="Example: longgraph info --json")(info.info)
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    """Run the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    claim_process()
    # Imports make many objects and little garbage, and at exit the system frees them all.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    app(prog_name="longgraph")
