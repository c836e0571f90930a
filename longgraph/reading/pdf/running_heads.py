"""Running heads, page numbers and filing stamps: what recurs at the top or foot of pages."""

import re
from collections import Counter, defaultdict
from functools import partial
from itertools import takewhile

from longgraph.reading.characters import fold
from longgraph.reading.cues import CAPTION, ends_sentence
from longgraph.reading.pdf.lines import Line
from longgraph.reading.pdf.pages import Page

_PAGE_NUMBER = re.compile(
    r"[-–—\[(\s]*(?:page |p\. ?)?(?:[A-Z]?-?\d{1,4}|[ivx]{1,6}|(?-i:[ivxl]+))"
    r"(?: ?(?:/|of) ?\d{1,4})?[-–—\])\s]*",
    re.IGNORECASE,
)
_MARGIN = 0.22
_MAX_ROWS = 5


def remove_running_heads(pages: list[Page], body_size: float) -> set[str]:
    """Take them out of the pages, and return the letters of each."""
    before = [page.lines for page in pages]
    for foot in (False, True):
        edges = [(page, _edge_rows(page, foot)) for page in pages]
        known = _recurring(edges, body_size)
        for page, rows in edges:
            marked = list(takewhile(partial(_is_furniture, known, body_size), rows))
            if not marked and rows and _is_lone_head(page, rows[0], body_size):
                marked = rows[:1]
            _peel(page, marked, foot)
    removed = [
        line for page, lines in zip(pages, before, strict=True) for line in {*lines} - {*page.lines}
    ]
    _remove_page_numbers(pages, removed)
    return {fold(line.text) for line in removed}


def _recurring(edges: list[tuple[Page, list[list[Line]]]], body_size: float) -> set[Line]:
    placed = [(page, line) for page, rows in edges for row in rows for line in row]
    seen = defaultdict(set)
    for page, line in placed:
        seen[fold(line.text), _slot(page, line)].add(page.number)
    recurring = {
        line
        for page, line in placed
        if _is_page_number(line) or _recurs(page, line, seen, len(edges), body_size)
    }
    # A head that names the section changes its words, but keeps its place and type.
    slots = defaultdict(set)
    for page, line in placed:
        if line in recurring:
            slots[_slot(page, line), line.size].add(page.number)
    usual = max(3, 0.3 * len(edges))
    return recurring | {
        line for page, line in placed if len(slots[_slot(page, line), line.size]) >= usual
    }


def _is_furniture(known: set[Line], body_size: float, row: list[Line]) -> bool:
    slight = all(line.size < 0.95 * body_size or len(line.text) < 40 for line in row)
    return known.issuperset(row) or (slight and not known.isdisjoint(row))


def _is_lone_head(page: Page, row: list[Line], body_size: float) -> bool:
    """In a document of two or three pages, a running head may occur only once."""
    if page.number == 1 or page.depth(row[0].base) > 0.14:
        return False
    small = all(line.size < 0.93 * body_size and not CAPTION.match(line.text) for line in row)
    ends = [word.text for line in row for word in (line.words[0], line.words[-1])]
    return small and (str(page.number) in ends or page.depth(row[0].base) < 0.06)


def _remove_page_numbers(pages: list[Page], removed: list[Line]) -> None:
    """A first page often has its number in a place of its own."""
    offsets = Counter(
        int(word.text) - line.page
        for line in removed
        for word in line.words
        if word.text.isdecimal() and len(word.text) < 7
    )
    for offset, count in offsets.most_common(1):
        for page in pages if count > max(1, len(pages) / 3) else ():
            page.lines = [
                line
                for line in page.lines
                if line.text != str(page.number + offset) or 0.13 < page.depth(line.base) < 0.87
            ]


def _edge_rows(page: Page, foot: bool) -> list[list[Line]]:
    """Return the rows in the top or bottom margin, outermost first."""
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.base, reverse=foot):
        if (1 - page.depth(line.base) if foot else page.depth(line.base)) > _MARGIN:
            break
        if rows and abs(line.base - rows[-1][0].base) < 0.4 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows[:_MAX_ROWS]


def _slot(page: Page, line: Line) -> int:
    return round((line.base - page.top) / 3)


def _is_page_number(line: Line) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.text)) and line.text not in ("I", "II", "III", "IV")


def _recurs(
    page: Page, line: Line, seen: dict[tuple[str, int], set[int]], count: int, body_size: float
) -> bool:
    key, slot = fold(line.text), _slot(page, line)
    places = [seen.get((key, slot + shift), set()) for shift in (-1, 0, 1)]
    total = sum(map(len, places))
    if CAPTION.match(line.text) or total < 2:
        return False
    if total >= max(3, 0.4 * count):
        numbered = line.words[0].text.isdecimal() or line.words[-1].text.isdecimal()
        return line.size < 1.25 * body_size or total > 0.7 * count or (numbered and line.cells > 1)
    # Two slides may share a title, and two footnotes may both read "Id. at 5."
    near = any(page.number + step in place for place in places for step in (-2, -1, 1, 2))
    return near and line.size < 1.25 * body_size and (count < 4 or not ends_sentence(line.text))


def _peel(page: Page, rows: list[list[Line]], foot: bool) -> None:
    """Remove as many of the rows as white space sets apart from the text."""
    while rows:
        gone = {line for row in rows for line in row}
        rest = [line for line in page.lines if line not in gone]
        inner = rows[-1][0]
        bases = sorted({round(line.base) for line in rest}, reverse=foot)
        if not bases:
            apart = len(rows) < 3 and not ends_sentence(inner.text)
        else:
            apart = abs(bases[0] - inner.base) > 1.6 * inner.size and not _reads_on(rows, bases)
        if apart or (len(rows) == 1 and all(map(_is_page_number, rows[0]))):
            page.lines = rest
            return
        rows = rows[:-1]


def _reads_on(rows: list[list[Line]], bases: list[int]) -> bool:
    """Whether the rows are spaced like the lines after them, as in double-spaced text."""
    inner = rows[-1][0]
    if len(bases) < 2 or not (len(rows) == _MAX_ROWS or ends_sentence(inner.text)):
        return False
    return abs(abs(bases[0] - inner.base) - abs(bases[1] - bases[0])) < 1.5
