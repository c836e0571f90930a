"""What each paragraph is, from its type, its place on the page and its neighbours."""

import re
from itertools import pairwise

from longgraph.reading import cues
from longgraph.reading.pdf.paragraphs import Paragraph, Typography, same_size
from longgraph.reading.sections import role

_NOTE_MARK = re.compile(r"[*∗†‡§¶]|\d{1,3}\.? ?[^\W\d]|\d{1,3}\) ")
_TABLE_NOTE = re.compile(r"(?:Notes?|Sources?|Abbreviations?|Key)\s?[:.]")
_OPERATOR = re.compile(r"[=≤≥≈≡∝∈∑∏∫→←<>+−×]")
_EQUATION_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d+(?:\.\d+)?[a-z]?\)$")
_LONG_WORD = re.compile(r"(?<![^\s(“])[^\W\d_]{3,}(?![^\s.,;:)”-])")
_ROMAN = re.compile(r"[IVX]{1,5}\.?|[A-H]\.?")


def classify_page(paragraphs: list[Paragraph], typography: Typography, noted: bool) -> None:
    """Give each paragraph its kind. `noted` says that the page before ended in a footnote."""
    for paragraph in paragraphs:
        _classify(paragraph, typography)
    running = [p for p in paragraphs if _is_running_text(p, typography)]
    _mark_floats(paragraphs, running, typography)
    _mark_footnotes(paragraphs, running, typography, noted)
    for paragraph in paragraphs:
        if paragraph.kind == "body" and _is_stray(paragraph, running, typography):
            paragraph.kind = "other"


def _is_running_text(paragraph: Paragraph, typography: Typography) -> bool:
    return (
        paragraph.kind == "body"
        and same_size(paragraph.size, typography.size)
        and paragraph.right - paragraph.left > 0.6 * typography.width
        and cues.is_prose(paragraph.text, 6)
    )


def _classify(paragraph: Paragraph, typography: Typography) -> None:
    text, lines = paragraph.text, paragraph.lines
    if cues.LEADERS.search(text) and not any(line.cells > 3 for line in lines):
        paragraph.kind = "other"
    elif _is_caption(paragraph, typography):
        paragraph.kind = "caption"
    elif not typography.font.monospaced and _is_code(paragraph):
        paragraph.kind = "code"
    elif _is_formula(paragraph):
        paragraph.kind, paragraph.formula = "other", True
    elif _is_tabular(paragraph):
        paragraph.kind = "table"
    elif _looks_like_heading(paragraph, typography):
        paragraph.kind = "heading"


def _is_caption(paragraph: Paragraph, typography: Typography) -> bool:
    label = cues.CAPTION.match(paragraph.text.lstrip("[<〈"))
    if label is None:
        return False
    first = paragraph.lines[0]
    if first.words[0].font != typography.font or not same_size(paragraph.size, typography.size):
        return not label.string[label.end() :][:1].islower() or label["mark"] is not None
    # "Table 2 shows" opens a sentence.
    return label["mark"] is not None or label.string[label.end() :][:1].isupper()


def _is_code(paragraph: Paragraph) -> bool:
    return paragraph.font.monospaced and paragraph.share("monospaced") > 0.85


