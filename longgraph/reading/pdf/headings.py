"""Headings: short lines in a type of their own that have text below them."""

import re
from collections.abc import Iterator

from longgraph.reading import cues
from longgraph.reading.pdf.paragraphs import Paragraph, Typography
from longgraph.reading.sections import KEYWORDS, role

_ROMAN = re.compile(r"[IVX]{1,5}\.?|[A-H]\.?")


def is_numbered(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return not paragraph.marked and bool(
        cues.SECTION_NUMBER.match(text) or cues.DIVISION.match(text)
    )


def looks_like_heading(paragraph: Paragraph, typography: Typography) -> bool:
    text = paragraph.text
    if len(paragraph.lines) > 3 or not cues.could_be_heading(text) or paragraph.marked:
        return False
    if role(text) and not text.endswith("."):
        return paragraph.size > 0.7 * typography.size
    if paragraph.size < 0.8 * typography.size or paragraph.font.math:
        return False
    if KEYWORDS.match(text) and not KEYWORDS.fullmatch(text):
        return False
    if _ROMAN.fullmatch(text):
        return paragraph.size > 0.95 * typography.size
    if sum(map(str.isalpha, text)) < max(2, 0.4 * len(text)):
        return False
    numbered, words = is_numbered(paragraph), cues.word_count(text)
    if text.endswith(".") and words > (10 if numbered else 5):
        return False
    if paragraph.size > 1.08 * typography.size:
        return True
    if paragraph.share("bold") > 0.8 and not typography.font.bold:
        return paragraph.lines[-1].words[-1].font != typography.font
    fonts = {word.font for line in paragraph.lines for word in line.words if word.text[0].isalpha()}
    if typography.font not in fonts or text.isupper():
        unpunctuated = words < 13 and text[-1] not in ".:"
        return numbered or (unpunctuated and paragraph.size > 0.88 * typography.size)
    multilevel = re.match(r"\d+\.\d", text) or cues.DIVISION.match(text)
    return bool(multilevel) and words < 10 and text[-1] not in ".:"


def confirm_headings(paragraphs: list[Paragraph], typography: Typography) -> None:
    """Keep the headings that head something: a figure's labels are set like them too."""
    flow = [paragraph for paragraph in paragraphs if paragraph.kind != "footnote"]
    heads_text = False
    for index in reversed(range(len(flow))):
        paragraph, following = flow[index], flow[min(index + 1, len(flow) - 1)]
        if index and _stands_alone(flow[index - 1], paragraph, following, typography):
            paragraph.kind = "heading"
        if paragraph.kind != "heading":
            heads_text = paragraph.kind in ("body", "code") or paragraph.formula
            continue
        far = following.top - paragraph.bottom > 4 * max(paragraph.size, typography.size)
        if far and following.page == paragraph.page and paragraph.size < 1.2 * typography.size:
            heads_text = False
        sure = is_numbered(paragraph) and paragraph.size > 0.88 * typography.size
        heads_text = heads_text or sure or bool(role(paragraph.text))
        if not heads_text:
            paragraph.kind = "other"


def _stands_alone(
    above: Paragraph, paragraph: Paragraph, below: Paragraph, typography: Typography
) -> bool:
    """Whether a few words in ordinary type, perhaps underlined, lie between two paragraphs."""
    text = paragraph.text
    return (
        paragraph.kind in ("body", "other")
        and not paragraph.formula
        and typography.sets(paragraph)
        and len(paragraph.lines) == 1
        and paragraph.width < 0.7 * typography.width
        and cues.word_count(text) < 9
        and text[-1].isalnum()
        and (text[0].isupper() or is_numbered(paragraph))
        and (above.kind == "heading" or cues.ends_sentence(above.text))
        and below.kind == "body"
        and len(below.lines) > 1
        and not below.text[0].islower()
        and paragraph.left < below.left + paragraph.size
    )


def split_run_in_headings(
    paragraphs: list[Paragraph], typography: Typography
) -> Iterator[Paragraph]:
    """Part a heading from the text that follows it on the same line."""
    for paragraph in paragraphs:
        words = paragraph.lines[0].words
        lettered = [index for index, word in enumerate(words) if word.text[0].isalpha()]
        count = next((index for index in lettered if words[index].font == paragraph.font), 0)
        if paragraph.kind != "body" or not count or count == lettered[0]:
            yield paragraph
            continue
        font, stop = words[lettered[0]].font, words[count - 1].text[-1]
        numbered = re.match(r"\d+\.\d", paragraph.text) and stop in ".:" and not font.math
        # With a stop of its own, a heading without a number is already a sentence apart.
        bare = font.bold and not typography.font.bold and stop.isalnum() and not lettered[0]
        if (numbered or bare) and words[count].text.istitle() and not words[count].glued:
            heading, rest = paragraph.split(count)
            heading.kind = "heading" if numbered else "body"
            heading.margin = float("inf")
            yield from (heading, rest)
        else:
            yield paragraph
