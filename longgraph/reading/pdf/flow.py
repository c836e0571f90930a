"""Paragraphs are rejoined across columns, pages and floats, as text that knows its boxes."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from longgraph.document import Box
from longgraph.reading import cues
from longgraph.reading.assemble import Part
from longgraph.reading.hyphens import Mender
from longgraph.reading.pdf.lines import Line, gap
from longgraph.reading.pdf.paragraphs import Paragraph, same_size, stops_short
from longgraph.reading.pdf.words import Word, upright

_NOTE_MARK = re.compile(r"\d{1,3}|[*∗†‡§¶]+")
_RAISED_NUMBERS = re.compile(r"[−–-]?\d+(?:[,–−-] ?\d+)*")


def rejoin(paragraphs: list[Paragraph]) -> list[list[Paragraph]]:
    """Group the pieces of each paragraph. What interrupted it comes after it."""
    groups: list[list[Paragraph]] = []
    open_groups: dict[str, list[Paragraph]] = {}
    previous = None
    for paragraph in paragraphs:
        kind = paragraph.kind
        group = open_groups.get(kind)
        if group and _continues(group[-1], paragraph, group[-1] is previous):
            group.append(paragraph)
        else:
            open_groups[kind] = [paragraph]
            groups.append(open_groups[kind])
        if kind == "heading" or paragraph.formula:
            for interrupted in ("body", "abstract", "reference"):
                open_groups.pop(interrupted, None)
        previous = paragraph
    return groups


def _continues(last: Paragraph, paragraph: Paragraph, adjacent: bool) -> bool:
    kind, text = paragraph.kind, paragraph.text
    if kind in ("title", "table", "code"):
        return adjacent and last.page == paragraph.page
    if kind == "caption":
        return adjacent and last.page == paragraph.page and not cues.CAPTION.match(text)
    if kind in ("heading", "other") or not same_size(last.size, paragraph.size):
        return False
    first = paragraph.lines[0]
    if cues.ends_sentence(last.text) or cues.BULLET.match(text) or paragraph.page > last.page + 3:
        return False
    if kind == "footnote" and (paragraph.marked or _NOTE_MARK.match(text)):
        return False
    full = not stops_short(last.lines[-1], first, last.margin)
    if cues.ENUMERATOR.match(text) and (not full or last.text.endswith((":", ";", "and", "or"))):
        return False
    if text[0].islower():
        return full or (last.text[-1] not in ":;" and cues.word_count(last.text) > 5)
    broken = not adjacent or not last.overlaps(paragraph) or paragraph.top < last.top
    dangling = len(last.lines) > 1 and (last.text[-1] in ",-" or last.text.split()[-1].islower())
    if last.text.endswith(":") or (last.font != paragraph.font and len(paragraph.lines) > 1):
        return False
    if not (cues.is_prose(text, 4) or cues.ends_sentence(text) or kind != "body"):
        return False
    if full:
        return broken or dangling
    # Ragged lines fall short by chance.
    return (
        broken and dangling and last.lines[-1].right - last.left > 0.7 * (last.margin - last.left)
    )


class _Placed:
    """The places of a part's words, as compact arrays: a long book has millions."""

    def __init__(self) -> None:
        self.starts, self.ends, self.rows = array("l"), array("l"), array("l")
        self.lefts, self.rights = array("f"), array("f")
        self.lines: list[tuple[int, int, float, float]] = []

    def __call__(self, start: int, end: int) -> tuple[Box, ...]:
        boxes = []
        inside = range(bisect_right(self.ends, start), bisect_left(self.starts, end))
        for row, members in groupby(inside, self.rows.__getitem__):
            words = list(members)
            page, turn, base, size = self.lines[row]
            edges = (*self._edges(words[0], start, end), *self._edges(words[-1], start, end))
            x0, y0 = upright(min(edges), base + 0.25 * size, turn)
            x1, y1 = upright(max(edges), base - 0.85 * size, turn)
            boxes.append(Box(page, min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
        return tuple(boxes)

    def _edges(self, word: int, start: int, end: int) -> tuple[float, float]:
        """A sentence can end inside a run of Chinese, whose characters are equally wide."""
        first, length = self.starts[word], self.ends[word] - self.starts[word]
        left, step = self.lefts[word], (self.rights[word] - self.lefts[word]) / max(length, 1)
        return left + step * max(start - first, 0), left + step * min(end - first, length)


def to_parts(groups: list[list[Paragraph]]) -> Iterator[Part]:
    paragraphs = [paragraph for group in groups for paragraph in group]
    mender = Mender(line.text for paragraph in paragraphs for line in paragraph.lines)
    marks = defaultdict(set)
    for paragraph in paragraphs:
        if paragraph.kind == "footnote" and (mark := _NOTE_MARK.match(paragraph.text)):
            marks[paragraph.page].add(mark[0])
    for group in groups:
        kind = group[0].kind
        by_line = kind in ("table", "code")
        placed = _Placed()
        pieces: list[str] = []
        length = 0
        previous = ""
        lines = [line for paragraph in group for line in paragraph.lines]
        for line in _by_rows(lines) if kind == "table" else lines:
            if pieces:
                cut, glue = (0, "\n") if by_line else mender.seam(previous, line.text)
                if kind == "table" and abs(line.base - placed.lines[-1][2]) < 0.3 * line.size:
                    glue = " | "
                pieces[-1] = pieces[-1][: len(pieces[-1]) - cut] + glue
                placed.ends[-1] -= cut
                length += len(glue) - cut
            for word, space, text in _spell(line, kind, marks[line.page]):
                pieces.append(space + text)
                placed.starts.append(length + len(space))
                length += len(space) + len(text)
                placed.ends.append(length)
                placed.rows.append(len(placed.lines))
                placed.lefts.append(word.left)
                placed.rights.append(word.right)
            placed.lines.append((line.page, line.words[0].turn, line.base, line.size))
            previous = line.text
        yield Part(kind, "".join(pieces), group[0].page, placed)


def _by_rows(lines: list[Line]) -> list[Line]:
    """Order a table by rows, if its cells were drawn column by column."""
    wordy = sum(cues.word_count(line.text) > 3 * line.cells for line in lines) * 3 > len(lines)
    return lines if wordy else sorted(lines, key=lambda line: (round(line.base / 2), line.left))


def _spell(line: Line, kind: str, marks: set[str]) -> Iterator[tuple[Word, str, str]]:
    """Yield each word with the space before it and its text.

    Raised numbers would run into their neighbours, so 10³ becomes 10^3 and a citation [3].
    The marks of the page's footnotes are left out.
    """
    last: Word | None = None
    for raised, run in groupby(line.words, line.is_raised):
        words = list(run)
        if raised and last is not None and kind != "code":
            text = "".join(word.text for word in words)
            power = last.text[-1].isdigit() or (len(last.text) < 3 and last.text[-1].isalpha())
            if text.rstrip(")") in marks and not (power and len(last.text) < 4):
                last = words[-1]
                continue
            if _RAISED_NUMBERS.fullmatch(text) and words[0].glued:
                whole = Word(text, words[0].left, words[-1].right, line.base, line.size, line.font)
                if last.text[-1].isdigit():
                    text = f"^{text}"
                elif not power and text[0].isdigit():
                    text = f"[{text}]"
                yield whole, "", text
                last = words[-1]
                continue
        for word in words:
            # A mark that was left out may leave a gap before the comma that followed it.
            closes = last is not None and line.is_raised(last) and word.text[0] in ",;:"
            space = "" if last is None or word.glued or closes else " "
            if last is line.words[0] and kind == "footnote" and line.is_raised(last):
                space = " "
            elif last and kind == "table" and gap(last, word) > 0.9 * line.size:
                space = " | "
            # Symbol fonts keep their bullets in the private use area.
            private = last is None and len(word.text) == 1 and "\ue000" <= word.text <= "\uf8ff"
            yield word, space, "•" if private else word.text
            last = word
