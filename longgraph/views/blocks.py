"""A document's text, as `longgraph text` shows it."""

import sys

from rich.table import Table
from rich.text import Text

from longgraph.document import Document
from longgraph.views.plain import safe
from longgraph.views.terminal import console

_STYLES = {"title": "bold", "heading": "bold", "abstract": "italic", "body": ""}


def print_blocks(document: Document) -> None:
    """On a terminal, label each block. In a pipe, print exactly the text that offsets index."""
    if not sys.stdout.isatty():
        print(safe(document.text), end="" if document.text.endswith("\n") else "\n")
        return
    screen = console()
    for block in document.blocks:
        row = Table.grid(padding=(0, 2))
        row.add_column(width=16, style="cyan", no_wrap=True)
        row.add_column(overflow="fold", style=_STYLES.get(block.kind, "dim"))
        label = f"p. {block.page} {block.kind}" if block.page else block.kind
        row.add_row(label, Text(safe(block.text)))
        screen.print(row)
        screen.print()
