"""Transformer outputs kept on disk, so that training resumes and repeats without encoding again."""

import hashlib
import io
import sqlite3
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.reranker import Reranker
from longgraph.encoding.runtime import Runtime, cache_folder
from longgraph.encoding.tokens import Tokens
from longgraph.encoding.transformer import Transformer

_INPUTS_A_COMMIT = 64


class CachedTransformer(Transformer):
    """Runs each distinct input once. Outputs are kept, and returned, in half precision."""

    @cached_property
    def _database(self) -> sqlite3.Connection:
        folder = cache_folder() / "outputs"
        folder.mkdir(parents=True, exist_ok=True)
        name = f"{self.pretrained.revision}-{self.head}-{self.runtime.engine}.sqlite"
        database = sqlite3.connect(folder / name, timeout=60, check_same_thread=False)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS outputs (input BLOB PRIMARY KEY, output BLOB NOT NULL)"
        )
        return database

    def run(self, inputs: Sequence[Tokens]) -> list[NDArray[np.float32]]:
        keys = [hashlib.sha256(repr(tokens.ids).encode()).digest()[:16] for tokens in inputs]
        kept = {key: self._stored(key) for key in keys}
        missing = [
            pair for pair in dict(zip(keys, inputs, strict=True)).items() if not kept[pair[0]]
        ]
        for start in range(0, len(missing), _INPUTS_A_COMMIT):
            batch = dict(missing[start : start + _INPUTS_A_COMMIT])
            for key, output in zip(batch, super().run(list(batch.values())), strict=True):
                np.save(file := io.BytesIO(), output.astype(np.float16))
                kept[key] = file.getvalue()
            with self._database as database:
                database.executemany(
                    "INSERT OR IGNORE INTO outputs VALUES (?, ?)",
                    [(key, kept[key]) for key in batch],
                )
        return [np.load(io.BytesIO(kept[key])).astype(np.float32) for key in keys]

    def _stored(self, key: bytes) -> bytes:
        row = self._database.execute(
            "SELECT output FROM outputs WHERE input = ?", (key,)
        ).fetchone()
        return bytes(row[0]) if row else b""


class CachedEncoder(Encoder):
    """An encoder on a `CachedTransformer`."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        self._transformer = CachedTransformer(self.pretrained, "states", runtime)


class CachedReranker(Reranker):
    """A reranker on a `CachedTransformer`."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        self._transformer = CachedTransformer(self._transformer.pretrained, "score", runtime)
