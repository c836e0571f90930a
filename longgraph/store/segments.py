"""The `segments` table: each segment's words, search terms and local graph, under a checksum."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from longgraph.hsgm.segments import Place, Segment
from longgraph.store.catalog import AMONG, listed
from longgraph.store.database import DamageError
from longgraph.store.schema import id_range

_SELECT = "SELECT id, checksum, CAST(content AS BLOB), CAST(local_graph AS BLOB) FROM segments"


class Row(NamedTuple):
    """A stored segment. Deleting it from keyword search takes the very `terms` that were added."""

    id: int
    segment: Segment
    terms: list[str]
    local_graph: bytes


def key_of(segment: Segment) -> bytes:
    """Identify all that a local graph depends on, so that one can serve wherever it recurs."""
    inputs = [segment.context, segment.text, [place[:2] for place in segment.sentences]]
    return hashlib.sha256(json.dumps(inputs).encode()).digest()[:16]


def deflate(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return zlib.compress(text.encode(errors="surrogatepass"))


def inflate(data: bytes) -> Any:
    try:
        return json.loads(zlib.decompress(data))
    except (zlib.error, ValueError, TypeError) as error:
        raise DamageError("stored text cannot be unpacked") from error


def insert(db: sqlite3.Connection, row: Row) -> None:
    segment = row.segment
    content = deflate(
        [segment.title, segment.section, segment.text, segment.sentences, " ".join(row.terms)]
    )
    db.execute(
        "INSERT INTO segments VALUES (?, ?, ?, ?, ?)",
        (row.id, key_of(segment), zlib.crc32(content + row.local_graph), content, row.local_graph),
    )


def by_ids(db: sqlite3.Connection, ids: Iterable[int]) -> Iterator[Row]:
    return _rows(db.execute(f"{_SELECT} WHERE id {AMONG}", (listed(ids),)))


def of_document(db: sqlite3.Connection, document: int, position: int = 0) -> Iterator[Row]:
    """Yield a document's segments in order, from `position` on."""
    query = f"{_SELECT} WHERE id BETWEEN ? AND ? ORDER BY id"
    return _rows(db.execute(query, id_range(document, position)))


def known_graph(db: sqlite3.Connection, key: bytes) -> bytes | None:
    """Return the local graph of any segment with this key."""
    found = list(_rows(db.execute(f"{_SELECT} WHERE key = ? LIMIT 1", (key,))))
    return found[0].local_graph if found else None


def keys(db: sqlite3.Connection, document: int) -> frozenset[bytes]:
    rows = db.execute("SELECT key FROM segments WHERE id BETWEEN ? AND ?", id_range(document))
    return frozenset(key for (key,) in rows)


def _rows(cursor: sqlite3.Cursor) -> Iterator[Row]:
    for number, checksum, content, local_graph in cursor:
        if not content or not local_graph or zlib.crc32(content + local_graph) != checksum:
            raise DamageError("a segment does not match its checksum")
        title, section, text, places, terms = inflate(content)
        segment = Segment(title, section, text, tuple(Place(*place) for place in places))
        yield Row(number, segment, terms.split(), local_graph)
