"""Waiting for files to change."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import watchfiles

from longgraph.indexing.plan import check_roots
from longgraph.store.database import SIDE_FILES

# Network file systems send no events, and a look that finds nothing is cheap.
_LOOK_ANYWAY_SECONDS = 60


def changes(paths: Sequence[Path], index: Path) -> Iterator[None]:
    """Yield once as soon as the watch is set, and then whenever `paths` may have changed."""
    check_roots(paths)
    own = {index.resolve().name + end for end in ("", *SIDE_FILES)}
    # Editors save by replacing a file, which would end a watch on the file itself.
    folders = {path.resolve() if path.is_dir() else path.resolve().parent for path in paths}

    def matters(change: watchfiles.Change, path: str) -> bool:
        name = Path(path).name
        hidden = name.startswith(".") and name != ".gitignore"
        return not (hidden or name in own or Path(path) in folders)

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
