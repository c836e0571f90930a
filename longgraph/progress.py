"""How the library reports long work without printing: to a display, if a caller has set one."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Open a task of `total` units. Call what it yields with each amount that gets done."""
    return display.get()(description, total)
