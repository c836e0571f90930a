"""What a reader is given, and the limits on it."""

from dataclasses import dataclass
from pathlib import Path

from longgraph.errors import DocumentError

MAX_FILE_BYTES = 1_000_000_000
MAX_CHARACTERS = 50_000_000


@dataclass(frozen=True, slots=True)
class Source:
    """A file's bytes under the name that messages use. `folder` is known only for files on disk."""

    name: str
    data: bytes
    password: str | None = None
    ocr: bool = False
    folder: Path | None = None


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES / 1e9:g} GB"
        raise DocumentError(name, f"the file is over the limit of {limit}. Split it into parts.")


def check_length(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,} characters"
        raise DocumentError(name, f"the text is over the limit of {limit}. Split it into parts.")
