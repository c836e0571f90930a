"""`longgraph graph`."""

from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import DeviceOption, EngineOption, OcrOption, PasswordOption
from longgraph.cli.summarize import ModelOption
from longgraph.errors import UsageError
from longgraph.views.plain import safe


def graph(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE_OR_INDEX", help="A document, an index, or - for standard input."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.html", help="The page to write.")
    ] = Path("graph.html"),
    question: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Mark the path of this question through an index."),
    ] = None,
    within: Annotated[
        str | None,
        typer.Option("--in", metavar="GLOB", help="Only these documents of an index."),
    ] = None,
    model: ModelOption = None,
    password: PasswordOption = None,
    ocr: OcrOption = False,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Draw the graphs of a document or an index on a page that works offline."""
    from longgraph.encoding.runtime import choose_runtime
    from longgraph.sources import Sources
    from longgraph.views.output_file import HTML_SUFFIXES, check_output, write_output

    check_output(output, HTML_SUFFIXES, source)
    sources = Sources(source, None, password, ocr)
    if source != "-" and not sources.path.exists():
        raise UsageError(f"{source}: no such file. Check the path.")
    if sources.is_index:
        from longgraph.views.pages.index_graph import index_graph_page

        page = index_graph_page(sources.path, question, within, choose_runtime(device, engine))
    elif question is not None or within is not None or sources.path.is_dir():
        needs = "a folder" if sources.path.is_dir() else "--question or --in"
        raise UsageError(f"{needs} needs an index. Make one with `longgraph index {source}`.")
    else:
        from longgraph.mtgnn.selection import Budget
        from longgraph.summaries import Summarizer, summary_of
        from longgraph.views.pages.document_graph import document_graph_page

        summarizer, document = Summarizer(model, device, engine), sources.only()
        analysis = summarizer.analyse(document)
        page = document_graph_page(analysis, summary_of(document, analysis, Budget()))
    write_output(output, page)
    print(f"Wrote {safe(str(output))}. Open it in a browser.")
