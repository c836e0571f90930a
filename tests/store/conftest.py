"""Indexes written straight through the store, with given vectors and no model."""

from functools import partial

import numpy as np
import pytest

from longgraph.document import Block, Document, Sentence
from longgraph.hsgm.segments import Place, Segment
from longgraph.store import changes
from longgraph.store.catalog import Origin
from longgraph.store.writer import open_writer

DIMENSION = 64


@pytest.fixture
def path(tmp_path):
    with open_writer(tmp_path / "index.hsgm") as writer:
        writer.create(b"weights", requested="e", encoder="e", revision="r", dimension=DIMENSION)
    return tmp_path / "index.hsgm"


@pytest.fixture
def put(path):
    """`put(source, texts)` stores a document with one segment a text."""

    def put(source, texts, vectors=None, title=None, document=None):
        if vectors is None:
            vectors = np.random.default_rng(len(texts)).normal(size=(len(texts), DIMENSION))
        segments = [
            Segment(title, None, text, (Place(0, len(text), 0, len(text), None, "body"),))
            for text in texts
        ]
        document = document or Document(
            source, title, "A", (Block("body", "A", None, 0, 1),), (Sentence("A", 0, 1, 0),)
        )
        tail = changes.Tail(0, segments, [b"graph"] * len(texts), vectors)
        origin = Origin(source, ".", 0, "", b"", False)
        with open_writer(path) as writer:
            writer.commit([partial(changes.put, origin=origin, document=document, tail=tail)])
            writer.tidy()

    return put
