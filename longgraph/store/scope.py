"""The part of an index that a search looks at."""

import sqlite3
from dataclasses import dataclass

from longgraph.store import catalog
from longgraph.store.schema import POSITION_BITS, id_range


@dataclass(frozen=True, slots=True)
class Scope:
    """Some documents by id, or all of them if None, and how many segments they have."""

    documents: tuple[int, ...] | None
    size: int

    def condition(self, column: str) -> tuple[str, tuple[int | str, ...]]:
        """Return SQL that keeps a column of segment ids within the scope, and its values."""
        if self.documents is None:
            return "1", ()
        # The range lets SQLite skip ahead, which the list alone would not.
        first, last = id_range(self.documents[0])[0], id_range(self.documents[-1])[1]
        sql = f"{column} BETWEEN ? AND ? AND {column} >> {POSITION_BITS} {catalog.AMONG}"
        return sql, (first, last, catalog.listed(self.documents))


def scope_of(db: sqlite3.Connection, within: str | None) -> Scope:
    """Find the documents whose source matches the glob `within`: at least one."""
    total = catalog.setting(db, "segments")
    if within is None and total:
        return Scope(None, total)
    chosen = catalog.select(db, within).values()
    size = sum(entry.segments for entry in chosen)
    return Scope(None if size == total else tuple(sorted(entry.id for entry in chosen)), size)
