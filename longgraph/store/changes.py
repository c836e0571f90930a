"""What a writer can do to an index. Each change leaves every table consistent with the others."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from longgraph.document import Document
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.segments import Segment
from longgraph.hsgm.terms import terms
from longgraph.store import catalog, keywords, nodes, segments
from longgraph.store.catalog import Failure, Origin
from longgraph.store.cells import Cells
from longgraph.store.documents import outline
from longgraph.store.schema import id_range

_BATCH = 2_000


@dataclass(frozen=True, slots=True)
class Tail:
    """A document's segments after the first `kept`, which are in the index already."""

    kept: int
    segments: Sequence[Segment]
    local_graphs: Sequence[bytes]
    nodes: Vectors


def put(db: sqlite3.Connection, origin: Origin, document: Document, tail: Tail) -> None:
    """Add a document, or replace the one with the same source."""
    earlier = catalog.entries(db, [origin.source]).get(origin.source)
    if earlier:
        _delete_segments(db, earlier.id, tail.kept)
    details = ("\n".join(document.warnings), document.title, tail.kept + len(tail.segments))
    number = db.execute(
        "REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (earlier and earlier.id, *origin, *details, len(document.text)),
    ).lastrowid
    assert number is not None
    db.execute("REPLACE INTO outlines VALUES (?, ?)", (number, outline(document)))
    if document.title and not tail.kept:
        title = (id_range(number)[0], " ".join(terms(document.title)))
        db.execute("INSERT INTO titles (rowid, terms) VALUES (?, ?)", title)
    _add_segments(db, id_range(number, tail.kept)[0], tail)
    forget_failure(db, origin.source)


def move(db: sqlite3.Connection, source: str, origin: Origin) -> None:
    """Record that a document's file has another name or stamp, and the same content."""
    db.execute(
        "UPDATE documents SET source = ?, root = ?, stamp = ? WHERE source = ?",
        (origin.source, origin.root, origin.stamp, source),
    )
    forget_failure(db, origin.source)


def drop(db: sqlite3.Connection, source: str) -> None:
    for entry in catalog.entries(db, [source]).values():
        _delete_segments(db, entry.id, 0)
        db.execute("DELETE FROM outlines WHERE document = ?", (entry.id,))
        db.execute("DELETE FROM documents WHERE id = ?", (entry.id,))


def record_failure(db: sqlite3.Connection, source: str, failure: Failure) -> None:
    db.execute("REPLACE INTO skipped VALUES (?, ?, ?)", (source, *failure))


def forget_failure(db: sqlite3.Connection, source: str) -> None:
    db.execute("DELETE FROM skipped WHERE source = ?", (source,))


def record_mount(db: sqlite3.Connection, root: str, mounted: bool) -> None:
    db.execute(
        "REPLACE INTO mounts VALUES (?)" if mounted else "DELETE FROM mounts WHERE root = ?",
        (root,),
    )


def request_erasure(db: sqlite3.Connection) -> None:
    """Have the file rewritten without what was deleted, by the next writer if this one dies."""
    catalog.set_settings(db, erase=1)


def _add_segments(db: sqlite3.Connection, first: int, tail: Tail) -> None:
    for start in range(0, len(tail.segments), _BATCH):
        part = slice(start, start + _BATCH)
        pairs = zip(tail.segments[part], tail.local_graphs[part], strict=True)
        rows = [
            segments.Row(number, segment, terms(f"{segment.context} {segment.text}"), graph)
            for number, (segment, graph) in enumerate(pairs, first + start)
        ]
        for row in rows:
            segments.insert(db, row)
        keywords.add(db, rows)
        new = nodes.insert(db, first + start, tail.nodes[part])
        if catalog.setting(db, "divided_at"):
            Cells(db).add(new)
    _count(db, "segments", len(tail.segments))


def _delete_segments(db: sqlite3.Connection, document: int, position: int) -> None:
    stored = segments.of_document(db, document, position)
    while rows := list(islice(stored, _BATCH)):
        keywords.delete(db, rows)
        _count(db, "segments", -len(rows))
        _count(db, "deleted", len(rows))
    ids = id_range(document, position)
    if catalog.setting(db, "divided_at"):
        Cells(db).delete(*ids)
    for table in ("segments", "nodes", "titles"):
        db.execute(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", ids)


def _count(db: sqlite3.Connection, name: str, change: int) -> None:
    db.execute("UPDATE settings SET value = value + ? WHERE name = ?", (change, name))
