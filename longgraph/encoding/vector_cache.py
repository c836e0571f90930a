"""Sentence vectors kept on disk, so that training and evaluation encode each sentence once."""

import hashlib
import sqlite3
from collections.abc import Sequence

import numpy as np

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.pooling import Array
from longgraph.encoding.runtime import cache_folder
from longgraph.encoding.tokens import encodable


class VectorCache:
    """`Encoder.embed` with a memory that other processes share. Vectors keep half precision."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        name = hashlib.sha256(encoder.identity.encode()).hexdigest()[:32]
        path = cache_folder() / "vectors" / f"{name}.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=600)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
        )

    def embed(self, texts: Sequence[str]) -> Array:
        """Return a row for each text, encoding only those that are new."""
        keys = [hashlib.sha256(encodable(text).encode()).digest()[:16] for text in texts]
        select = "SELECT vector FROM vectors WHERE key = ?"
        found = {
            key: row[0] for key in keys if (row := self._database.execute(select, [key]).fetchone())
        }
        if missing := {
            key: text for key, text in zip(keys, texts, strict=True) if key not in found
        }:
            vectors = self._encoder.embed(list(missing.values())).astype(np.float16)
            new = {key: vector.tobytes() for key, vector in zip(missing, vectors, strict=True)}
            with self._database:
                self._database.executemany("REPLACE INTO vectors VALUES (?, ?)", new.items())
            found |= new
        rows = np.frombuffer(b"".join(found[key] for key in keys), dtype=np.float16)
        return rows.reshape(len(texts), self._encoder.dimension).astype(np.float32)
