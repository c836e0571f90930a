"""`status --check`: read the whole file, and compare its tables with each other."""

import sqlite3
import zlib
from collections import Counter

import numpy as np

from longgraph.progress import task
from longgraph.store import catalog, nodes, segments
from longgraph.store.cells import Cells
from longgraph.store.database import DamageError
from longgraph.store.documents import restore
from longgraph.store.schema import id_range


def verify(db: sqlite3.Connection) -> None:
    """Raise DamageError for the first fault."""
    entries = catalog.entries(db).values()
    total = sum(entry.segments for entry in entries)
    with task("Checking the index", total) as advance:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        _require(verdict == "ok", " ".join(verdict.split()))
        catalog.weights(db)
        frequencies: Counter[str] = Counter()
        for entry in entries:
            _verify_document(db, entry, frequencies)
            advance(entry.segments)
        _require(catalog.setting(db, "segments") == total, "its count of segments is wrong")
        for table in ("segments", "nodes", "keywords_docsize"):
            (count,) = db.execute(f"SELECT count(*) FROM {table}").fetchone()
            _require(count == total, f"{table} has {count} rows for {total} segments")
        for node, checksum in db.execute("SELECT CAST(node AS BLOB), checksum FROM nodes"):
            _require(zlib.crc32(node) == checksum, "a summary node does not match its checksum")
        _verify_keywords(db, frequencies)
        if catalog.setting(db, "divided_at"):
            _verify_cells(db)


def _verify_document(db: sqlite3.Connection, entry: catalog.Entry, terms: Counter[str]) -> None:
    restore(db, entry)
    first = id_range(entry.id)[0]
    ids = []
    for row in segments.of_document(db, entry.id):
        ids.append(row.id)
        terms.update(set(row.terms))
    _require(
        ids == list(range(first, first + entry.segments)) == nodes.by_ids(db, ids).ids.tolist(),
        f"segments of {entry.origin.source} are missing",
    )


def _verify_keywords(db: sqlite3.Connection, frequencies: Counter[str]) -> None:
    # FTS5's own check is a write, which a read-only index would refuse.
    db.execute("PRAGMA query_only = OFF")
    db.execute("CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab (main, keywords, row)")
    for query in ("SELECT term, segments FROM terms", "SELECT term, doc FROM vocabulary"):
        counted = Counter(dict(db.execute(query)))
        _require(counted == frequencies, "keyword search does not match the segments")


def _verify_cells(db: sqlite3.Connection) -> None:
    cells = Cells(db)
    listed = [cells.read(cell)[0] for (cell,) in db.execute("SELECT id FROM centres").fetchall()]
    found = np.sort(np.concatenate(listed))
    for table in ("nodes", "members"):
        rows = db.execute(f"SELECT segment FROM {table} ORDER BY segment")
        wanted = np.fromiter((segment for (segment,) in rows), np.int64)
        _require(np.array_equal(found, wanted), "its cells do not match the summary nodes")


def _require(sound: bool, fault: str) -> None:
    if not sound:
        raise DamageError(fault)
