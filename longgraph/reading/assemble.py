"""The step that every format shares: parts in reading order become a Document."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from longgraph.document import Block, Box, Document, Kind, Sentence
from longgraph.reading.characters import one_line, printable
from longgraph.reading.sentences import bounded, split_sentences

_SEPARATOR = "\n\n"


@dataclass(frozen=True, slots=True)
class Part:
    """A block as a reader finds it, before it has offsets and sentences.

    `locate` gives the boxes of `text[start:end]`; a part that has it is already tidy.
    """

    kind: Kind
    text: str
    page: int | None = None
    locate: Callable[[int, int], tuple[Box, ...]] | None = None


def build_document(source: str, parts: Iterable[Part], title: str | None = None) -> Document:
    """Join the parts with empty lines and split them into sentences.

    The title defaults to the first part of that kind. Empty parts are left out.
    """
    blocks: list[Block] = []
    sentences: list[Sentence] = []
    section = None
    offset = 0
    for part in parts:
        text = part.text if part.locate else _tidy(part)
        if not text:
            continue
        if part.kind == "heading":
            section = text
        for start, end in _spans(part.kind, text):
            boxes = part.locate(start, end) if part.locate else ()
            page = boxes[0].page if boxes else part.page
            sentences.append(
                Sentence(
                    text[start:end], offset + start, offset + end, len(blocks), page, section, boxes
                )
            )
        blocks.append(Block(part.kind, text, part.page, offset, offset + len(text)))
        offset += len(text) + len(_SEPARATOR)
    title = title or next((block.text for block in blocks if block.kind == "title"), None)
    text = _SEPARATOR.join(block.text for block in blocks)
    return Document(source, title, text, tuple(blocks), tuple(sentences))


def _tidy(part: Part) -> str:
    if part.kind in ("code", "table"):
        return "\n".join(line.rstrip() for line in printable(part.text).splitlines()).strip("\n")
    return one_line(part.text)


def _spans(kind: Kind, text: str) -> Iterator[tuple[int, int]]:
    if kind in ("code", "table"):
        for line in re.finditer(".+", text):
            yield from bounded(text, *line.span())
    elif kind in ("title", "heading", "reference"):
        yield from bounded(text, 0, len(text))
    else:
        yield from split_sentences(text)
