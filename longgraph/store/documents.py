"""Documents back from an index, without their files: for `summarize INDEX` and the views."""

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from longgraph.document import Block, Document, Sentence
from longgraph.store import catalog
from longgraph.store.database import DamageError, snapshot
from longgraph.store.segments import deflate, inflate


def stored_documents(path: str | os.PathLike[str], within: str | None = None) -> Iterator[Document]:
    """Yield the documents whose source matches `within`, in the order of their sources.

    Sentences have no boxes, and spaces stand where the references were.
    """
    with snapshot(Path(path)) as db:
        sources = list(catalog.select(db, within))
    for source in sources:
        # A snapshot held while the caller works would keep a writer from starting.
        with snapshot(Path(path)) as db:
            documents = [restore(db, entry) for entry in catalog.entries(db, [source]).values()]
        yield from documents


def outline(document: Document) -> bytes:
    """Pack a document without its references, in a way that keeps every offset."""
    pieces, done = [], 0
    numbers: dict[int, int] = {}
    for number, block in enumerate(document.blocks):
        if block.kind == "reference":
            pieces += [document.text[done : block.start], " " * (block.end - block.start)]
            done = block.end
        else:
            numbers[number] = len(numbers)
    text = "".join(pieces) + document.text[done:]

    def unusual(part: Block | Sentence) -> str | None:
        return None if part.text == _usual(text, part.start, part.end) else part.text

    blocks = [
        (block.kind, unusual(block), block.page, block.start, block.end)
        for block in map(document.blocks.__getitem__, numbers)
    ]
    sentences = [
        (unusual(s), s.start, s.end, numbers[s.block], s.page, s.section)
        for s in document.sentences
        if s.block in numbers
    ]
    return deflate([text, blocks, sentences])


def restore(db: sqlite3.Connection, entry: catalog.Entry) -> Document:
    row = db.execute("SELECT outline FROM outlines WHERE document = ?", (entry.id,)).fetchone()
    if row is None:
        raise DamageError(f"the text of {entry.origin.source} is missing")
    text, blocks, sentences = inflate(row[0])
    return Document(
        entry.origin.source,
        entry.title,
        text,
        tuple(
            Block(kind, own or _usual(text, start, end), page, start, end)
            for kind, own, page, start, end in blocks
        ),
        tuple(
            Sentence(own or _usual(text, start, end), start, end, *rest)
            for own, start, end, *rest in sentences
        ),
        entry.warnings,
    )


def _usual(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())
