"""Opening an index file, and saying what is wrong with one that does not open."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from longgraph.errors import StoreError
from longgraph.store.schema import APPLICATION_ID, MIGRATIONS, migrate

SIDE_FILES = ("-wal", "-shm", "-journal")
"""What SQLite appends to the index's name for the files that it keeps beside it."""
_BUSY_SECONDS = 60


class DamageError(sqlite3.DatabaseError):
    """Something in the file is not what longgraph wrote."""


def is_index(path: str | os.PathLike[str]) -> bool:
    """Say whether a file begins as an index does, or is named like one."""
    file = Path(path)
    try:
        return file.is_file() and (file.suffix.lower() == ".hsgm" or _is_marked(file))
    except (OSError, sqlite3.Error):
        return False


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """Read the index as of its last commit, whatever a writer does meanwhile."""
    with explained(path), closing(_current(connect(path))) as db:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        yield db


def connect(path: Path) -> sqlite3.Connection:
    """Open an index of this format or an earlier one. Any other file is left untouched."""
    if not path.exists():
        raise StoreError(f"{path}: no such index. Make one with `longgraph index FOLDER`.")
    if not path.is_file():
        raise StoreError(f"{path} is not an index, which is one file, such as index.hsgm.")
    if not _is_marked(path):
        raise StoreError(
            f"{path} is not a longgraph index, and was left as it is. "
            "Make one with `longgraph index FOLDER -o NAME.hsgm`."
        )
    try:
        return _open(path, "mode=rw")
    except sqlite3.OperationalError as error:
        # A file left in WAL mode opens only if side files can be made, or if nobody may change it.
        forbidden = _code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
        if not forbidden or any(Path(f"{path.resolve()}{end}").exists() for end in SIDE_FILES):
            raise
        return _open(path, "immutable=1")


def format_of(db: sqlite3.Connection) -> int:
    """Return the number of the last migration that the file has had."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages with a cause and a remedy."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path}: {_explanation(error)}") from error


def _explanation(error: sqlite3.DatabaseError) -> str:
    match _code(error):
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return (
                f"the disk is full or failing ({error}). Finished documents are kept: "
                "free some space and run the command again."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return (
                f"cannot be opened for this ({error}). Check the permissions of it and its folder."
            )
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return "another program has locked the index. Try again when it has finished."
    return f"the index is damaged ({error}). Restore a copy, or delete it and index again."


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _connection(path: Path, options: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{options}"
    return sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)


def _is_marked(path: Path) -> bool:
    # Through SQLite, since closing the file in any other way drops this process's locks on it.
    with closing(_connection(path, "immutable=1")) as db:
        try:
            # This lets SQLite read the header of a file that is shorter than the header says.
            db.execute("PRAGMA writable_schema = ON")
            return bool(db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
        except sqlite3.DatabaseError as error:
            if _code(error) == sqlite3.SQLITE_NOTADB:
                return False
            raise


def _open(path: Path, options: str) -> sqlite3.Connection:
    db = _connection(path, options)
    try:
        db.execute("PRAGMA trusted_schema = OFF")
        version = format_of(db)
        if version > len(MIGRATIONS):
            raise StoreError(
                f"{path} has format {version}, and this longgraph reads up to format "
                f"{len(MIGRATIONS)}. Upgrade longgraph."
            )
        if version < 1:
            raise DamageError("it has no format number")
        # These are the only ways in which a file can have SQL of its own run.
        if db.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
            raise DamageError("it holds a trigger or a view")
    except BaseException as error:
        db.close()
        if isinstance(error, UnicodeDecodeError):  # SQLite's complaint quotes the damaged bytes.
            raise DamageError("its schema cannot be read") from error
        raise
    return db


def _current(db: sqlite3.Connection) -> sqlite3.Connection:
    """Return `db`, or a migrated temporary copy: only a writer changes a file's format."""
    if (version := format_of(db)) == len(MIGRATIONS):
        return db
    copy = sqlite3.connect("", isolation_level=None)
    with closing(db):
        db.backup(copy)
    migrate(copy, version)
    return copy