def _is_formula(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if len(text) > 400 or not (_OPERATOR.search(text) or paragraph.share("math") > 0.3):
        return False
    words = _LONG_WORD.findall(text)
    if _EQUATION_NUMBER.search(text) and paragraph.lines[-1].cells > 1:
        return True
    if _is_tabular(paragraph) and paragraph.share("math") < 0.3:
        return False
    return cues.plain_words(text) < 3 and (
        len(words) < 3 or "=" in text or paragraph.share("math") > 0.3
    )


def _is_tabular(paragraph: Paragraph) -> bool:
    lines = paragraph.lines
    spread = sum(line.cells > 1 for line in lines)
    if spread * 2 < len(lines) or role(paragraph.text):
        return False
    if max(line.cells for line in lines) > 2 and spread > 1:
        return True
    return not (
        cues.is_prose(paragraph.text, 6)
        and (spread == 1 < len(lines) or cues.ends_sentence(paragraph.text))
    )


def _looks_like_heading(paragraph: Paragraph, typography: Typography) -> bool:
    text = paragraph.text
    if len(paragraph.lines) > 3 or not cues.could_be_heading(text):
        return False
    if role(text) and not text.endswith("."):
        return True
    if paragraph.size < 0.8 * typography.size or paragraph.font.math:
        return False
    if _ROMAN.fullmatch(text):
        return paragraph.size > 0.95 * typography.size
    if sum(map(str.isalpha, text)) < max(2, 0.4 * len(text)):
        return False
    numbered = cues.SECTION_NUMBER.match(text) or cues.DIVISION.match(text)
    words = cues.word_count(text)
    sentence = text.endswith(".") and words > (10 if numbered else 5)
    if paragraph.size > 1.08 * typography.size:
        return not sentence
    if paragraph.share("bold") > 0.8 and not typography.font.bold:
        return not sentence
    fonts = {word.font for line in paragraph.lines for word in line.words if word.text[0].isalpha()}
    if typography.font not in fonts or text.isupper():
        if numbered:
            return not sentence
        return words < 13 and text[-1] not in ".:" and paragraph.size > 0.88 * typography.size
    multilevel = re.match(r"\d+\.\d", text) or cues.DIVISION.match(text)
    return bool(multilevel) and words < 10 and text[-1] not in ".:"


def _mark_floats(
    paragraphs: list[Paragraph], running: list[Paragraph], typography: Typography
) -> None:
    """Give the rest of a caption, and a table's wordy cells and notes, to their float."""
    for above, below in pairwise(paragraphs):
        close = above.overlaps(below) and -below.size < below.top - above.bottom < 0.9 * below.size
        if above.kind == "caption" and below.kind in ("body", "heading") and close:
            apart = below.font != typography.font or not same_size(below.size, typography.size)
            bare = cues.CAPTION.fullmatch(above.text)
            if bare or (apart and below.size < 1.05 * above.size and cues.is_prose(below.text, 5)):
                below.kind = "caption"
    for index, seed in enumerate(paragraphs):
        label = cues.CAPTION.match(seed.text) if seed.kind == "caption" else None
        if not (label and label["table"]) and not (seed.kind == "table" and len(seed.lines) > 1):
            continue
        reach = seed.bottom
        for cell in sorted(paragraphs, key=lambda paragraph: paragraph.top):
            if cell.top <= seed.top or cell.kind == "caption":
                continue
            beside = not cell.overlaps(seed) and any(
                text.overlaps(cell) and text.top < reach and text.bottom > seed.top
                for text in running
            )
            if beside or (not cell.overlaps(seed) and cell in running):
                continue
            if cell.top > reach + 3 * cell.size or not _could_be_cell(cell, running, typography):
                break
            wide = cell.right - cell.left > 0.6 * typography.width
            if cell.kind != "table":
                cell.kind = "footnote" if wide and reach > seed.bottom else "table"
            reach = max(reach, cell.bottom)


def _could_be_cell(cell: Paragraph, running: list[Paragraph], typography: Typography) -> bool:
    if cell.kind == "table":
        return True
    if cell in running or cell.size > 1.05 * typography.size or role(cell.text):
        return False
    if cell.kind == "heading" and cues.SECTION_NUMBER.match(cell.text):
        return False
    if cell.size < 0.95 * typography.size:
        return cell.kind != "heading" or not _heads(cell, running)
    return cell.right - cell.left < 0.6 * typography.width and not _heads(cell, running)


def _heads(paragraph: Paragraph, running: list[Paragraph]) -> bool:
    return any(
        text.overlaps(paragraph)
        and 0 < text.bottom - paragraph.bottom
        and text.top - paragraph.bottom < 2.5 * text.size
        for text in running
    )


def _mark_footnotes(
    paragraphs: list[Paragraph], running: list[Paragraph], typography: Typography, noted: bool
) -> None:
    """Footnotes are small, have no running text below them, and open with a mark or carry on."""
    notes = []
    for note in paragraphs:
        if note.kind == "caption" or role(note.text):
            continue
        small = note.size < 0.955 * typography.size
        if small and _TABLE_NOTE.match(note.text):
            note.kind = "footnote"
        first = note.lines[0]
        raised = (
            first.is_raised(first.words[0])
            and len(first.words) > 1
            and len(first.words[0].text) < 5
        )
        column = [p for p in running if p is not note and p.overlaps(note)]
        below = [
            p for p in column if p.top > note.top and not p.lines[0].is_raised(p.lines[0].words[0])
        ]
        if below or not column or not (small or raised):
            continue
        if raised or (
            _NOTE_MARK.match(note.text)
            and note.kind == "body"
            and not _under_heading(note, paragraphs)
        ):
            notes.append(note)
    for note in paragraphs:
        if note.kind == "caption" or note.size > 0.955 * typography.size and note not in notes:
            continue
        column = [p for p in running if p.overlaps(note)]
        peers = [p for p in notes if p.overlaps(note) and same_size(p.size, note.size)]
        follows = any(peer.top <= note.top for peer in peers)
        last = (
            column
            and all(p.top < note.top for p in column)
            and not _under_heading(note, paragraphs)
        )
        if follows or (
            last and note.kind == "body" and (noted or (peers and note.text[0].islower()))
        ):
            note.kind = "footnote"


def _under_heading(paragraph: Paragraph, paragraphs: list[Paragraph]) -> bool:
    """Whether small type opens a section, as a reference list or an appendix does."""
    for above in reversed(paragraphs[: paragraphs.index(paragraph)]):
        if above.kind == "heading" or not same_size(above.size, paragraph.size):
            return above.kind == "heading"
    return False


def _is_stray(paragraph: Paragraph, running: list[Paragraph], typography: Typography) -> bool:
    """Whether this is a label in a figure, a note in the margin or the like."""
    text = paragraph.text
    if not any(map(str.isalpha, text)):
        return True
    if same_size(paragraph.size, typography.size):
        if paragraph.font == typography.font and cues.ends_sentence(text):
            return False
        if cues.is_prose(text, 6) or cues.BULLET.match(text) or cues.ENUMERATOR.match(text):
            return False
        if cues.word_count(text) > 12 and cues.ends_sentence(text):
            return False
        flush = [p for p in running if abs(p.left - paragraph.left) < 3 * paragraph.size]
        return (
            paragraph.font != typography.font
            or (bool(running) and not flush)
            or cues.word_count(text) < 2
        )
    if paragraph.size < 0.7 * typography.size:
        return True
    narrow = paragraph.right - paragraph.left < 0.6 * typography.width
    if narrow and running and not any(p.overlaps(paragraph) for p in running):
        return True
    if cues.ends_sentence(text):
        return (
            cues.word_count(text) < 4
            or (narrow and len(paragraph.lines) > 1)
            or not cues.plain_words(text.lower())
        )
    return narrow or not cues.is_prose(text, 10)


def confirm_headings(paragraphs: list[Paragraph], typography: Typography) -> None:
    """Keep the headings that head something: a figure's labels are set like them too."""
    heads_text = False
    following: Paragraph | None = None
    for paragraph in reversed(paragraphs):
        if paragraph.kind == "heading":
            text = paragraph.text
            sure = role(text) or (
                paragraph.size > 0.88 * typography.size
                and (cues.SECTION_NUMBER.match(text) or cues.DIVISION.match(text))
            )
            if following and following.page == paragraph.page and following.top > paragraph.top:
                far = following.top - paragraph.bottom > 4 * max(paragraph.size, typography.size)
                heads_text = heads_text and not (far and paragraph.size < 1.2 * typography.size)
            if sure or heads_text:
                heads_text = True
            else:
                paragraph.kind = "other"
        elif paragraph.kind != "footnote":
            heads_text = paragraph.kind in ("body", "code") or paragraph.formula
        if paragraph.kind != "footnote":
            following = paragraph


def classify_slide(paragraphs: list[Paragraph]) -> None:
    """A slide has its heading at the top in the largest type, and phrases for sentences."""
    worded = [p for p in paragraphs if sum(map(str.isalpha, p.text)) > 1]
    for paragraph in paragraphs:
        listed = cues.BULLET.match(paragraph.text) and cues.word_count(paragraph.text) > 2
        if _is_tabular(paragraph) and len(paragraph.lines) > 1:
            paragraph.kind = "table"
        elif _is_code(paragraph):
            paragraph.kind = "code"
        elif not (listed or cues.is_prose(paragraph.text, 4)):
            paragraph.kind = "other"
    if worded:
        largest = max(paragraph.size for paragraph in worded)
        top = min(worded, key=lambda paragraph: paragraph.top)
        if top.size > 0.9 * largest and len(top.text) < 160 and not cues.BULLET.match(top.text):
            top.kind = "heading"
            paragraphs.insert(0, paragraphs.pop(paragraphs.index(top)))
        for paragraph in worded:
            if paragraph.kind == "body" and paragraph.size < 0.3 * largest:
                paragraph.kind = "other"
