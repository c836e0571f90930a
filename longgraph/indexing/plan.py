"""The difference between the files on disk and an index, found without reading a document."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from longgraph import __version__
from longgraph.errors import DocumentError
from longgraph.indexing.parser import Options
from longgraph.indexing.sources import (
    digest_of,
    folder_of,
    is_under,
    settled_stamp,
    source_of,
    stamp_of,
)
from longgraph.indexing.walk import Filters, Found, walk
from longgraph.store import catalog
from longgraph.store.catalog import Entry, Failure, Origin
from longgraph.store.database import SIDE_FILES, is_index


@dataclass(frozen=True, slots=True)
class Job:
    """A file to read, under the path `root` that is being indexed."""

    path: Path
    source: str
    root: str
    size: int


@dataclass(slots=True)
class Plan:
    """What an update has to do. `moves` are unchanged files with a new name or stamp."""

    entries: dict[str, Entry]
    failures: dict[str, Failure]
    jobs: list[Job] = field(default_factory=list)
    moves: dict[str, Origin] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)
    skipped: dict[str, Failure] = field(default_factory=dict)
    forgotten: list[str] = field(default_factory=list)
    named: dict[str, Path] = field(default_factory=dict)
    mounts: dict[str, bool] = field(default_factory=dict)
    unchanged: int = 0

    def is_idle(self) -> bool:
        """Say whether there is nothing to write, and no error to raise."""
        if self.jobs or self.moves or self.gone or self.forgotten or self.mounts:
            return False
        return (
            self.skipped.items() <= self.failures.items() and not self.named.keys() & self.skipped
        )


def attempt_of(stamp: str) -> str:
    """Identify a try at reading a file: the same try would fail in the same way."""
    return stamp and f"{stamp}:{__version__}"


def check_roots(paths: Sequence[Path]) -> None:
    """Refuse paths that cannot be indexed, before anything is changed."""
    for path in paths:
        if not path.exists():
            raise DocumentError(
                str(path),
                "no such file or folder, so the index was left as it is. Check the path, or "
                "drop its documents with `longgraph remove`.",
            )
        if is_index(path):
            raise DocumentError(str(path), "this is an index. Name the index to write with -o.")
        if not (path.is_dir() or path.is_file()):
            raise DocumentError(str(path), "this is not a regular file. Save it as one first.")


def make_plan(
    db: sqlite3.Connection, index: Path, paths: Sequence[Path], filters: Filters, options: Options
) -> Plan:
    """Compare `paths` with what the index holds of them."""
    plan = Plan(catalog.entries(db), catalog.failures(db))
    folder = folder_of(index)
    roots = {source_of(path, folder): path for path in paths}
    found = _survey(plan, index, roots, filters)
    _check_mounts(db, plan, roots)
    unreachable = [source for source, (_, file) in found.items() if file.unreachable]
    folders = roots.keys() - plan.named.keys()

    def is_covered(source: str) -> bool:
        return source not in found and any(is_under(source, root) for root in folders)

    for source, entry in plan.entries.items():
        if not is_covered(source) or any(is_under(source, place) for place in unreachable):
            continue
        # A file that this walk passes over stays if it came in under another path.
        if entry.origin.root in roots or not os.path.isfile(folder / source):  # noqa: PTH113
            plan.gone.append(source)
    plan.forgotten = [source for source in plan.failures if is_covered(source)]

    vanished: defaultdict[int, list[Entry]] = defaultdict(list)
    for source in plan.gone:
        vanished[plan.entries[source].origin.size].append(plan.entries[source])
    for source, (root, file) in sorted(found.items()):
        path = folder / source
        if file.problem and not (source in plan.entries and os.path.isfile(path)):  # noqa: PTH113
            plan.skipped[source] = Failure(file.problem)
            continue
        try:
            _compare(plan, path, source, root, vanished, options)
        except OSError as error:
            plan.skipped[source] = unreadable(error)
    plan.gone = [source for source in plan.gone if source not in plan.moves]
    return plan


def unreadable(error: OSError) -> Failure:
    return Failure(f"the file cannot be read ({error.strerror}).")


def _survey(
    plan: Plan, index: Path, roots: dict[str, Path], filters: Filters
) -> dict[str, tuple[str, Found]]:
    """Return every file by its source, with the root that leads to it."""
    folder = folder_of(index)
    own = {index.resolve().name + end for end in ("", *SIDE_FILES)}
    found = {}
    for root, path in roots.items():
        if not _is_text(root):
            raise DocumentError(str(path), "the name is not valid Unicode. Rename it.")
        if not path.is_dir():
            plan.named[root] = path
            continue
        for file in walk(path, filters):
            source = PurePosixPath(root, file.name).as_posix()
            if not _is_text(source):
                source = source.encode(errors="backslashreplace").decode()
                file = Found(file.name, "the name is not valid Unicode. Rename it.")
            elif source.startswith("../"):
                # A walk from above may come back down through the index's folder.
                source = Path(os.path.relpath(folder / source, folder)).as_posix()
            if source not in own:
                found[source] = (root, file)
    return found | {root: (root, Found(root)) for root in plan.named}


def _is_text(name: str) -> bool:
    return name == name.encode(errors="replace").decode()


def _check_mounts(db: sqlite3.Connection, plan: Plan, roots: dict[str, Path]) -> None:
    """An unmounted disk often leaves an empty folder, which must not pass for deleted files."""
    mounts = {root for (root,) in db.execute("SELECT root FROM mounts")}
    for root, path in roots.items():
        mounted = os.path.ismount(path.resolve())
        if mounted == (root in mounts):
            continue
        held = any(is_under(source, root) for source in plan.entries)
        if not mounted and held and path.is_dir() and not any(path.iterdir()):
            raise DocumentError(
                str(path),
                "the disk that was mounted here is gone, so the index was left as it is. Mount "
                "it, or drop its documents with `longgraph remove`.",
            )
        plan.mounts[root] = mounted


def _compare(
    plan: Plan,
    path: Path,
    source: str,
    root: str,
    vanished: dict[int, list[Entry]],
    options: Options,
) -> None:
    status = path.stat()
    entry, failure = plan.entries.get(source), plan.failures.get(source)
    job = Job(path, source, entry.origin.root if entry else root, status.st_size)
    if entry and options.ocr and entry.warnings and not entry.origin.ocr:
        plan.jobs.append(job)
    elif entry and not failure and entry.origin.stamp == stamp_of(status):
        plan.unchanged += 1
    elif failure and not entry and options == Options() and _would_fail(failure, status):
        plan.skipped[source] = failure
    else:
        stamp = settled_stamp(status)
        if twin := _same_content(job, [entry] if entry else vanished.get(job.size, []), plan):
            origin = twin.origin._replace(source=source, root=job.root, stamp=stamp)
            plan.moves[twin.origin.source] = origin
            plan.unchanged += twin is entry
        else:
            plan.jobs.append(job)


def _would_fail(failure: Failure, status: os.stat_result) -> bool:
    return failure.attempt == attempt_of(stamp_of(status))


def _same_content(job: Job, entries: list[Entry], plan: Plan) -> Entry | None:
    # The suffix chooses the reader, so the same bytes under another are another document.
    candidates = [
        entry
        for entry in entries
        if entry.origin.size == job.size
        and entry.origin.source not in plan.moves
        and PurePosixPath(entry.origin.source).suffix.lower() == job.path.suffix.lower()
    ]
    digest = digest_of(job.path) if candidates else None
    return next((entry for entry in candidates if entry.origin.digest == digest), None)
