"""The global graph as the index holds it.

Its edges are not written down. Equation 4 makes them a function of the summary nodes and the
threshold, so they are read off the neighbour search: adding a node is Equations 7 and 8 at once,
and an index has the same edges whatever the order in which its files came and went.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from longgraph.hsgm.global_graph import Hit, StoredSegment, Vectors, global_edges
from longgraph.store import catalog, cells, nodes, segments
from longgraph.store.database import DamageError, snapshot
from longgraph.store.keywords import KeywordSearch
from longgraph.store.schema import POSITION_BITS, id_range
from longgraph.store.scope import Scope, scope_of

NodeCache = dict[tuple[str, Scope], nodes.Nodes]
"""The nodes that the last question searched, by the index's state and the scope."""


@contextmanager
def open_graph(path: str | os.PathLike[str], within: str | None = None) -> Iterator["StoredGraph"]:
    """Open the graph of the documents whose source matches `within`, as of the last commit."""
    with snapshot(Path(path)) as db:
        yield StoredGraph(db, within, {})


class StoredGraph:
    """A `GlobalGraph` over one snapshot of an index."""

    def __init__(self, db: sqlite3.Connection, within: str | None, cache: NodeCache) -> None:
        self._db = db
        self._scope = scope_of(db, within)
        self._keywords = KeywordSearch(db, self._scope)
        self._cache = cache
        self._cells = cells.Cells(db) if self._is_divided() else None

    def size(self) -> int:
        return self._scope.size

    def ids(self) -> list[int]:
        """List the segments, document by document."""
        condition, values = self._scope.condition("segment")
        query = f"SELECT segment FROM nodes WHERE {condition} ORDER BY segment"
        return [segment for (segment,) in self._db.execute(query, values)]

    def weights(self) -> bytes:
        """Return what `Memory.restore` needs."""
        return catalog.weights(self._db)

    def nearest(self, vector: Vectors, count: int) -> list[Hit]:
        return self._search(vector, count, cells.QUESTION_CODES)

    def edges(self, segment: int, count: int) -> list[Hit]:
        nearest = self._search(self._nodes([segment])[segment], count + 1, cells.EDGE_CODES)
        return global_edges(segment, nearest, catalog.setting(self._db, "threshold"))[:count]

    def matches(self, terms: Sequence[str], count: int) -> list[Hit]:
        return self._keywords.matches(terms, count)

    def openings(self, terms: Sequence[str], count: int) -> list[Hit]:
        return self._keywords.openings(terms, count)

    def frequencies(self, terms: Sequence[str]) -> Mapping[str, int]:
        return self._keywords.frequencies(terms)

    def segments(self, ids: Sequence[int]) -> list[StoredSegment]:
        vectors = self._nodes(ids)
        documents = {
            number: (source, length)
            for number, source, length in self._db.execute(
                f"SELECT id, source, segments FROM documents WHERE id {catalog.AMONG}",
                (catalog.listed(segment >> POSITION_BITS for segment in ids),),
            )
        }
        found = {}
        for row in segments.by_ids(self._db, ids):
            if (document := row.id >> POSITION_BITS) in documents:
                source, length = documents[document]
                position = row.id - id_range(document)[0]
                found[row.id] = StoredSegment(
                    row.id,
                    source,
                    position,
                    row.segment,
                    row.local_graph,
                    vectors[row.id],
                    row.id - 1 if position else None,
                    row.id + 1 if position + 1 < length else None,
                )
        if len(found) < len(vectors):
            raise DamageError("a segment is missing")
        return [found[segment] for segment in ids]

    def _nodes(self, ids: Sequence[int]) -> dict[int, Vectors]:
        found = nodes.by_ids(self._db, ids)
        if len(found.ids) < len(set(ids)):
            raise DamageError("a summary node is missing")
        return dict(zip(found.ids.tolist(), found.vectors, strict=True))

    def _is_divided(self) -> bool:
        large = self._scope.size > cells.EXACT_LIMIT
        return large and bool(catalog.setting(self._db, "divided_at"))

    def _search(self, vector: Vectors, count: int, codes: int) -> list[Hit]:
        if self._cells:
            return self._cells.nearest(vector, count, self._scope, codes)
        key = (catalog.setting(self._db, "state"), self._scope)
        if (found := self._cache.get(key)) is None:
            self._cache.clear()
            found = self._cache[key] = nodes.in_scope(self._db, self._scope)
        return found.nearest(vector, count)
