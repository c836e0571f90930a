"""What each paragraph of a page is, from its type, its place and its neighbours."""

import re

from longgraph.reading import cues
from longgraph.reading.pdf.floats import is_caption, is_tabular, mark_floats
from longgraph.reading.pdf.footnotes import mark_footnotes
from longgraph.reading.pdf.headings import looks_like_heading
from longgraph.reading.pdf.lines import Line
from longgraph.reading.pdf.paragraphs import Paragraph, Typography, same_size

_OPERATOR = re.compile(r"[=≤≥≈≡∝∈∑∏∫→←<>+−×]")
_EQUATION_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d+(?:\.\d+)?[a-z]?\)$")
_LONG_WORD = re.compile(r"(?<![^\s(“])[^\W\d_]{3,}(?![^\s.,;:)”-])")


def classify_page(paragraphs: list[Paragraph], typography: Typography, carried: bool) -> None:
    """Give each paragraph its kind. `carried` says that a footnote broke off on the page before."""
    for paragraph in paragraphs:
        _classify(paragraph, typography)
    running = [paragraph for paragraph in paragraphs if _is_running_text(paragraph, typography)]
    mark_floats(paragraphs, running, typography)
    mark_footnotes(paragraphs, running, typography, carried)
    for paragraph in paragraphs:
        if paragraph.kind == "body" and _is_stray(paragraph, running, typography):
            paragraph.kind = "other"


def _is_running_text(paragraph: Paragraph, typography: Typography) -> bool:
    return (
        paragraph.kind == "body"
        and same_size(paragraph.size, typography.size)
        and paragraph.width > 0.6 * typography.width
        and cues.is_prose(paragraph.text, 6)
    )


def _classify(paragraph: Paragraph, typography: Typography) -> None:
    if cues.LEADERS.search(paragraph.text) and all(line.cells < 4 for line in paragraph.lines):
        paragraph.kind = "other"
    elif is_caption(paragraph, typography):
        paragraph.kind = "caption"
    elif not typography.font.monospaced and _is_code(paragraph):
        paragraph.kind = "code"
    elif _is_formula(paragraph):
        paragraph.kind, paragraph.formula = "other", True
    elif is_tabular(paragraph):
        paragraph.kind = "table"
    elif looks_like_heading(paragraph, typography):
        paragraph.kind = "heading"


def _is_code(paragraph: Paragraph) -> bool:
    return paragraph.font.monospaced and paragraph.share("monospaced") > 0.85


def _is_formula(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if len(text) > 400:
        return False
    if _EQUATION_NUMBER.search(text) and paragraph.lines[-1].cells > 1 and len(paragraph.lines) < 4:
        return cues.plain_words(text) < 8
    mathematical = paragraph.share("math") > 0.3
    if not mathematical and (not _OPERATOR.search(text) or is_tabular(paragraph)):
        return False
    wordless = len(_LONG_WORD.findall(text)) < 3
    return cues.plain_words(text) < 3 and (wordless or mathematical or "=" in text)


def _is_stray(paragraph: Paragraph, running: list[Paragraph], typography: Typography) -> bool:
    """Whether this is a label in a figure, a note in the margin, a byline or the like."""
    text = paragraph.text
    if not any(map(str.isalpha, text)) or paragraph.size < 0.7 * typography.size:
        return True
    words, ended = cues.word_count(text), cues.ends_sentence(text)
    if cues.plain_words(text) < 0.3 * words < 9 and _is_centred(paragraph, running):
        return True
    if same_size(paragraph.size, typography.size):
        spread = any(line.cells > 1 for line in paragraph.lines)
        if spread and not ended and all(map(_is_label, paragraph.lines)):
            return True
        plain = paragraph.font == typography.font
        if (ended and (plain or words > 12)) or cues.is_prose(text, 6 if plain or ended else 9):
            return False
        if cues.BULLET.match(text) or cues.ENUMERATOR.match(text):
            return False
        flush = any(abs(other.left - paragraph.left) < 3 * paragraph.size for other in running)
        return not plain or words < 2 or (bool(running) and not flush)
    narrow = paragraph.width < 0.6 * typography.width
    if narrow and running and not any(other.overlaps(paragraph) for other in running):
        return True
    if ended:
        return words < 4 or (narrow and len(paragraph.lines) > 1)
    return narrow or not cues.is_prose(text, 10)


def _is_label(line: Line) -> bool:
    return cues.word_count(line.text) < 3 or line.cells > 1


def _is_centred(paragraph: Paragraph, running: list[Paragraph]) -> bool:
    last = paragraph.lines[-1]
    return any(
        abs(last.left + last.right - text.left - text.right) < last.size
        and last.left > text.left + 1.5 * last.size
        for text in running
    )


def classify_slide(paragraphs: list[Paragraph], typography: Typography) -> None:
    """A slide has its heading at the top in the largest type, and phrases for sentences."""
    worded = [paragraph for paragraph in paragraphs if sum(map(str.isalpha, paragraph.text)) > 1]
    largest = max((paragraph.size for paragraph in worded), default=0)
    for paragraph in paragraphs:
        text = paragraph.text
        listed = cues.BULLET.match(text) or paragraph.size > 0.9 * typography.size
        point = cues.is_prose(text, 5) or (listed and cues.word_count(text) > 2)
        if is_tabular(paragraph) and len(paragraph.lines) > 1:
            paragraph.kind = "table"
        elif _is_code(paragraph):
            paragraph.kind = "code"
        elif not point or paragraph not in worded or paragraph.size < 0.5 * typography.size:
            paragraph.kind = "other"
    top = min(worded, key=lambda paragraph: paragraph.top, default=None)
    if not top or top.size < 0.9 * largest or len(top.text) > 160 or cues.BULLET.match(top.text):
        return
    # On a slide in one size, the first line is a heading only if it does not end a sentence.
    if top.size > 1.05 * typography.size or not top.text.endswith("."):
        top.kind = "heading"
        paragraphs.insert(0, paragraphs.pop(paragraphs.index(top)))
