"""A document shaded by sentence score, beside its summary."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from longgraph.document import Document, Sentence
from longgraph.views.pages.rendering import render

_TAGS = {"title": "h1", "heading": "h2", "code": "pre"}


@dataclass(frozen=True, slots=True)
class _Piece:
    """A sentence after the `gap` that precedes it. `number` is its place in the summary."""

    gap: str
    text: str
    score: float | None
    shade: float
    number: int | None


def shades(scores: Iterable[float]) -> list[float]:
    """Scale scores to between 0 and 1. The lower half gets 0, or a page would be all colour."""
    scores = list(scores)
    floor = statistics.median_low(scores)
    room = max(max(scores) - floor, 1e-9)
    return [round((max(score - floor, 0) / room) ** 0.75, 2) for score in scores]


def shaded_page(
    document: Document,
    scores: Mapping[Sentence, float],
    summary: Sequence[Sentence],
    topic: str | None,
) -> bytes:
    """Return the page. Sentences without a score are those that a summary never draws on."""
    shade = dict(zip(scores, shades(scores.values()), strict=True))
    numbers = {sentence: number for number, sentence in enumerate(summary, 1)}
    members = defaultdict(list)
    for sentence in document.sentences:
        members[sentence.block].append(sentence)

    blocks, page = [], None
    for at, block in enumerate(document.blocks):
        pieces, done = [], block.start
        for each in members[at]:
            gap, done = document.text[done : each.start], each.end
            pieces.append(
                _Piece(gap, each.text, scores.get(each), shade.get(each, 0), numbers.get(each))
            )
        blocks.append(
            {
                "tag": _TAGS.get(block.kind, "p"),
                "kind": block.kind,
                "new_page": block.page if block.page != page else None,
                "pieces": pieces,
                "rest": document.text[done : block.end],
            }
        )
        page = block.page
    return render(
        "shaded.html",
        title=document.title or document.source,
        source=document.source,
        warnings=document.warnings,
        topic=topic,
        summary=summary,
        blocks=blocks,
    )
