"""The way in: a path or some bytes, and the reader that their format calls for."""

import os
import re
import stat
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.reading.case_name import case_name
from longgraph.reading.source import Source, check_size

# Each reader is imported when first needed, with its library.
_READERS = {
    ".pdf": "pdf.reader",
    **dict.fromkeys((".txt", ".text"), "plain"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".epub"), "office"),
    **dict.fromkeys((".xml", ".nxml", ".jats"), "jats"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    ".tex": "latex",
}
# How files begin. These overrule a wrong suffix.
_SIGNATURES = {
    "pdf.reader": re.compile(rb"\s*%PDF-\d"),
    "office": re.compile(rb"PK\x03\x04|\{\\rtf1"),
}
# These are asked only where the name says nothing, as for standard input.
_OPENINGS = {
    "html": re.compile(rb"(?is)(?:<[?!].*?>\s*)?<(?:!doctype html|html)\b"),
    "jats": re.compile(rb"(?s)(?:<[?!].*?)?<article\b.*<front\b"),
    "latex": re.compile(rb"(?:%[^\n]*\s+)*+\\documentclass"),
    "subtitles": re.compile(rb"WEBVTT|\d+\s+[\d:,.]+ --> "),
    "markdown": re.compile(rb"#{1,3} \S|---\s+\w+:"),
}
SUFFIXES = frozenset(_READERS)
_OPENING_BLOCKS = 30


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
        with file.open("rb") as stream:
            data = _drain(stream, name)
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


def read_stream(stream: BinaryIO, *, password: str | None = None, ocr: bool = False) -> Document:
    """Read standard input, under the name "-". An endless stream stops at the limit on size."""
    return read_bytes(_drain(stream, "-"), "-", password=password, ocr=ocr)


def _drain(stream: BinaryIO, name: str) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(1 << 24):
        size += len(piece)
        check_size(name, size)
        pieces.append(piece)
    return b"".join(pieces)


def _reader(source: Source) -> str:
    head = source.data[:8192].removeprefix(b"\xef\xbb\xbf").lstrip()
    signed = next((name for name, mark in _SIGNATURES.items() if mark.match(head)), None)
    named = _READERS.get(PurePosixPath(source.name).suffix.lower())
    opened = (name for name, opening in _OPENINGS.items() if opening.match(head))
    return signed or named or next(opened, "plain")


def _read(source: Source) -> Document:
    if not source.data:
        raise DocumentError(source.name, "the file is empty.")
    document: Document = import_module(f"longgraph.reading.{_reader(source)}").read(source)
    if not document.sentences:
        raise DocumentError(source.name, "the file holds no text.")
    opening = [block.text for block in document.blocks[:_OPENING_BLOCKS]]
    return replace(document, title=case_name(document.title, opening) or document.title)
