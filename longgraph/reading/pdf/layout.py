"""From the lines of all pages to the parts of a document."""

import re
from statistics import median

from longgraph.reading import cues
from longgraph.reading.assemble import Part
from longgraph.reading.pdf.floats import mark_interruptions
from longgraph.reading.pdf.flow import rejoin, to_parts
from longgraph.reading.pdf.front_matter import mark_abstract, mark_title
from longgraph.reading.pdf.headings import confirm_headings, split_run_in_headings
from longgraph.reading.pdf.kinds import classify_page, classify_slide
from longgraph.reading.pdf.pages import Page
from longgraph.reading.pdf.paragraphs import Paragraph, Typography, find_paragraphs, measure
from longgraph.reading.pdf.references import mark_references
from longgraph.reading.pdf.running_heads import remove_running_heads

_RULE = re.compile(r"[-—–_=]{4,}")
# No page of text has so many paragraphs, and comparing the labels of a map with each other is slow.
_MAX_PARAGRAPHS = 600


def find_parts(pages: list[Page], stated_title: str) -> list[Part]:
    """Return the parts in reading order. Running heads are taken out of `pages`."""
    if not any(page.lines for page in pages):
        return []
    typography = measure(pages)
    heads = remove_running_heads(pages, typography.size)
    slides = _are_slides(pages, typography)
    paragraphs: list[Paragraph] = []
    carried = False
    for page in pages:
        lines = [line for line in page.lines if not _RULE.fullmatch(line.text)]
        found = find_paragraphs(lines, typography)
        if len(found) > _MAX_PARAGRAPHS:
            for paragraph in found:
                paragraph.kind = "body" if cues.is_prose(paragraph.text, 12) else "table"
        elif slides:
            classify_slide(found, typography)
        else:
            classify_page(found, typography, carried)
        notes = [paragraph for paragraph in found if paragraph.kind == "footnote"][-1:]
        carried = any(
            cues.is_prose(note.text, 10) and not cues.ends_sentence(note.text) for note in notes
        )
        paragraphs += found + _sideways(page, typography)
    if not paragraphs:
        return []
    mark_title(paragraphs, pages[paragraphs[0].page - 1], typography, stated_title, heads)
    if not slides:
        mark_references(paragraphs)
        confirm_headings(paragraphs, typography)
        mark_abstract(paragraphs, typography)
        mark_interruptions(paragraphs, typography)
        paragraphs = list(split_run_in_headings(paragraphs, typography))
    return list(to_parts(rejoin(paragraphs)))


def _are_slides(pages: list[Page], typography: Typography) -> bool:
    wide = sum(page.width > page.height for page in pages) > 0.8 * len(pages)
    return wide and typography.size > median(page.height for page in pages) / 42


def _sideways(page: Page, typography: Typography) -> list[Paragraph]:
    found = [
        paragraph for lines in page.sideways for paragraph in find_paragraphs(lines, typography)
    ]
    for paragraph in found:
        paragraph.kind = "table" if paragraph.lines[0].cells > 1 else "other"
    return found
