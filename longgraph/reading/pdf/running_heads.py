"""Running heads, page numbers and filing stamps: what recurs at the top or foot of pages."""

import re
from collections import Counter, defaultdict

from longgraph.reading.characters import fold
from longgraph.reading.cues import CAPTION, ends_sentence
from longgraph.reading.pdf.lines import Line
from longgraph.reading.pdf.pages import Page

_PAGE_NUMBER = re.compile(
    r"[-–—\[(\s]*(?:page |p\. ?)?(?:[A-Z]?-?\d{1,4}|[ivx]{1,6}|(?-i:[ivxl]+))(?: ?(?:/|of) ?\d{1,4})?[-–—\])\s]*",
    re.IGNORECASE,
)
_MARGIN = 0.22
_MAX_ROWS = 5


def remove_running_heads(pages: list[Page], body_size: float) -> None:
    for foot in (False, True):
        edges = [_edge_rows(page, foot) for page in pages]
        seen = defaultdict(set)
        for page, rows in zip(pages, edges, strict=True):
            for line in (line for row in rows for line in row):
                seen[fold(line.text), _slot(page, line)].add(page.number)
        recurring = {
            line
            for page, rows in zip(pages, edges, strict=True)
            for row in rows
            for line in row
            if _is_page_number(line) or _recurs(page, line, seen, len(pages), body_size)
        }
        # A head that names the section changes its words, but keeps its place and type.
        slots = Counter(
            slot
            for page, rows in zip(pages, edges, strict=True)
            for slot in {
                (_slot(page, line), line.size) for row in rows for line in row if line in recurring
            }
        )
        usual = {slot for slot, count in slots.items() if count >= max(3, 0.3 * len(pages))}
        for page, rows in zip(pages, edges, strict=True):
            marked = 0
            for row in rows:
                known = [
                    line in recurring or (_slot(page, line), line.size) in usual for line in row
                ]
                if not all(known) and not (any(known) and _is_slight(row, body_size)):
                    break
                marked += 1
            _peel(page, rows[:marked], foot)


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
        return line.size < 1.25 * body_size or total > 0.7 * count
    # Two slides may share a title, and two footnotes may both read "Id. at 5."
    near = any(page.number + step in place for place in places for step in (-2, -1, 1, 2))
    return near and line.size < 1.25 * body_size and (count < 4 or not ends_sentence(line.text))


def _is_slight(row: list[Line], body_size: float) -> bool:
    return all(line.size < 0.95 * body_size or len(line.text) < 40 for line in row)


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
