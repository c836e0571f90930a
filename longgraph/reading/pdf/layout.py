"""From the lines of all pages to the parts of a document."""

from statistics import median

from longgraph.reading import cues
from longgraph.reading.assemble import Part
from longgraph.reading.pdf.flow import rejoin, to_parts
from longgraph.reading.pdf.front_matter import mark_abstract, mark_title
from longgraph.reading.pdf.kinds import classify_page, classify_slide, confirm_headings
from longgraph.reading.pdf.pages import Page
from longgraph.reading.pdf.paragraphs import (
    Paragraph,
    Typography,
    find_paragraphs,
    measure,
    same_size,
)
from longgraph.reading.pdf.running_heads import remove_running_heads
from longgraph.reading.sections import CITATION, role


def find_parts(pages: list[Page], stated_title: str) -> list[Part]:
    """Return the parts in reading order. Running heads are taken out of `pages`."""
    if not any(page.lines for page in pages):
        return []
    typography = measure(pages)
    remove_running_heads(pages, typography.size)
    slides = _are_slides(pages, typography)
    paragraphs: list[Paragraph] = []
    noted = False
    for page in pages:
        found = find_paragraphs(page.lines, typography)
        if slides:
            classify_slide(found)
        else:
            classify_page(found, typography, noted)
            notes = [paragraph for paragraph in found if paragraph.kind == "footnote"]
            noted = (
                bool(notes) and not cues.ends_sentence(notes[-1].text) and len(notes[-1].lines) > 1
            )
        for lines in page.sideways:
            for paragraph in find_paragraphs(lines, typography):
                paragraph.kind = "table" if paragraph.lines[0].cells > 1 else "other"
                found.append(paragraph)
        paragraphs += found
    if not paragraphs:
        return []
    mark_title(paragraphs, pages[paragraphs[0].page - 1], typography, stated_title)
    if not slides:
        _mark_references(paragraphs, typography)
        confirm_headings(paragraphs, typography)
        mark_abstract(paragraphs, typography)
    return list(to_parts(rejoin(paragraphs)))


def _are_slides(pages: list[Page], typography: Typography) -> bool:
    wide = sum(page.width > page.height for page in pages) > 0.8 * len(pages)
    return wide and typography.size > median(page.height for page in pages) / 45


def _mark_references(paragraphs: list[Paragraph], typography: Typography) -> None:
    """Entries can look like notes, tables or headings, so the list is followed by its type."""
    for index, heading in enumerate(paragraphs):
        if heading.kind != "heading" or role(heading.text) != "references":
            continue
        cited = [p for p in paragraphs[index + 1 : index + 7] if CITATION.search(p.text)]
        if not cited or cues.plain_words(cited[0].text) > max(
            40, 0.7 * cues.word_count(cited[0].text)
        ):
            continue
        for entry in paragraphs[index + 1 :]:
            alike = same_size(entry.size, cited[0].size)
            if entry.kind == "heading" and (
                role(entry.text)
                or cues.DIVISION.match(entry.text)
                or (
                    not CITATION.search(entry.text)
                    and (not alike or entry.share("bold") > 0.8 or entry.text.isupper())
                )
            ):
                break
            if entry.kind == "caption" and alike:
                break
            if (
                entry.kind == "body"
                and cues.plain_words(entry.text) > 40
                and not CITATION.search(entry.text)
            ):
                break
            if alike:
                entry.kind = "reference"
