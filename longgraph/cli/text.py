"""`longgraph text`: what was read from a file."""

import logging
import sys
from typing import Annotated

import typer

from longgraph.cli.options import JsonOption, OcrOption, PasswordOption
from longgraph.views.plain import print_json


def text(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A document, or - for standard input.")
    ],
    as_json: JsonOption = False,
    password: PasswordOption = None,
    ocr: OcrOption = False,
) -> None:
    """Show the text that was read from a document, block by block."""
    from longgraph.reading.files import read, read_stream
    from longgraph.views.blocks import print_blocks

    if file == "-":
        document = read_stream(sys.stdin.buffer, password=password, ocr=ocr)
    else:
        document = read(file, password=password, ocr=ocr)
    for warning in document.warnings:
        logging.getLogger("longgraph").warning("%s: %s", document.source, warning)
    if as_json:
        blocks = [{"kind": b.kind, "text": b.text, "page": b.page} for b in document.blocks]
        print_json({"source": document.source, "title": document.title, "blocks": blocks})
    else:
        print_blocks(document)
