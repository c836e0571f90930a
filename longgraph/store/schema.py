"""The tables of an index, as numbered migrations. A released migration is never edited."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"HSGM", "big")
POSITION_BITS = 20
"""A segment's id is its document's id, then this many bits of position."""

MIGRATIONS = [
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
    CREATE TABLE model (weights BLOB NOT NULL);
    CREATE TABLE mounts (root TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY,
        source TEXT NOT NULL UNIQUE,
        root TEXT NOT NULL,
        size INTEGER NOT NULL,
        stamp TEXT NOT NULL,
        digest BLOB NOT NULL,
        ocr INTEGER NOT NULL,
        warnings TEXT NOT NULL,
        title TEXT,
        segments INTEGER NOT NULL,
        characters INTEGER NOT NULL
    );
    CREATE TABLE outlines (document INTEGER PRIMARY KEY, outline BLOB NOT NULL);
    CREATE TABLE skipped (
        source TEXT PRIMARY KEY,
        reason TEXT NOT NULL,
        attempt TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE segments (
        id INTEGER PRIMARY KEY,
        key BLOB NOT NULL,
        checksum INTEGER NOT NULL,
        content BLOB NOT NULL,
        local_graph BLOB NOT NULL
    );
    CREATE INDEX segments_by_key ON segments (key);
    CREATE TABLE nodes (segment INTEGER PRIMARY KEY, node BLOB NOT NULL, checksum INTEGER NOT NULL);
    CREATE TABLE centres (id INTEGER PRIMARY KEY, centre BLOB NOT NULL);
    CREATE TABLE cells (id INTEGER PRIMARY KEY, segments BLOB NOT NULL, codes BLOB NOT NULL);
    CREATE TABLE members (segment INTEGER PRIMARY KEY, cell INTEGER NOT NULL);
    CREATE TABLE terms (term TEXT PRIMARY KEY, segments INTEGER NOT NULL) WITHOUT ROWID;
    CREATE VIRTUAL TABLE keywords USING fts5 (terms, content='', tokenize='ascii');
    CREATE VIRTUAL TABLE titles USING fts5 (terms, tokenize='ascii');
    """,
]


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Bring a database from `version` to the current format, one transaction a step."""
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(
            f"BEGIN IMMEDIATE; {script}; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {number}; COMMIT"
        )


def id_range(document: int, position: int = 0) -> tuple[int, int]:
    """Return the first and the last id that a document's segments can have, from `position` on."""
    return (document << POSITION_BITS) + position, ((document + 1) << POSITION_BITS) - 1
