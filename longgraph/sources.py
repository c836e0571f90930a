"""The documents behind one argument: a file, a folder, an index, or - for standard input."""

import logging
import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from longgraph.document import Document
from longgraph.errors import DocumentError, UsageError
from longgraph.indexing.walk import find_documents
from longgraph.progress import task
from longgraph.reading.files import read, read_stream
from longgraph.store.database import is_index
from longgraph.store.documents import stored_documents

_PASSAGES = 20
logger = logging.getLogger("longgraph")


class Sources:
    """`within` is a glob that narrows a folder or an index."""

    def __init__(
        self, path: str | os.PathLike[str], within: str | None, password: str | None, ocr: bool
    ) -> None:
        self.name = os.fspath(path).replace(os.sep, "/")
        self.path = Path(path)
        self.is_index = self.name != "-" and is_index(self.path)
        self._within, self._password, self._ocr = within, password, ocr

    @property
    def folder(self) -> Path:
        """The folder that the documents' sources are relative to."""
        return self.path.parent if self.is_index else Path()

    def __iter__(self) -> Iterator[Document]:
        """Yield at least one document. A folder's unreadable files are skipped with a warning."""
        if self.is_index:
            yield from stored_documents(self.path, self._within)
        elif self.name != "-" and self.path.is_dir():
            yield from self._in_folder()
        else:
            yield self._read(self.name)

    def only(self) -> Document:
        """Return the one document that there is."""
        first, *others = islice(self, 2)
        if others:
            raise UsageError(f"{self.name} holds several documents; name one of them, or a topic")
        return first

    def near(self, topic: str) -> Iterator[Document]:
        """Yield the documents that may bear on a topic: an index knows, and need not read all."""
        if not self.is_index:
            yield from self
            return
        from longgraph.index import Index

        with Index(self.path, device="cpu") as index:
            passages = index.ask(topic, _PASSAGES, self._within, rerank=False).passages
        for source in sorted({passage.source for passage in passages}):
            yield from stored_documents(self.path, source)

    def _in_folder(self) -> Iterator[Document]:
        names = [path.as_posix() for path in find_documents(self.path)]
        names = [name for name in names if fnmatchcase(name, self._within or "*")]
        found = False
        with task(self.name, len(names)) as advance:
            for name in names:
                try:
                    document = self._read(name)
                except DocumentError as error:
                    logger.warning("skipped %s", error)
                else:
                    found = True
                    yield document
                advance(1)
        if not found:
            matching = f" that matches {self._within!r}" if self._within else ""
            raise DocumentError(self.name, f"the folder holds no readable document{matching}.")

    def _read(self, name: str) -> Document:
        if name == "-":
            document = read_stream(sys.stdin.buffer, password=self._password, ocr=self._ocr)
        else:
            document = read(name, password=self._password, ocr=self._ocr)
        for warning in document.warnings:
            logger.warning("%s: %s", document.source, warning)
        return document
