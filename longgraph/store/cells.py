"""Approximate search over summary nodes: inverted lists of one-bit codes, inside the file.

usearch's k-means divides the nodes into cells. A search reads the cells nearest to its vector,
ranks their codes by the vector's product with them, and ranks the best of those exactly. So a new
process reads a bounded number of bytes, and a new node rewrites one cell.
"""

import math
import sqlite3

import numpy as np
from numpy.typing import NDArray

from longgraph.hsgm.global_graph import Hit, Vectors
from longgraph.progress import task
from longgraph.store import nodes
from longgraph.store.catalog import set_settings, setting
from longgraph.store.database import DamageError
from longgraph.store.nodes import Ids, Nodes
from longgraph.store.schema import POSITION_BITS
from longgraph.store.scope import Scope

EXACT_LIMIT = 16_384
"""Up to this many nodes are searched exactly, and need no cells."""
QUESTION_CODES = 700_000
EDGE_CODES = 150_000
"""How many codes a search reads. A node's neighbours lie closer than a question's."""
_CODES_PER_RESCORED = 100
_SAMPLE_PER_CELL = 32
_ITERATIONS = 5
_BATCH = 16_384

Codes = NDArray[np.uint8]


class Cells:
    """The cells of an index that has them."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._centres = nodes.read(db, db.execute("SELECT * FROM centres ORDER BY id").fetchall())
        if not len(self._centres.ids):
            raise DamageError("its cells are missing")
        self._middle = self._centres.vectors.mean(axis=0)

    def nearest(self, vector: Vectors, count: int, scope: Scope, codes: int) -> list[Hit]:
        """Search the cells nearest to `vector` until they have given `codes` codes in scope."""
        found: list[tuple[Ids, Codes]] = []
        seen = 0
        documents = np.array(scope.documents or ())
        for cell, _ in self._centres.nearest(vector, len(self._centres.ids)):
            ids, bits = self.read(cell)
            if scope.documents is not None:
                kept = np.isin(ids >> POSITION_BITS, documents)
                ids, bits = ids[kept], bits[kept]
            found.append((ids, bits))
            if (seen := seen + len(ids)) >= min(codes, scope.size):
                break
        ids, bits = (np.concatenate(column) for column in zip(*found, strict=True))
        if len(ids) > (rescored := max(codes // _CODES_PER_RESCORED, count)):
            ids = ids[np.argpartition(-_estimates(vector, bits), rescored)[:rescored]]
        return nodes.by_ids(self._db, ids.tolist()).nearest(vector, count)

    def add(self, new: Nodes) -> None:
        self._append(new.ids, self._assign(new.vectors), self._codes(new.vectors))

    def add_all(self) -> None:
        """Fill empty cells with every node, writing each cell once."""
        parts = []
        cursor = self._db.execute("SELECT segment, node FROM nodes")
        while rows := cursor.fetchmany(_BATCH):
            ids, vectors = nodes.read(self._db, rows)
            parts.append((ids, self._assign(vectors), self._codes(vectors)))
        self._append(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def read(self, cell: int) -> tuple[Ids, Codes]:
        row = self._db.execute("SELECT segments, codes FROM cells WHERE id = ?", (cell,)).fetchone()
        try:
            ids = np.frombuffer(row[0], "<i8")
            width = -(-len(self._middle) // 8)
            return ids, np.frombuffer(row[1], np.uint8).reshape(len(ids), width)
        except (TypeError, ValueError) as error:
            raise DamageError("a cell cannot be read") from error

    def delete(self, first: int, last: int) -> None:
        between = "FROM members WHERE segment BETWEEN ? AND ?"
        for (cell,) in self._db.execute(f"SELECT DISTINCT cell {between}", (first, last)):
            ids, bits = self.read(cell)
            kept = (ids < first) | (ids > last)
            self._write(cell, ids[kept], bits[kept])
        self._db.execute(f"DELETE {between}", (first, last))

    def _assign(self, vectors: Vectors) -> Ids:
        cells: Ids = self._centres.ids[(vectors @ self._centres.vectors.T).argmax(axis=1)]
        return cells

    def _codes(self, vectors: Vectors) -> Codes:
        return np.packbits(vectors > self._middle, axis=-1)

    def _append(self, ids: Ids, cells: Ids, bits: Codes) -> None:
        members = zip(map(int, ids), map(int, cells), strict=True)
        self._db.executemany("INSERT INTO members VALUES (?, ?)", members)
        for cell in np.unique(cells).tolist():
            old_ids, old_bits = self.read(cell)
            new = cells == cell
            self._write(cell, np.concatenate([old_ids, ids[new]]), np.vstack([old_bits, bits[new]]))

    def _write(self, cell: int, ids: Ids, bits: Codes) -> None:
        row = (cell, ids.astype("<i8").tobytes(), bits.tobytes())
        self._db.execute("REPLACE INTO cells VALUES (?, ?, ?)", row)


def _estimates(vector: Vectors, codes: Codes) -> Vectors:
    """Sum `vector` over each code's set bits, which rises with its cosine to the code's node.

    Hamming distance would round the vector to bits too, and lose many of its nearest nodes.
    """
    octets = np.pad(vector, (0, -len(vector) % 8)).reshape(-1, 8)
    sums = octets @ np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0)
    total = np.zeros(len(codes), np.float32)
    for table, column in zip(sums, np.ascontiguousarray(codes.T), strict=True):
        total += table.take(column)
    return total


def outgrown(db: sqlite3.Connection) -> bool:
    """Say whether the index needs its first cells, or has doubled since they were drawn."""
    return bool(setting(db, "segments") > max(EXACT_LIMIT, 2 * setting(db, "divided_at")))


def divide(db: sqlite3.Connection) -> None:
    """Draw the cells anew: as many as the square root of the number of nodes."""
    from usearch.index import kmeans

    total = setting(db, "segments")
    count = math.isqrt(total)
    with task("Organizing the index for search"):
        sample = nodes.sample(db, count * _SAMPLE_PER_CELL)
        *_, centres = kmeans(
            sample, count, "cos", max_iterations=_ITERATIONS, max_seconds=math.inf, seed=0
        )
        for table in ("centres", "cells", "members"):
            db.execute(f"DELETE FROM {table}")
        db.executemany("INSERT INTO centres VALUES (?, ?)", enumerate(nodes.quantize(centres)))
        db.execute("INSERT INTO cells SELECT id, x'', x'' FROM centres")
        Cells(db).add_all()
    set_settings(db, divided_at=total)
