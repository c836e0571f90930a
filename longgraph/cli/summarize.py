"""`longgraph summarize`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from longgraph.cli.options import (
    DeviceOption,
    EngineOption,
    FormatOption,
    JsonOption,
    OcrOption,
    PasswordOption,
)
from longgraph.errors import DocumentError, UsageError
from longgraph.progress import task
from longgraph.views.plain import print_json

if TYPE_CHECKING:
    from longgraph.mtgnn.selection import Budget

TopOption = Annotated[int | None, typer.Option(min=1, help="How many sentences.", show_default="6")]
WordsOption = Annotated[int | None, typer.Option(min=1, help="Fill this many words instead.")]
ModelOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A model from `longgraph train summarizer`.")
]


def budget_from(top: int | None, words: int | None) -> "Budget":
    """Turn the two options for a summary's length into one."""
    from longgraph.mtgnn.selection import Budget

    if top and words:
        raise UsageError("give either --top or --words, not both")
    return Budget(top) if top else Budget(words=words)


def summarize(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Files, folders, an index, or - for standard input."
        ),
    ],
    top: TopOption = None,
    words: WordsOption = None,
    about: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Focus on a topic, across a whole folder or index."),
    ] = None,
    within: Annotated[
        str | None,
        typer.Option("--in", metavar="GLOB", help="Only these documents of a folder or index."),
    ] = None,
    with_abstract: Annotated[
        bool, typer.Option("--with-abstract", help="Draw on the author's abstract too.")
    ] = False,
    marked: Annotated[
        Path | None,
        typer.Option(
            "--highlight", metavar="OUT", help="Write a marked copy: OUT.pdf of a PDF, or OUT.html."
        ),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
    form: FormatOption = "text",
    password: PasswordOption = None,
    ocr: OcrOption = False,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Choose the sentences that best sum up each document, with their pages."""
    from longgraph.cli.highlight import check_highlight, highlight
    from longgraph.sources import Sources
    from longgraph.summaries import Summarizer, Summary
    from longgraph.views.summaries import print_summary, summary_markdown
    from longgraph.views.terminal import console, print_problem

    budget = budget_from(top, words)
    if marked:
        check_highlight(files, marked)
    summarizer = Summarizer(model, device, engine)

    def summaries(sources: Sources) -> Iterator[Summary]:
        if marked:
            yield highlight(sources, marked, summarizer, budget, about, with_abstract, password)
        elif about is not None:
            yield summarizer.about(about, sources.name, sources.near(about), budget, with_abstract)
        else:
            yield from (summarizer.summarize(each, budget, with_abstract) for each in sources)

    shown, failed = False, False
    with task("Summarizing", len(files) if len(files) > 1 else None) as advance:
        for file in files:
            sources = Sources(file, within, password, ocr)
            try:
                for summary in summaries(sources):
                    if as_json:
                        print_json(summary)
                    elif form == "markdown":
                        print("\n" * shown + summary_markdown(summary))
                    else:
                        print("\n" * shown, end="")
                        print_summary(console(), summary, sources.folder)
                    shown = True
            except DocumentError as error:
                print_problem("error", str(error))
                failed = True
            advance(1)
    if failed:
        raise typer.Exit(2)
