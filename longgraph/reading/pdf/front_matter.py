"""The title, and the abstract and bylines of a paper."""

import re
from collections.abc import Iterator

from longgraph.reading import cues
from longgraph.reading.characters import fold
from longgraph.reading.pdf.headings import is_numbered
from longgraph.reading.pdf.pages import Page
from longgraph.reading.pdf.paragraphs import Paragraph, Typography, same_size
from longgraph.reading.sections import (
    KEYWORDS,
    RUN_IN_ABSTRACT,
    is_abstract_label,
    is_boilerplate,
    role,
)

_FRONT_PAGES = 3
_MAX_WORDS = 600
_BYLINE = re.compile(
    r"universi|depart[ae]?ment|institut|laborator|college|school of|@", re.IGNORECASE
)


def mark_title(
    paragraphs: list[Paragraph], page: Page, typography: Typography, stated: str, heads: set[str]
) -> None:
    """Take the title in the file's properties if the page shows it, else the largest type."""
    candidates = [
        paragraph
        for paragraph in paragraphs
        if paragraph.page == page.number
        and page.depth(paragraph.top) < 0.7
        and 3 < len(fold(paragraph.text)) < 300
        and paragraph.size > 0.95 * typography.size
        and paragraph.kind != "caption"
        and not role(paragraph.text)
    ]
    if not candidates:
        return
    largest = max(paragraph.size for paragraph in candidates)
    named = [p for p in candidates if fold(p.text) == fold(stated) and p.size > 0.6 * largest]
    if named:
        title = max(named, key=lambda paragraph: paragraph.size)
    elif largest > 1.12 * typography.size:
        large = [p for p in candidates if p.size > max(0.5 * largest, 1.12 * typography.size)]
        title = max(large, key=lambda paragraph: _prominence(paragraph, heads))
    else:
        title = min(candidates, key=lambda paragraph: paragraph.top)
        if not (title.font.bold or title.kind == "heading") or title.text.endswith("."):
            return
    if named or not cues.SECTION_NUMBER.match(title.text):
        title.kind = "title"
        index = paragraphs.index(title)
        _extend_title(title, paragraphs[index + 1 : index + 4])
        _extend_title(title, paragraphs[max(index - 2, 0) : index][::-1])


def _extend_title(title: Paragraph, neighbours: list[Paragraph]) -> None:
    for other in neighbours:
        alike = other.font == title.font and same_size(other.size, title.size)
        space = max(other.top - title.bottom, title.top - other.bottom)
        if not (alike and other.overlaps(title) and space < 1.3 * title.size):
            return
        if role(other.text) or is_numbered(other):
            return
        other.kind, title = "title", other


def _prominence(paragraph: Paragraph, heads: set[str]) -> float:
    """A masthead can be larger than the title, but it is short and recurs in the running heads."""
    words, letters = cues.word_count(paragraph.text), fold(paragraph.text)
    recurs = words < 8 and any(letters in head for head in heads)
    names = paragraph.text.count(",") > 1 and cues.plain_words(paragraph.text) < 2
    return paragraph.size * (0.55 + 0.09 * min(words, 5)) * (0.75 if recurs or names else 1)


def mark_abstract(paragraphs: list[Paragraph], typography: Typography) -> None:
    """Find a paper's abstract, and set aside the bylines and notices around it."""
    last_page = paragraphs[0].page + _FRONT_PAGES
    front = [paragraph for paragraph in paragraphs if paragraph.page <= last_page]
    start = _labelled(front, paragraphs)
    labelled = start is not None
    is_paper = labelled or any(p.kind == "reference" for p in paragraphs)
    if start is None:
        start = _unlabelled(front, typography, is_paper)
    if start is None and not is_paper:
        return
    if start is not None:
        index = paragraphs.index(start)
        found = list(_extent(paragraphs[index:], typography))
        if sum(cues.word_count(paragraph.text) for paragraph in found) > _MAX_WORDS:
            # Nothing closed it, so the paper runs straight on.
            found = found[:1] if labelled else []
        for paragraph in found:
            paragraph.kind = "abstract"
        for paragraph in paragraphs[:index]:
            running = cues.is_prose(paragraph.text, 40) and paragraph.size > 0.95 * typography.size
            if paragraph.kind in ("body", "heading", "table") and not running:
                paragraph.kind = "heading" if role(paragraph.text) == "abstract" else "other"
    first_page = start.page if start else paragraphs[0].page
    for paragraph in front:
        if paragraph.page <= first_page and paragraph.kind == "body":
            small = paragraph.size < 0.955 * typography.size
            if _is_byline(paragraph.text) or (small and not _opens_section(paragraph, front)):
                paragraph.kind = "other"


