"""The one process that may change an index, and its transactions.

At rest an index is a single file with a rollback journal, which opens on any read-only medium.
While it is being changed it is in WAL mode, where readers never wait for the writer.
numpy is imported late, because most updates find nothing to do and should be quick.
"""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import product
from pathlib import Path

from filelock import FileLock, Timeout

from longgraph import __version__
from longgraph.errors import StoreError
from longgraph.progress import task
from longgraph.store.catalog import set_settings, setting
from longgraph.store.database import SIDE_FILES, connect, explained, format_of
from longgraph.store.schema import migrate

Change = Callable[[sqlite3.Connection], None]

# Merging keyword search costs about as much as encoding a thousandth of the segments.
_SEGMENTS_PER_DELETED = 1_000
_log = logging.getLogger("longgraph")


@contextmanager
def open_writer(path: Path) -> Iterator["Writer"]:
    """Wait until no other process writes to `path`. A missing file is made by `Writer.create`."""
    with _lock(path), explained(path), closing(Writer(path)) as writer:
        yield writer


class Writer:
    """`db` reads the index; before the file exists, it is an empty one in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.exists = path.exists() and not (path.is_file() and path.stat().st_size == 0)
        self.db = connect(path) if self.exists else sqlite3.connect("", isolation_level=None)
        self._logged = False
        migrate(self.db, format_of(self.db))

    def create(
        self, weights: bytes, *, requested: str, encoder: str, revision: str, dimension: int
    ) -> None:
        """Make the file, in one step: a crash leaves an empty index or none."""
        target = self._path.resolve()
        draft = target.with_name(f".{target.name}.new")
        self.db.execute("INSERT INTO model VALUES (?)", (weights,))
        set_settings(
            self.db,
            created_by=__version__,
            requested=requested,
            encoder=encoder,
            revision=revision,
            dimension=dimension,
            weights=hashlib.sha256(weights).hexdigest(),
            state="",
            segments=0,
            threshold=1.0,
            divided_at=0,
            deleted=0,
            erase=0,
            untidy=0,
        )
        # SQLite would take what a deleted index left behind for this one's journal.
        for file, end in product((draft, target), SIDE_FILES):
            Path(f"{file}{end}").unlink(missing_ok=True)
        draft.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as copy:
                self.db.backup(copy)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        self.db.close()
        self.db, self.exists = connect(self._path), True

    def commit(self, changes: Iterable[Change]) -> None:
        """Make all of the changes or none."""
        from longgraph.hsgm.global_graph import THRESHOLD_SAMPLE, global_threshold
        from longgraph.store import nodes

        with self._transaction():
            for change in changes:
                change(self.db)
            threshold = global_threshold(nodes.sample(self.db, THRESHOLD_SAMPLE))
            set_settings(self.db, threshold=threshold, state=os.urandom(8).hex(), untidy=1)

    def tidy(self) -> None:
        """Do the upkeep that is due, including any that an interrupted writer left undone."""
        if not setting(self.db, "untidy"):
            return
        from longgraph.store import cells, keywords

        erase, deleted = setting(self.db, "erase"), setting(self.db, "deleted")
        if deleted and (erase or deleted * _SEGMENTS_PER_DELETED >= setting(self.db, "segments")):
            with task("Clearing deleted words"), self._transaction():
                keywords.forget_deleted(self.db)
                set_settings(self.db, deleted=0)
        if cells.outgrown(self.db):
            with self._transaction():
                cells.divide(self.db)
        if erase:
            with task("Rewriting the index"):
                self._start_log()
                self.db.execute("VACUUM")
                self._patiently("PRAGMA wal_checkpoint(TRUNCATE)", 0)
        with self._transaction():
            set_settings(self.db, erase=0, untidy=0)

    def close(self) -> None:
        # This fails while a reader is at work or the disk is full, and the index is sound anyway.
        with suppress(sqlite3.OperationalError):
            self.db.execute("PRAGMA journal_mode = DELETE")
        self.db.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._start_log()
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def _start_log(self) -> None:
        if not self._logged:
            self.db.execute("PRAGMA busy_timeout = 2000")
            self._patiently("PRAGMA journal_mode = WAL", None)
            self.db.execute("PRAGMA secure_delete = ON")
            self.db.execute("PRAGMA cache_size = -65536")
            self._logged = True

    def _patiently(self, pragma: str, done: int | None) -> None:
        """Repeat a statement that readers hold up, in short tries so that Ctrl-C gets through."""
        waiting = False
        while True:
            try:
                (result, *_) = self.db.execute(pragma).fetchone()
                if done in (None, result):
                    return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            if not waiting:
                _log.warning("another program is using %s; waiting for it", self._path)
            waiting = True


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    # The system releases this lock when its process dies. SQLite's own ends with each commit.
    target = path.resolve()
    if not target.parent.is_dir() or target.is_dir():
        cause = "this is a folder" if target.is_dir() else "its folder does not exist"
        raise StoreError(f"{path}: {cause}. Name the index's file, such as index.hsgm.")
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            _log.warning("another longgraph is writing to %s; waiting for it to finish", path)
            lock.acquire()
    except OSError as error:
        raise StoreError(
            f"{path}: cannot write in its folder ({error.strerror}). Use a place that you can."
        ) from error
    try:
        yield
    finally:
        # filelock starts again when it finds that it has locked a deleted file.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
