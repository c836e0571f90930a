"""A page's lines, turned upright."""

from collections import defaultdict
from dataclasses import dataclass

from longgraph.reading.pdf.line_numbers import LineNumbers
from longgraph.reading.pdf.lines import Line, find_lines
from longgraph.reading.pdf.words import Word, upright


@dataclass(slots=True)
class Page:
    """`lines` run in the page's main direction, and each list of `sideways` in another."""

    number: int
    top: float
    width: float
    height: float
    lines: list[Line]
    sideways: list[list[Line]]

    def depth(self, base: float) -> float:
        """Return 0 for the top of the page and 1 for its foot."""
        return (base - self.top) / self.height


def lay_out(
    number: int, words: list[Word], area: tuple[float, float, float, float], numbers: LineNumbers
) -> Page:
    turns = defaultdict(list)
    for word in words:
        turns[word.turn].append(word)
    main = max(turns, key=lambda turn: sum(len(word.text) for word in turns[turn]), default=0)
    (x0, y0), (x1, y1) = upright(*area[:2], main), upright(*area[2:], main)
    lines = find_lines(numbers.remove(turns.pop(main, [])), number)
    # A line or two up the margin is an archive's stamp, or the running head of a turned page.
    sideways = [found for rest in turns.values() if len(found := find_lines(rest, number)) > 2]
    return Page(number, min(y0, y1), abs(x1 - x0), abs(y1 - y0) or 1, lines, sideways)
