"""How an index names files, and tells whether one has changed."""

import hashlib
import os
import stat
import time
from pathlib import Path

from longgraph.store.catalog import Origin


def folder_of(index: Path) -> Path:
    """Return the folder that an index's sources are relative to."""
    return index.resolve().parent


def source_of(path: Path, folder: Path) -> str:
    """Name a file or folder relative to `folder`, the same however `path` spells it.

    Links inside `folder` are not resolved, so that the folder can move with them.
    """
    path = path.absolute()
    if ".." not in path.parts:
        for parent in (path, *path.parents):
            if _resolved(parent) == folder:
                return path.relative_to(parent).as_posix()
    real = _resolved(path) if path.is_dir() else _resolved(path.parent) / path.name
    # Windows has no relative path between drives.
    return (Path(os.path.relpath(real, folder)) if real.drive == folder.drive else real).as_posix()


def is_under(source: str, root: str) -> bool:
    """Say whether `source` is `root` or lies inside it."""
    if root in (".", "..") or root.endswith("/.."):
        climb = "" if root == "." else f"{root}/"
        return not (source.startswith(f"{climb}../") or Path(source).is_absolute())
    return source == root or source.startswith(f"{root}/")


def stamp_of(status: os.stat_result) -> str:
    """Return what changes whenever a file does. Unlike its mtime, its ctime cannot be set back."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def settled_stamp(status: os.stat_result) -> str:
    """Return the stamp, or nothing if another edit could still fall in the same tick."""
    coarse = status.st_mtime_ns % 10**9 == 0
    tick = 2_000_000_000 if coarse else 20_000_000
    return "" if abs(time.time_ns() - status.st_ctime_ns) < tick else stamp_of(status)


def digest_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def is_stale(origin: Origin, folder: Path) -> bool:
    """Say whether a document's file has changed or vanished. One that was only touched has not."""
    path = folder / origin.source
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or status.st_size != origin.size:
            return True
        return stamp_of(status) != origin.stamp and digest_of(path) != origin.digest
    except (OSError, ValueError):
        return True


def _resolved(path: Path) -> Path:
    # Path.resolve raises on a loop of links.
    return Path(os.path.realpath(path))
