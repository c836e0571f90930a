"""The `nodes` table: summary nodes at one byte a dimension."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from longgraph.hsgm.global_graph import Hit, Vectors
from longgraph.store.catalog import AMONG, listed, setting
from longgraph.store.database import DamageError
from longgraph.store.schema import POSITION_BITS
from longgraph.store.scope import Scope

Ids = NDArray[np.int64]


class Nodes(NamedTuple):
    """Segments and their summary nodes, as unit rows."""

    ids: Ids
    vectors: Vectors

    def nearest(self, vector: Vectors, count: int) -> list[Hit]:
        """Search exactly."""
        cosines = self.vectors @ vector
        best = np.argsort(-cosines, kind="stable")[:count]
        return list(zip(self.ids[best].tolist(), cosines[best].tolist(), strict=True))


def quantize(vectors: Vectors) -> list[bytes]:
    """Scale each row to fill int8. Only its direction matters, so no scale is kept."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    return [row.tobytes() for row in np.round(vectors * 127 / largest).astype(np.int8)]


def insert(db: sqlite3.Connection, first: int, vectors: Vectors) -> Nodes:
    """Store nodes under the ids from `first` on. Return them as they will be read back."""
    rows = list(enumerate(quantize(vectors), first))
    db.executemany(
        "INSERT INTO nodes VALUES (?, ?, ?)", ((*row, zlib.crc32(row[1])) for row in rows)
    )
    return read(db, rows)


def read(db: sqlite3.Connection, rows: Sequence[tuple[int, bytes]]) -> Nodes:
    """Unpack rows of an id and a quantized vector."""
    dimension = setting(db, "dimension")
    if any(not isinstance(blob, bytes) or len(blob) != dimension for _, blob in rows):
        raise DamageError("a summary node has the wrong length")
    packed = np.frombuffer(b"".join(blob for _, blob in rows), np.int8)
    vectors = packed.reshape(len(rows), dimension).astype(np.float32)
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
    return Nodes(np.array([number for number, _ in rows], np.int64), vectors)


def by_ids(db: sqlite3.Connection, ids: Iterable[int]) -> Nodes:
    """Fetch nodes, in the order of their ids."""
    query = f"SELECT segment, node FROM nodes WHERE segment {AMONG} ORDER BY segment"
    return read(db, db.execute(query, (listed(ids),)).fetchall())


def in_scope(db: sqlite3.Connection, scope: Scope) -> Nodes:
    """Fetch every node of a scope by source, so that ties do not depend on the index's history."""
    among = "" if scope.documents is None else f"WHERE documents.id {AMONG}"
    rows = db.execute(
        f"SELECT segment, node FROM documents CROSS JOIN nodes ON segment BETWEEN "
        f"id << {POSITION_BITS} AND ((id + 1) << {POSITION_BITS}) - 1 {among} ORDER BY source",
        () if scope.documents is None else (listed(scope.documents),),
    )
    return read(db, rows.fetchall())


def sample(db: sqlite3.Connection, count: int) -> Vectors:
    """Draw nodes evenly, and the same ones whatever the order of indexing: keys are hashes."""
    query = "SELECT id, node FROM segments JOIN nodes ON segment = id ORDER BY key LIMIT ?"
    return read(db, db.execute(query, (count,)).fetchall()).vectors
