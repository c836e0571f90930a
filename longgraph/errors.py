"""What longgraph raises. Each message names the file or value, the cause and what to do."""


class LongGraphError(Exception):
    """The base of every error that longgraph raises on purpose."""


class DocumentError(LongGraphError):
    """A document could not be read."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(source, reason)
        self.source = source
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


class ModelError(LongGraphError):
    """A model could not be fetched, loaded or run on the chosen device."""


class StoreError(LongGraphError):
    """An index file could not be opened, read or written."""


class UsageError(LongGraphError):
    """An argument has a value that cannot be used."""
