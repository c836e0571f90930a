"""Progress on standard error. Rich is imported with the first bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from longgraph.progress import Advance
from longgraph.views.plain import safe

if TYPE_CHECKING:
    from rich.progress import Progress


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
    from rich.console import Console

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