def _is_byline(text: str) -> bool:
    return bool(_BYLINE.search(text)) and cues.plain_words(text) < 0.4 * cues.word_count(text)


def _opens_section(paragraph: Paragraph, front: list[Paragraph]) -> bool:
    before = front[: front.index(paragraph)]
    return bool(before) and before[-1].kind == "heading" and cues.is_prose(paragraph.text, 60)


def _labelled(front: list[Paragraph], paragraphs: list[Paragraph]) -> Paragraph | None:
    for index, paragraph in enumerate(front):
        if role(paragraph.text) == "abstract":
            paragraph.kind = "heading"
            rest = [p for p in front[index + 1 : index + 9] if p.kind != "footnote"]
            return next((p for p in rest if cues.is_prose(p.text, 5) or p.kind == "heading"), None)
        if label := RUN_IN_ABSTRACT.match(paragraph.text):
            words = paragraph.lines[0].words
            count = next(
                (
                    count
                    for count in range(1, len(words))
                    if fold("".join(word.text for word in words[:count])) == fold(label[0])
                    and any(map(str.isalnum, words[count].text))
                ),
                None,
            )
            if count is None:
                return paragraph
            heading, abstract = paragraph.split(count)
            heading.kind = "heading"
            front[index : index + 1] = paragraphs[index : index + 1] = [heading, abstract]
            return abstract
    return None


def _unlabelled(front: list[Paragraph], typography: Typography, is_paper: bool) -> Paragraph | None:
    """An abstract without a label is the first prose after the title, set apart from the rest."""
    titles = [index for index, paragraph in enumerate(front) if paragraph.kind == "title"]
    if not titles:
        return None
    rest = [p for p in front[titles[-1] + 1 :] if p.page == front[titles[-1]].page]
    for index, paragraph in enumerate(rest):
        text = paragraph.text
        if paragraph.kind == "heading" and (role(text) or is_numbered(paragraph)):
            return None
        if paragraph.kind not in ("body", "other") or is_boilerplate(text) or _is_byline(text):
            continue
        width = paragraph.width / typography.width
        if paragraph.size < 0.75 * typography.size or width < 0.6 or not cues.is_prose(text, 12):
            continue
        if index == 0 and paragraph.size > 1.15 * typography.size and cues.ends_sentence(text):
            return paragraph
        after = [p for p in rest[index + 1 :] if p.kind in ("heading", "body")][:1]
        closed = any(role(p.text) == "introduction" or KEYWORDS.match(p.text) for p in after)
        apart = closed or width > 1.3 or not typography.sets(paragraph)
        if (is_paper or any(_is_byline(p.text) for p in rest[:index])) and apart:
            if cues.ends_sentence(text) or cues.word_count(text) > 60:
                return paragraph
        elif cues.word_count(text) > 30:
            return None
    return None


def _extent(paragraphs: list[Paragraph], typography: Typography) -> Iterator[Paragraph]:
    """Yield paragraphs until the type changes or the paper proper begins."""
    last: Paragraph | None = None
    labels: set[str] = set()
    words = 0
    for paragraph in paragraphs:
        text = paragraph.text
        if KEYWORDS.match(text) or words > _MAX_WORDS:
            return
        if paragraph.kind == "heading":
            # A structured abstract has headings of its own, each once, from its very start.
            structured = (last is None or labels) and fold(text) not in labels
            if not structured or not is_abstract_label(text, bool(labels)):
                return
            labels.add(fold(text))
            yield paragraph
            continue
        if last is not None:
            finished = cues.ends_sentence(last.text)
            if not same_size(paragraph.size, last.size) or paragraph.kind not in ("body", "other"):
                if finished and paragraph.kind == "body" and typography.sets(paragraph):
                    return
                continue
            if finished and is_boilerplate(text):
                continue
            labelled = labels or is_abstract_label(re.split("[:.]", text)[0], within=True)
            if finished and not labelled and _starts_anew(last, paragraph, typography):
                return
        yield paragraph
        last = paragraph
        words += cues.word_count(text)


def _starts_anew(last: Paragraph, paragraph: Paragraph, typography: Typography) -> bool:
    moved = not paragraph.overlaps(last) or paragraph.top - last.bottom > 2 * last.size
    resized = len(paragraph.lines) > 1 and abs(paragraph.width - last.width) > 3 * last.size
    return paragraph.font != last.font or resized or (moved and typography.sets(last))
