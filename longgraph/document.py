"""A document as every part of longgraph sees it, whatever its format."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "title",
    "abstract",
    "heading",
    "body",
    "caption",
    "table",
    "footnote",
    "code",
    "reference",
    "other",
]


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle on a PDF page, in the page's own unrotated coordinates."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, caption or the like. `page` is where it begins."""

    kind: Kind
    text: str
    page: int | None
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of `Document.blocks[block]`, under the heading `section`.

    `text` is `Document.text[start:end]`, apart from white space, ligatures and rejoined
    hyphens in plain text files.
    """

    text: str
    start: int
    end: int
    block: int
    page: int | None = None
    section: str | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """What was read from one file. All offsets count code points of `text`.

    `sentences` covers blocks of every kind, in reading order.
    """

    source: str
    title: str | None
    text: str
    blocks: tuple[Block, ...]
    sentences: tuple[Sentence, ...]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """The document's own words, and where to check them."""

    text: str
    source: str
    page: int | None
    section: str | None
    start: int
    end: int
    score: float
