"""What an index says about itself and its files. None of it needs a model or numpy."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from longgraph.errors import UsageError
from longgraph.store.database import DamageError

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that tests against a list of any length, passed as `listed(values)`."""


class Origin(NamedTuple):
    """The file that a document was read from. `root` is the path that was being indexed."""

    source: str
    root: str
    size: int
    stamp: str
    digest: bytes
    ocr: bool


class Entry(NamedTuple):
    """A row of `documents`."""

    id: int
    origin: Origin
    warnings: tuple[str, ...]
    title: str | None
    segments: int
    characters: int


class Failure(NamedTuple):
    """Why a file was left out. It is tried again unless `attempt` is set and still applies."""

    reason: str
    attempt: str = ""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


def setting(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    if row is None:
        raise DamageError(f"its setting {name!r} is missing")
    return row[0]


def set_settings(db: sqlite3.Connection, **values: str | float | bytes) -> None:
    db.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())


def weights(db: sqlite3.Connection) -> bytes:
    """Return the learned layers that the index was built with, as safetensors."""
    (data,) = db.execute("SELECT CAST(weights AS BLOB) FROM model").fetchone() or (b"",)
    if hashlib.sha256(data).hexdigest() != setting(db, "weights"):
        raise DamageError("its weights have changed")
    return bytes(data)


def entries(db: sqlite3.Connection, sources: Iterable[str] | None = None) -> dict[str, Entry]:
    """Return all documents, or those of `sources`, in the order of their sources."""
    where, values = ("", ()) if sources is None else (f"WHERE source {AMONG}", (listed(sources),))
    rows = db.execute(
        "SELECT id, source, root, size, stamp, digest, ocr, warnings, title, segments, characters "
        f"FROM documents {where} ORDER BY source",
        values,
    )
    return {
        row[1]: Entry(row[0], Origin(*row[1:7]), tuple(row[7].splitlines()), *row[8:])
        for row in rows
    }


def failures(db: sqlite3.Connection) -> dict[str, Failure]:
    rows = db.execute("SELECT source, reason, attempt FROM skipped ORDER BY source")
    return {source: Failure(reason, attempt) for source, reason, attempt in rows}


def select(db: sqlite3.Connection, within: str | None) -> dict[str, Entry]:
    """Return the documents whose source is or matches the glob `within`: at least one."""
    sources = [source for (source,) in db.execute("SELECT source FROM documents ORDER BY source")]
    if not sources:
        raise UsageError("the index holds no documents. Add some with `longgraph index`.")
    if within is None:
        return entries(db)
    # A name such as `notes[1].md` means that file, and not `notes1.md`.
    chosen = [within] if within in sources else [s for s in sources if fnmatchcase(s, within)]
    if not chosen:
        raise UsageError(
            f"no document matches {within!r}. The glob must match a whole source, "
            f"such as {sources[0]!r}; `longgraph status` lists them."
        )
    return entries(db, chosen)
