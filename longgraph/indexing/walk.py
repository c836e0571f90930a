"""Which files of a folder are documents."""

import logging
import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from longgraph.errors import DocumentError
from longgraph.reading.decoding import decode
from longgraph.reading.files import SUFFIXES
from longgraph.store.database import SIDE_FILES

_INDEX_FILES = tuple(f".hsgm{end}" for end in ("", *SIDE_FILES))
# The second begins the lock files that Word keeps beside open documents.
_HIDDEN = (".", "~$")

Rules = tuple[tuple[str, GitIgnoreSpec], ...]
"""The .gitignore files above a place, innermost first, each with the prefix of its folder."""


class Found(NamedTuple):
    """A path relative to the walked folder, and why it cannot be read, if it cannot.

    `unreachable` means that there may well be documents here, which cannot be seen now.
    """

    name: str
    problem: str | None = None
    unreachable: bool = False


@dataclass(frozen=True, slots=True)
class Filters:
    """Globs for a file or a folder, by its name or its path. `*` crosses folders."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def admit(self, name: str, folder: Path, is_folder: bool) -> bool:
        if _matches(self.exclude, name, folder):
            return False
        if is_folder or not self.include:
            return True
        places = (name, *map(str, PurePosixPath(name).parents[:-1]))
        return any(_matches(self.include, place, folder) for place in places)


def find_documents(folder: Path) -> list[Path]:
    """List the files that `index` would read in a folder, and warn of those it would skip."""
    paths = []
    for found in sorted(walk(folder, Filters())):
        if found.problem:
            logging.getLogger("longgraph").warning(
                "skipped %s: %s", (folder / found.name).as_posix(), found.problem
            )
        else:
            paths.append(folder / found.name)
    return paths


def walk(folder: Path, filters: Filters) -> Iterator[Found]:
    """Yield every file below `folder` but hidden, ignored and filtered ones, and indexes.

    Links to folders are followed last, and only to places not seen, so that loops end and files
    go by their real names.
    """
    waiting: deque[tuple[str, Rules]] = deque([("", ())])
    seen = set(folder.resolve().parents)
    while waiting:
        prefix, rules = waiting.popleft()
        if (real := (folder / prefix).resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder / prefix), key=lambda entry: entry.name)
            rules = (*_ignore_file(folder, prefix), *rules)
        except (OSError, DocumentError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            if not prefix:
                raise DocumentError(str(folder), f"the folder cannot be read ({cause}).") from error
            yield Found(prefix.rstrip("/"), f"the folder cannot be read ({cause}).", True)
            continue
        for entry in entries:
            name = prefix + entry.name
            if entry.name.startswith(_HIDDEN) or entry.name.lower().endswith(_INDEX_FILES):
                continue
            is_folder = os.path.isdir(entry)  # noqa: PTH112 - false for a loop, where others raise
            if _is_ignored(name + "/" * is_folder, rules):
                continue
            if not filters.admit(name, folder, is_folder):
                continue
            if not is_folder:
                yield _examine(name, entry)
            elif entry.is_symlink():
                waiting.append((f"{name}/", rules))
            else:
                waiting.appendleft((f"{name}/", rules))


def _examine(name: str, entry: os.DirEntry[str]) -> Found:
    if entry.is_symlink() and not os.path.exists(entry):  # noqa: PTH110
        return Found(name, "the link leads nowhere.", True)
    if not entry.is_file():
        return Found(name, "this is not a regular file.")
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in SUFFIXES:
        return Found(name)
    kind = f"{suffix} files" if suffix else "files without a suffix"
    return Found(name, f"{kind} are not read from folders. If it is text, name the file itself.")


def _matches(patterns: Sequence[str], name: str, folder: Path) -> bool:
    if not patterns:
        return False
    spellings = (name.rpartition("/")[2], name, (folder / name).as_posix())
    return any(
        fnmatchcase(spelling.casefold(), PurePosixPath(pattern).as_posix().casefold())
        for pattern in patterns
        for spelling in spellings
    )


def _ignore_file(folder: Path, prefix: str) -> Rules:
    path = folder / prefix / ".gitignore"
    if not path.is_file():
        return ()
    spec = GitIgnoreSpec([])
    for line in decode(path.read_bytes(), path.name).splitlines():
        # Git passes over a line that is no pattern.
        with suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([line])
    return ((prefix, spec),)


def _is_ignored(name: str, rules: Rules) -> bool:
    for prefix, spec in rules:
        if (verdict := spec.check_file(name.removeprefix(prefix)).include) is not None:
            return verdict
    return False
