"""What every command's output shares: consoles, safe text, citations, JSON, progress, warnings."""

import dataclasses
import json
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from rich.console import Console
from rich.style import Style
from rich.text import Text

from longgraph.document import Span
from longgraph.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

READING_WIDTH = 100
"""Prose is wrapped at this many columns at most, since longer lines are hard to follow."""
# Control codes but tab and line feed, bidirectional overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """Replace the characters that a terminal would obey instead of showing."""
    return _UNSAFE.sub("\ufffd", text)


def markdown_text(text: str) -> str:
    """Return `text` on one line, escaped so that Markdown shows it as it is."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$]|^[#+=-]", r"\\\g<0>", " ".join(safe(text).split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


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


def place(span: Span) -> list[str]:
    """Return the page and the section, where the span has them."""
    return [part for part in (span.page and f"p. {span.page}", span.section) if part]


def citation(span: Span, folder: Path | None = None, source: bool = True) -> Text:
    """Return "file · p. 3 · Section", linked to the file if it is found from `folder`."""
    text = Text(safe(" · ".join([span.source] * source + place(span))), style="dim")
    path = (folder or Path()) / span.source
    if path.is_file():
        link = path.resolve().as_uri() + (f"#page={span.page}" if span.page else "")
        text.stylize(Style(link=link))
    return text


def print_json(result: Any) -> None:
    """Print a dataclass or a dict as one line of JSON."""
    line = json.dumps(result, default=dataclasses.asdict, ensure_ascii=False)
    # Escapes keep the value, and also keep a line whole for readers that split on U+2028.
    escaped = re.sub(
        f"{_UNSAFE.pattern}|[\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line
    )
    print(escaped, flush=True)


def print_problem(label: str, message: str) -> None:
    """Print a warning or an error on standard error."""
    colour = "bold red" if label == "error" else "yellow"
    console(stderr=True).print(Text.assemble((f"{label}: ", colour), safe(message)), soft_wrap=True)


class WarningHandler(logging.Handler):
    """Shows the library's warnings."""

    def emit(self, record: logging.LogRecord) -> None:
        print_problem(
            "warning" if record.levelno >= logging.WARNING else "note", record.getMessage()
        )


class ProgressBars:
    """A `longgraph.progress.Display`: one bar for each open task, gone when it ends."""

    def __init__(self) -> None:
        self._bars: Progress | None = None

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[Advance]:
        bars = self._bars = self._bars or _new_bars()
        bar = bars.add_task(safe(description), total=total)
        bars.start()
        try:
            yield lambda amount: bars.advance(bar, amount)
        finally:
            bars.remove_task(bar)
            if not bars.task_ids:
                bars.stop()
                self._bars = None


def _new_bars() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=Console(file=sys.stderr),
        transient=True,
        # Piped results must not be drawn into the bars' stream.
        redirect_stdout=sys.stdout.isatty(),
    )
