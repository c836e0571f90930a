"""What `index`, `remove` and `status` return. The field names are those of the JSON."""

from collections.abc import Mapping
from dataclasses import dataclass

from longgraph.store.catalog import Failure


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file that is not in the index, or not as it is now, and why."""

    source: str
    reason: str


def skipped_files(failures: Mapping[str, Failure]) -> tuple[Skipped, ...]:
    return tuple(Skipped(source, failures[source].reason) for source in sorted(failures))


@dataclass(frozen=True, slots=True)
class Report:
    """What happened to how many files. A renamed file is one removed and one added."""

    added: int
    updated: int
    removed: int
    unchanged: int
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Listing:
    """A document in the index. `warnings` name what could not be read, such as scanned pages."""

    source: str
    title: str | None
    segments: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Status:
    """An index's models, size and contents. `stale` files have changed or vanished."""

    format: int
    encoder: str
    revision: str
    weights: str
    bytes: int
    characters: int
    documents: int
    segments: int
    stale: tuple[str, ...]
    skipped: tuple[Skipped, ...]
    contents: tuple[Listing, ...]
