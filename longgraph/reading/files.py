"""The way in: a path or some bytes, and the reader that their format calls for."""

import os
import stat
from importlib import import_module
from pathlib import Path, PurePosixPath

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.reading.decoding import decode
from longgraph.reading.source import Source, check_size

__all__ = ["SUFFIXES", "decode", "read", "read_bytes"]

# Each reader is imported when first needed, with its library.
_READERS = {
    ".pdf": "pdf.reader",
    ".txt": "plain",
    ".text": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
}
SUFFIXES = frozenset(_READERS)


def read(
    path: str | os.PathLike[str], *, password: str | None = None, ocr: bool = False
) -> Document:
    """Read a file. `password` opens an encrypted PDF, and `ocr` reads its scanned pages."""
    file = Path(path)
    name = os.fspath(path).replace(os.sep, "/")
    try:
        status = file.stat()
        if stat.S_ISDIR(status.st_mode):
            raise DocumentError(name, "this is a folder. Name one file.")
        check_size(name, status.st_size)
        data = file.read_bytes()
    except FileNotFoundError:
        raise DocumentError(name, "no such file. Check the path.") from None
    except OSError as error:
        raise DocumentError(name, f"the file cannot be read ({error.strerror}).") from error
    return _read(Source(name, data, password, ocr, file.parent))


def read_bytes(
    data: bytes, source: str, *, password: str | None = None, ocr: bool = False
) -> Document:
    """Read a file's content under the name `source`, whose suffix tells the format."""
    check_size(source, len(data))
    return _read(Source(source, data, password, ocr))


def _read(source: Source) -> Document:
    if not source.data:
        raise DocumentError(source.name, "the file is empty.")
    reader = _READERS.get(PurePosixPath(source.name).suffix.lower(), "plain")
    document: Document = import_module(f"longgraph.reading.{reader}").read(source)
    if not document.sentences:
        raise DocumentError(source.name, "the file holds no text.")
    return document
