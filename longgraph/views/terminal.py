"""Styled output that the commands share: consoles, citations, warnings and errors."""

import sys
from pathlib import Path
from typing import IO

from rich.console import Console
from rich.style import Style
from rich.text import Text

from longgraph.document import Span
from longgraph.views.plain import READING_WIDTH, place, safe


class _Console(Console):
    @property  # type: ignore[misc]
    def file(self) -> IO[str]:
        # Rich would write past the proxy through which text gets above the progress bars.
        return sys.stderr if self.stderr else sys.stdout

    def on_broken_pipe(self) -> None:
        # Rich would exit with 1, which means "not found" here.
        raise BrokenPipeError


def console(stderr: bool = False) -> Console:
    """Return a console that reads no markup, and does not wrap what is piped."""
    stream = sys.stderr if stderr else sys.stdout
    result = _Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=not stream.isatty()
    )
    result.width = min(result.width, READING_WIDTH)
    return result


def citation(span: Span, folder: Path | None = None, source: bool = True) -> Text:
    """Return "file · p. 3 · Section", linked to the file if it is found from `folder`."""
    text = Text(safe(" · ".join([span.source] * source + place(span))), style="dim")
    path = (folder or Path()) / span.source
    if path.is_file():
        link = path.resolve().as_uri() + (f"#page={span.page}" if span.page else "")
        text.stylize(Style(link=link))
    return text


def print_problem(label: str, message: str) -> None:
    """Print a warning or an error on standard error."""
    colour = "bold red" if label == "error" else "yellow"
    console(stderr=True).print(Text.assemble((f"{label}: ", colour), safe(message)), soft_wrap=True)
