"""Algorithm 1, line 1: a document as sentence-aligned segments that respect its sections."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from longgraph.document import Document, Kind, Sentence

HEADINGS = ("title", "heading")
_TITLE_CHARACTERS = 100
_SECTION_CHARACTERS = 60
# A segment this full ends with its paragraph rather than in the middle of the next.
_FULL_ENOUGH = 0.5

CountTokens = Callable[[Sequence[str]], Sequence[int]]


class Place(NamedTuple):
    """A sentence: `Segment.text[offset : offset + length]`, `Document.text[start:end]`."""

    offset: int
    length: int
    start: int
    end: int
    page: int | None
    kind: Kind


@dataclass(frozen=True, slots=True)
class Segment:
    """Consecutive sentences of one section. A blank line in `text` separates paragraphs."""

    title: str | None
    section: str | None
    text: str
    sentences: tuple[Place, ...]

    @property
    def context(self) -> str:
        """The title and heading, which the encoder and keyword search see before the text."""
        return context_of(self.title, self.section)

    def with_context(self, text: str) -> str:
        """Put the context before `text`, as a model reads it."""
        return f"{self.context}. {text}" if self.context else text


def context_of(title: str | None, section: str | None) -> str:
    """Join a title and a heading, shortened so that they leave room for the text."""
    parts = [(title or "")[:_TITLE_CHARACTERS]]
    if section != title:
        parts.append((section or "")[:_SECTION_CHARACTERS])
    return ": ".join(part for part in parts if part)


def split_segments(document: Document, count_tokens: CountTokens, size: int) -> list[Segment]:
    """Pack every sentence but the references into segments of up to `size` tokens with context.

    Packing runs forwards, so text appended to a document changes only its last segments.
    A sentence longer than `size` is a segment of its own.
    """
    segments = []
    for run in _sections(document):
        section = run[-1].section
        context, *lengths = count_tokens(
            [context_of(document.title, section), *(sentence.text for sentence in run)]
        )
        room = max(size - context - 1, size // 2)
        for sentences in _pack(document, run, lengths, room):
            segments.append(_segment(document, section, sentences))
    return segments


def _is_heading(document: Document, sentence: Sentence) -> bool:
    return document.blocks[sentence.block].kind in HEADINGS


def _sections(document: Document) -> Iterator[list[Sentence]]:
    """Yield unbroken runs of sentences, each with the headings that open it."""
    run: list[Sentence] = []
    for sentence in document.sentences:
        dropped = document.blocks[sentence.block].kind == "reference"
        if run and (
            dropped
            or (
                not _is_heading(document, run[-1])
                and (_is_heading(document, sentence) or sentence.section != run[-1].section)
            )
        ):
            yield run
            run = []
        if not dropped:
            run.append(sentence)
    if run:
        yield run


def _pack(
    document: Document, run: list[Sentence], lengths: list[int], room: int
) -> Iterator[list[Sentence]]:
    first = 0
    while first < len(run):
        last, used, paragraph_end = first + 1, lengths[first], None
        while last < len(run) and used + lengths[last] <= room:
            if (
                run[last].block != run[last - 1].block
                and used >= _FULL_ENOUGH * room
                and not _is_heading(document, run[last - 1])
            ):
                paragraph_end = last
            used += lengths[last]
            last += 1
        if last < len(run) and run[last].block == run[last - 1].block and paragraph_end:
            last = paragraph_end
        yield run[first:last]
        first = last


def _segment(document: Document, section: str | None, sentences: list[Sentence]) -> Segment:
    text = ""
    places = []
    for previous, sentence in zip([None, *sentences], sentences, strict=False):
        if previous:
            # What stands between two sentences is kept, so that a passage is the document's slice.
            gap = re.sub(r"\s+", " ", document.text[previous.end : sentence.start])
            text += gap if previous.block == sentence.block else "\n\n" + gap.lstrip()
        kind = document.blocks[sentence.block].kind
        places.append(
            Place(len(text), len(sentence.text), sentence.start, sentence.end, sentence.page, kind)
        )
        text += sentence.text
    return Segment(document.title, section, text, tuple(places))
