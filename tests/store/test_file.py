"""What comes back from the file: documents, damage, and earlier formats."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from longgraph import Index, StoreError
from longgraph.document import Block, Document, Sentence
from longgraph.store import cells, schema
from longgraph.store.database import is_index
from longgraph.store.documents import stored_documents
from longgraph.store.graph import open_graph


def test_documents_come_back_without_their_references(path, put):
    text = "Rent\n\n[1] Roe.\n\nThe deﬁnition is\nplain. \0\ud800."
    heading, reference = Block("heading", "Rent", 1, 0, 4), Block("reference", "[1] Roe.", 1, 6, 14)
    body = Block("body", text[16:], 2, 16, len(text))
    first = Sentence("Rent", 0, 4, 0, 1, "Rent")
    rest = [("The definition is plain.", 16, 39), ("\0\ud800.", 40, 43)]
    sentences = (first, Sentence("[1] Roe.", 6, 14, 1), *(Sentence(*s, 2, 2, "Rent") for s in rest))
    put("b", ["\0\ud800"], document=Document("b", "T", text, (heading, reference, body), sentences))
    put("a", ["x"])
    assert [document.source for document in stored_documents(path)] == ["a", "b"]
    assert list(stored_documents(path, "b*")) == [
        Document(
            "b",
            "T",
            text.replace("[1] Roe.", " " * 8),
            (heading, body),
            (first, *(Sentence(*s, 1, 2, "Rent") for s in rest)),
        )
    ]


def test_an_index_is_known_by_its_content_or_its_name(path, tmp_path):
    (tmp_path / "cut.bin").write_bytes(path.read_bytes()[:20_000])
    for name in ("notes.txt", "notes.hsgm"):
        (tmp_path / name).write_text("Some notes.")
    shutil.copy(path, tmp_path / "renamed.txt")
    names = ("renamed.txt", "cut.bin", "notes.hsgm", "notes.txt", "missing.hsgm", ".")
    assert [is_index(tmp_path / name) for name in names] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE segments SET local_graph = x'00'",
        "DELETE FROM segments WHERE id % 2",
        "UPDATE nodes SET node = x'00'",
        "UPDATE nodes SET node = zeroblob(64)",
        "DELETE FROM nodes WHERE segment % 2",
        "UPDATE outlines SET outline = x'00'",
        "DELETE FROM documents",
        "UPDATE model SET weights = x'00'",
        "UPDATE terms SET segments = 7",
        "DELETE FROM keywords_data WHERE id > 10",
        "UPDATE cells SET segments = x'', codes = x''",
        "DELETE FROM members",
        "DELETE FROM settings",
        "DROP TABLE skipped",
    ],
)
def test_check_finds_damage(path, put, damage, monkeypatch):
    monkeypatch.setattr(cells, "EXACT_LIMIT", 5)
    put("a", [f"word{number}" for number in range(9)])
    assert Index(path).status(check=True).segments == 9
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(damage)
    with pytest.raises(StoreError, match="the index is damaged"):
        Index(path).status(check=True)


def test_a_later_release_reads_an_earlier_format_and_migrates_it_only_to_write(path, put):
    put("a", ["river"])
    before = path.read_bytes()
    schema.MIGRATIONS.append("CREATE TABLE added (value)")
    try:
        with open_graph(path) as graph:
            assert graph._db.execute("SELECT * FROM added").fetchall() == []
            assert len(graph.matches(["river"], 5)) == 1
        assert path.read_bytes() == before
        put("b", ["bridge"])
        assert Index(path).status(check=True).documents == 2
    finally:
        schema.MIGRATIONS.pop()
    with pytest.raises(StoreError, match="Upgrade longgraph"):
        Index(path).status()
