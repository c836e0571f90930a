"""The step that every format shares: parts in reading order become a Document."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from longgraph.document import Block, Box, Document, Kind, Sentence
from longgraph.reading.characters import one_line, printable
from longgraph.reading.sentences import bounded, split_sentences
from longgraph.reading.source import check_length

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
    offset = 0
    for part, section in with_sections(parts):
        text = part.text if part.locate else _tidy(part)
        if not text:
            continue
        check_length(source, offset + len(text))
        for start, end in sentence_spans(part.kind, text):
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


def with_sections(parts: Iterable[Part]) -> Iterator[tuple[Part, str | None]]:
    """Pair each part with the heading above it. An abstract's heading ends with the abstract."""
    section = None
    abstract_only = None
    for part in parts:
        if part.kind == "heading":
            section, abstract_only = one_line(part.text).strip("#= ") or section, None
        elif part.kind in ("abstract", "body"):
            if abstract_only and part.kind == "body":
                section = None
            abstract_only = part.kind == "abstract" and abstract_only is not False
        yield part, section


def _tidy(part: Part) -> str:
    if part.kind in ("code", "table"):
        return "\n".join(line.rstrip() for line in printable(part.text).splitlines()).strip("\n")
    return one_line(part.text)


def sentence_spans(kind: Kind, text: str) -> Iterator[tuple[int, int]]:
    if kind in ("code", "table"):
        for line in re.finditer(".+", text):
            yield from bounded(text, *line.span())
    elif kind in ("title", "heading", "reference"):
        yield from bounded(text, 0, len(text))
    else:
        yield from split_sentences(text)
