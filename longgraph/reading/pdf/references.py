"""Reference lists. Entries can look like notes, tables or headings, so follow the list's type."""

import re

from longgraph.reading import cues
from longgraph.reading.pdf.paragraphs import Paragraph, same_size
from longgraph.reading.sections import CITATION, role

_FIRST_ENTRY = re.compile(r"\[1\] ?[A-Z]")


def mark_references(paragraphs: list[Paragraph]) -> None:
    for index, paragraph in enumerate(paragraphs):
        if paragraph.kind == "heading" and role(paragraph.text) == "references":
            _mark_list(paragraphs, index + 1)
        elif paragraph.kind != "reference" and _FIRST_ENTRY.match(paragraph.text):
            # Physics journals print no heading. Judgments number their paragraphs in this way.
            nearby = " ".join(entry.text for entry in paragraphs[index : index + 4])
            if re.search(r"\[2\] ?[A-Z]", nearby) and not cues.is_prose(nearby, 1):
                _mark_list(paragraphs, index)


def _mark_list(paragraphs: list[Paragraph], start: int) -> None:
    first = next((p for p in paragraphs[start : start + 6] if CITATION.search(p.text)), None)
    if first is None or cues.plain_words(first.text) > max(25, 0.65 * cues.word_count(first.text)):
        return
    for index in range(start, len(paragraphs)):
        entry = paragraphs[index]
        alike = same_size(entry.size, first.size)
        if _ends_list(entry, alike):
            return
        if alike:
            entry.kind = "reference"


def _ends_list(entry: Paragraph, alike: bool) -> bool:
    text = entry.text
    if entry.kind == "heading":
        if role(text) or cues.DIVISION.match(text):
            return role(text) != "references"
        # Some styles print the authors in bold type.
        distinct = (entry.share("bold") > 0.8 or text.isupper()) and "," not in text
        return not CITATION.search(text) and (distinct or not alike)
    if entry.kind == "caption":
        return alike
    plain = cues.plain_words(text)
    return entry.kind == "body" and plain > 40 and plain > 0.7 * cues.word_count(text)
