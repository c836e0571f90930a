"""Captions and tables, and whatever else floats among the running text."""

from collections import defaultdict
from itertools import pairwise

from longgraph.reading import cues
from longgraph.reading.pdf.headings import is_numbered
from longgraph.reading.pdf.paragraphs import Paragraph, Typography, same_size, stops_short
from longgraph.reading.sections import role

_MAX_CELL_WORDS = 60


def is_caption(paragraph: Paragraph, typography: Typography) -> bool:
    label = cues.CAPTION.match(paragraph.text.lstrip("[<〈"))
    if label is None:
        return False
    after = label.string[label.end() :][:1]
    if label["mark"] is not None:
        return True
    # "Table 2 shows" opens a sentence.
    plain = typography.sets(paragraph) and paragraph.lines[0].words[0].font == typography.font
    return after.isupper() if plain else not after.islower()


def is_tabular(paragraph: Paragraph) -> bool:
    lines, text = paragraph.lines, paragraph.text
    spread = sum(line.cells > 1 for line in lines)
    if not spread or role(text):
        return False
    if (
        len(lines) > 1
        and lines[1].left - lines[0].left > 0.25 * paragraph.width
        and lines[0].cells > 1
    ):
        # Only the last cell of the row runs over several lines.
        return cues.word_count(text) < _MAX_CELL_WORDS
    if spread * 2 < len(lines):
        return False
    if spread > 1 and max(line.cells for line in lines) > 2:
        return True
    return not (cues.is_prose(text, 6) and (spread == 1 < len(lines) or cues.ends_sentence(text)))


def mark_floats(
    paragraphs: list[Paragraph], running: list[Paragraph], typography: Typography
) -> None:
    """Give the rest of a caption, and a table's wordy cells and notes, to their float."""
    for above, below in pairwise(paragraphs):
        if above.kind == "caption" and below.kind in ("body", "heading") and above.overlaps(below):
            space = (below.top - above.bottom) / below.size
            apart = not typography.sets(below) and below.size < 1.05 * above.size
            if (cues.CAPTION.fullmatch(above.text) and -1 < space < 2.2) or (
                apart and -1 < space < 0.9 and cues.is_prose(below.text, 5)
            ):
                below.kind = "caption"
    styles = {
        (p.font, p.size) for p in paragraphs if p.kind == "caption" and p.font != typography.font
    }
    if running and not any(p.kind == "heading" and (p.font, p.size) in styles for p in paragraphs):
        alike = [p for p in paragraphs if p.kind == "body" and (p.font, p.size) in styles]
        # More than a few would be a section or a box in that type.
        for paragraph in alike if len(alike) < 4 else ():
            paragraph.kind = "caption"
    _mark_grids(paragraphs, typography)
    from_top = sorted(paragraphs, key=lambda paragraph: paragraph.top)
    for seed in paragraphs:
        label = cues.CAPTION.match(seed.text) if seed.kind == "caption" else None
        if (label and label["table"]) or (seed.kind == "table" and len(seed.lines) > 1):
            _grow_table(seed, from_top, running, typography)


def _mark_grids(paragraphs: list[Paragraph], typography: Typography) -> None:
    """Short paragraphs that start level with each other, at the same places in several rows."""
    rows = defaultdict(list)
    for paragraph in paragraphs:
        short = cues.word_count(paragraph.text) < _MAX_CELL_WORDS and not paragraph.formula
        if short and paragraph.width < 0.7 * typography.width and paragraph.kind != "caption":
            rows[round(paragraph.lines[0].base)].append(paragraph)
    columns: dict[tuple[int, int], list[Paragraph]] = defaultdict(list)
    for row in rows.values():
        for a, b in pairwise(sorted(row, key=lambda paragraph: paragraph.left)):
            if b.left - a.left < 0.9 * typography.width and same_size(a.size, b.size):
                columns[round(a.left), round(b.left)] += [a, b]
    for cells in columns.values():
        if len(cells) > 4 and any(cues.word_count(cell.text) > 2 for cell in cells):
            for cell in cells:
                cell.kind = "table"


def _grow_table(
    seed: Paragraph, from_top: list[Paragraph], running: list[Paragraph], typography: Typography
) -> None:
    reach = seed.bottom
    # The other column's text, if the table fills only one.
    beside = [text for text in running if not text.overlaps(seed) and text.bottom > seed.top - 30]
    for cell in from_top:
        if cell.top <= seed.top or cell.kind == "caption":
            continue
        if not cell.overlaps(seed) and any(
            text is cell or (text.overlaps(cell) and text.top < reach + 30) for text in beside
        ):
            continue
        if cell.top > reach + 3 * cell.size:
            break
        if cell.kind != "table":
            level = cell.top < reach and cell.size < 0.95 * typography.size
            if not level and not _could_be_cell(cell, running, typography):
                break
            is_note = cell.width > 0.6 * typography.width and seed.bottom < reach < cell.top
            cell.kind = "footnote" if is_note and cell.lines[0].cells == 1 else "table"
        reach = max(reach, cell.bottom)


def _could_be_cell(cell: Paragraph, running: list[Paragraph], typography: Typography) -> bool:
    if cell in running or cell.size > 1.05 * typography.size:
        return False
    if cell.kind == "heading" and (is_numbered(cell) or role(cell.text)):
        return False
    heads_text = any(
        text.overlaps(cell) and cell.top < text.top < cell.bottom + 2.5 * text.size
        for text in running
    )
    if cell.size < 0.95 * typography.size:
        return cell.kind != "heading" or not heads_text
    return cell.width < 0.6 * typography.width and not heads_text


def mark_interruptions(paragraphs: list[Paragraph], typography: Typography) -> None:
    """What stands in another type in the middle of a sentence is a float, label or no label."""
    last: Paragraph | None = None
    between: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.kind == "body" and typography.sets(paragraph):
            if last and paragraph.text[0].islower() and _breaks_off(last, paragraph):
                for inset in between:
                    is_legend = cues.is_prose(inset.text, 6) and inset.size < 1.1 * typography.size
                    inset.kind = "caption" if is_legend else "other"
            last, between = paragraph, []
        elif paragraph.formula or (paragraph.kind == "heading" and is_numbered(paragraph)):
            last = None
        elif paragraph.kind in ("body", "heading"):
            # A line in italics may be the sentence's own continuation.
            last = (
                None
                if paragraph.text[0].islower() and same_size(paragraph.size, typography.size)
                else last
            )
            between.append(paragraph)


def _breaks_off(last: Paragraph, resumed: Paragraph) -> bool:
    return (
        resumed.page <= last.page + 2
        and not cues.ends_sentence(last.text)
        and not last.text.endswith(":")
        and not stops_short(last.lines[-1], resumed.lines[0], last.margin)
    )
