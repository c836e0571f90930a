"""BM25 over FTS5, in time that does not grow with how common a term is."""

import heapq
import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import itemgetter

from longgraph.hsgm.global_graph import Hit
from longgraph.store.catalog import AMONG, listed, setting
from longgraph.store.scope import Scope
from longgraph.store.segments import Row

POSTINGS = 20_000
"""How many segments one search scores before it only refines the best of them."""
_REFINED = 1_000


def add(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    db.executemany("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", _contents(rows))
    db.executemany(
        "INSERT INTO terms VALUES (?, ?) "
        "ON CONFLICT (term) DO UPDATE SET segments = segments + excluded.segments",
        _counts(rows),
    )


def delete(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    db.executemany(
        "INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)", _contents(rows)
    )
    counts = _counts(rows)
    db.executemany("DELETE FROM terms WHERE term = ? AND segments = ?", counts)
    fewer = ((count, term) for term, count in counts)
    db.executemany("UPDATE terms SET segments = segments - ? WHERE term = ?", fewer)


def forget_deleted(db: sqlite3.Connection) -> None:
    """Merge FTS5's trees, which until then hold the terms of deleted rows."""
    for table in ("keywords", "titles"):
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


def _contents(rows: Sequence[Row]) -> Iterable[tuple[int, str]]:
    return ((row.id, " ".join(row.terms)) for row in rows)


def _counts(rows: Sequence[Row]) -> list[tuple[str, int]]:
    return sorted(Counter(term for row in rows for term in set(row.terms)).items())


class KeywordSearch:
    """Keyword search within a scope, where a term is as rare as it is in that scope."""

    def __init__(self, db: sqlite3.Connection, scope: Scope) -> None:
        self._db = db
        self._scope = scope
        self._total: int = setting(db, "segments")
        self._condition, self._values = scope.condition("rowid")
        self._everywhere: dict[str, int] = {}
        self._in_scope: dict[str, int] = {}

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        """Count the segments that hold each term, leaving out terms that none holds."""
        new = listed(term for term in terms if term not in self._in_scope)
        for term, count in self._db.execute(f"SELECT * FROM terms WHERE term {AMONG}", (new,)):
            self._everywhere[term] = count
            self._in_scope[term] = count if self._scope.documents is None else self._count(term)
        return {term: self._in_scope[term] for term in terms if self._in_scope.get(term)}

    def matches(self, terms: Sequence[str], count: int) -> list[Hit]:
        """Rank segments term by term, rarest first: Moffat and Zobel's "continue" strategy.

        The ranking is exact while the terms occur `POSTINGS` times or less in all.
        """
        frequencies = self.frequencies(terms)
        ordered = sorted(frequencies, key=lambda term: (frequencies[term], term))
        scores: dict[int, float] = {}
        room = POSTINGS
        for at, term in enumerate(ordered):
            room -= frequencies[term]
            if room >= 0:
                self._score(term, scores, None)
                continue
            among = [segment for segment, _ in _best(scores, max(_REFINED, count))]
            if len(among) < count:
                among += self._holding_most(ordered[at:], max(_REFINED, count))
            self._score(term, scores, among)
        return _best(scores, count)

    def openings(self, terms: Sequence[str], count: int) -> list[Hit]:
        """Rank the first segments of documents by their titles."""
        if not terms:
            return []
        return self._db.execute(
            f"SELECT rowid, -bm25(titles) FROM titles WHERE titles MATCH ? AND {self._condition} "
            "ORDER BY 2 DESC LIMIT ?",
            (" OR ".join(map(_phrase, terms)), *self._values, count),
        ).fetchall()

    def _select(
        self, columns: str, query: str, rest: str = "", *values: int | str
    ) -> sqlite3.Cursor:
        return self._db.execute(
            f"SELECT {columns} FROM keywords WHERE keywords MATCH ? AND {self._condition} {rest}",
            (query, *self._values, *values),
        )

    def _count(self, term: str) -> int:
        count: int = self._select("count(*)", _phrase(term)).fetchone()[0]
        return count

    def _score(self, term: str, scores: dict[int, float], among: list[int] | None) -> None:
        # FTS5 weighs a term over the whole index, and at almost nothing if half the segments
        # hold it. Dividing that weight out leaves room for Lucene's, within the scope.
        theirs = max(math.log(_odds(self._total, self._everywhere[term])), 0) or 1e-6
        ours = math.log1p(_odds(self._scope.size, self._in_scope[term]))
        # The plus keeps SQLite from starting the search again for each segment.
        rest = () if among is None else (f"AND +rowid {AMONG}", listed(among))
        for segment, score in self._select("rowid, -bm25(keywords)", _phrase(term), *rest):
            scores[segment] = scores.get(segment, 0) + score * ours / theirs

    def _holding_most(self, terms: Sequence[str], count: int) -> list[int]:
        """Find segments that hold all of some common terms, or as many of the first as can be."""
        found: set[int] = set()
        length = len(terms)
        while length and len(found) < count:
            query = " AND ".join(map(_phrase, terms[:length]))
            found.update(segment for (segment,) in self._select("rowid", query, "LIMIT ?", count))
            length //= 2
        return sorted(found)


def _odds(segments: int, holding: int) -> float:
    return (max(segments - holding, 0) + 0.5) / (holding + 0.5)


def _phrase(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


def _best(scores: dict[int, float], count: int) -> list[Hit]:
    return heapq.nlargest(count, scores.items(), key=itemgetter(1))
