"""`index --watch`."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles

from longgraph.errors import DocumentError
from longgraph.indexing.plan import check_roots
from longgraph.indexing.results import Report
from longgraph.store.database import SIDE_FILES

# Network file systems send no events, and a look that finds nothing is cheap.
_LOOK_ANYWAY_SECONDS = 60


def keep_current(
    update: Callable[[], Report], paths: Sequence[Path], index: Path
) -> Iterator[Report]:
    """Update now and after every change. Yield the first report, and each that has news."""
    last = None
    for _ in _changes(paths, index):
        try:
            report = update()
        except DocumentError as error:
            if last is None:
                raise
            # A file is often missing or empty for a moment while it is being saved.
            logging.getLogger("longgraph").warning("%s", error)
            continue
        changed = report.added or report.updated or report.removed
        if last is None or changed or report.skipped != last.skipped:
            yield report
        last = report


def _changes(paths: Sequence[Path], index: Path) -> Iterator[None]:
    """Yield once as soon as the watch is set, and then whenever `paths` may have changed."""
    check_roots(paths)
    own = {index.resolve().name + end for end in ("", *SIDE_FILES)}
    # Editors save by replacing a file, which would end a watch on the file itself.
    folders = {path.resolve() if path.is_dir() else path.resolve().parent for path in paths}
    # Some systems report a folder as changed whenever the index in it is opened.
    homes = {*folders, index.resolve().parent}

    def matters(change: watchfiles.Change, path: str) -> bool:
        name = Path(path).name
        hidden = name.startswith(".") and name != ".gitignore"
        return not (hidden or name in own or Path(path) in homes)

    due = 0.0
    for events in watchfiles.watch(
        *folders,
        watch_filter=matters,
        recursive=any(path.is_dir() for path in paths),
        rust_timeout=250,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if events or time.monotonic() >= due:
            yield
            due = time.monotonic() + _LOOK_ANYWAY_SECONDS
