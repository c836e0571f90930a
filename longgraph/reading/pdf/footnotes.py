"""Footnotes: small type with no running text below it, that opens with a mark or carries on."""

import re

from longgraph.reading.pdf.paragraphs import Paragraph, Typography, same_size
from longgraph.reading.sections import role

_MARK = re.compile(r"[*∗†‡§¶]|\d{1,3}\.? ?[^\W\d]|\d{1,3}\) ")
_TABLE_NOTE = re.compile(r"(?:Notes?|Sources?|Abbreviations?|Key)\s?[:.]|※")


def mark_footnotes(
    paragraphs: list[Paragraph], running: list[Paragraph], typography: Typography, carried: bool
) -> None:
    """`carried` says that a footnote broke off on the page before."""
    opening, others = [], []
    for index, note in enumerate(paragraphs):
        small = note.size < 0.955 * typography.size
        if note.kind == "caption" or role(note.text) or not (small or note.marked):
            continue
        if small and _TABLE_NOTE.match(note.text):
            note.kind = "footnote"
        column = [text for text in running if text.overlaps(note) and not text.marked]
        if not (column or note.marked or carried) or any(text.top > note.top for text in column):
            continue
        if not column and not any(typography.sets(text) for text in paragraphs[:index]):
            continue
        plain = note.kind == "body" or (note.kind == "heading" and not note.font.bold)
        free = plain and not _opens_section(paragraphs, index)
        if note.marked or (free and _MARK.match(note.text)):
            opening.append(note)
        else:
            others.append((note, free))
    for note in opening:
        note.kind = "footnote"
    for note, free in others:
        peers = [
            peer for peer in opening if peer.overlaps(note) and same_size(peer.size, note.size)
        ]
        resumes = carried or (note.text[0].islower() and bool(opening))
        if any(peer.top < note.top for peer in peers) or (free and resumes):
            note.kind = "footnote"


def _opens_section(paragraphs: list[Paragraph], index: int) -> bool:
    """Whether small type runs back to a heading, as in a reference list or an appendix."""
    for above in reversed(paragraphs[:index]):
        if above.kind == "heading" or not same_size(above.size, paragraphs[index].size):
            return above.kind == "heading"
    return False
