"""The models that an open Index has loaded. Each is imported and loaded when first needed."""

import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from longgraph.encoding.runtime import Device, Engine, choose_runtime
from longgraph.errors import UsageError
from longgraph.store import catalog

if TYPE_CHECKING:
    from longgraph.hsgm.answerer import Answerer
    from longgraph.hsgm.memory import Memory


class Models:
    """An index's own weights always win over those that this release ships."""

    def __init__(self, device: Device, engine: Engine) -> None:
        self.device: Device = device
        self.engine: Engine = engine
        self._weights: str | None = None
        self._memory: Memory | None = None
        self._answerer: Answerer | None = None

    def create(self, encoder: str | None) -> "Memory":
        """Return the layers for a new index."""
        from longgraph.hsgm.memory import Memory

        return Memory.create(encoder, choose_runtime(self.device, self.engine))

    def memory(self, db: sqlite3.Connection) -> "Memory":
        """Return the layers that an index was built with."""
        from longgraph.hsgm.memory import Memory

        weights = catalog.setting(db, "weights")
        if self._memory is None or weights != self._weights:
            runtime = choose_runtime(self.device, self.engine)
            self._memory = Memory.restore(catalog.weights(db), runtime)
            self._weights, self._answerer = weights, None
        return self._memory

    def answerer(self, db: sqlite3.Connection) -> "Answerer":
        from longgraph.hsgm.answerer import Answerer

        memory = self.memory(db)
        self._answerer = self._answerer or Answerer(memory)
        return self._answerer


def model_name(given: str) -> str:
    """Spell a model's name or folder in one way."""
    return str(Path(given).resolve()) if Path(given).is_dir() else given


def check_encoder(db: sqlite3.Connection, index: Path, wanted: str) -> None:
    """Refuse to mix two encoders' vectors in one index."""
    used = catalog.setting(db, "encoder")
    if model_name(wanted) not in (used, catalog.setting(db, "requested")):
        raise UsageError(
            f"{index} was built with the encoder {used}, not {wanted}. Leave out --encoder, "
            "or write a new index with -o."
        )
