"""Words become lines, which never cross the gutter between two columns."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from longgraph.reading.cues import BULLET, DIVISION, ENUMERATOR, SECTION_NUMBER
from longgraph.reading.pdf.words import Font, Word

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(slots=True, eq=False)
class Line:
    """`size`, `base` and `font` are those of most characters. `cells` counts wide-set groups."""

    words: list[Word]
    page: int
    text: str = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)
    base: float = field(init=False)
    size: float = field(init=False)
    font: Font = field(init=False)
    cells: int = field(init=False)

    def __post_init__(self) -> None:
        words = self.words
        sizes: dict[float, int] = {}
        fonts: dict[Font, int] = {}
        for word in words:
            sizes[word.size] = sizes.get(word.size, 0) + len(word.text)
            fonts[word.font] = fonts.get(word.font, 0) + len(word.text)
        self.size = max(sizes, key=sizes.__getitem__)
        self.font = max(fonts, key=fonts.__getitem__)
        self.base = max((w for w in words if w.size == self.size), key=lambda w: len(w.text)).base
        # Small capitals and long indices are smaller than the type that their line is set in.
        self.size = max(
            word.size
            for word in words
            if word.size == self.size
            or (
                word.size < 1.45 * self.size
                and abs(word.base - self.base) < 0.05 * self.size
                and word.text[0].isalpha()
                and (word.font == self.font or not word.font.math)
            )
        )
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        self.text = "".join([w.text if w.glued else " " + w.text for w in words]).lstrip()
        self.cells = self._count_cells()

    def _count_cells(self) -> int:
        gaps = [(gap(a, b) / self.size, a, b) for a, b in pairwise(self.words) if not b.glued]
        if not gaps:
            return 1
        # Justified lines stretch all their spaces alike.
        wide = min(max(2.5 * min(width for width, _, _ in gaps), 1.1), 2.2)
        cuts = [
            a
            for width, a, b in gaps
            if width > wide or (width > 0.75 and a.text[-1].isdigit() and b.text[-1].isdigit())
        ]
        if not cuts:
            return 1
        # A tab after the number of a clause, a heading or a list item makes no table.
        label = self.text.split(None, 1)[0]
        numbered = any(mark.match(self.text) for mark in (BULLET, ENUMERATOR, SECTION_NUMBER))
        hanging = (numbered or (len(label) < 6 and len(gaps) > 5)) and cuts[0] is gaps[0][1]
        return 1 + len(cuts) - (hanging or bool(DIVISION.match(self.text)))

    @property
    def right_to_left(self) -> bool:
        return not self.text.isascii() and len(_RIGHT_TO_LEFT.findall(self.text)) * 2 > len(
            self.text
        )

    def is_raised(self, word: Word) -> bool:
        return word.size < 0.9 * self.size and self.base - word.base > 0.15 * self.size


def gap(a: Word, b: Word) -> float:
    """Return the space between two words, or minus the width that they share."""
    return max(a.left, b.left) - min(a.right, b.right)


def find_lines(words: list[Word], page: int) -> list[Line]:
    """Group words of one direction into lines, kept in the order in which they are drawn."""
    _lower_drop_caps(words)
    rows = _rows(words)
    gutters = _gutters(rows)
    return _rejoin([Line(piece, page) for row in rows for piece in _cut(row, gutters)])


def _lower_drop_caps(words: list[Word]) -> None:
    for cap, rest in pairwise(words):
        if (
            cap.size > 1.9 * rest.size
            and len(cap.text.lstrip('“‘"')) == 1
            and cap.text.isupper()
            and rest.text[0].isalpha()
            and -0.3 * cap.size < rest.left - cap.right < 1.5 * rest.size
            and 0.5 * rest.size < cap.base - rest.base < cap.size
        ):
            spelled = Counter(word.text.lower() for word in words)
            whole_word = cap.text in "AI" and spelled[rest.text.lower()] > 1
            rest.glued = not whole_word or (cap.text + rest.text).lower() in spelled
            cap.size, cap.base, cap.font, cap.right = rest.size, rest.base, rest.font, rest.left


def _rows(words: list[Word]) -> list[list[Word]]:
    """Group words that are drawn one after another at the same height."""
    rows: list[list[Word]] = []
    anchor = None
    for word in words:
        if anchor:
            last = rows[-1][-1]
            size = min(max(word.size, anchor.size), 3 * min(word.size, anchor.size))
            distance = gap(last, word)
            if distance > 2 * size:
                level = abs(word.base - anchor.base) < 0.3 * size and _alike(word, anchor)
                level = level and word.left > last.left
            else:
                level = abs(word.base - anchor.base) < 0.62 * size
            if level:
                # PDFium guesses a space wherever the baseline or the font changes.
                attached = word.text[0] in ",.;:)]" or word.size < 0.85 * last.size
                word.glued = word.glued or (attached and distance < 0.12 * size)
                rows[-1].append(word)
                if word.size > anchor.size or (word.size == anchor.size and len(word.text) > 2):
                    anchor = word
                continue
        word.glued = False
        rows.append([word])
        anchor = word
    return rows


def _alike(a: Word, b: Word) -> bool:
    return min(a.size, b.size) > 0.85 * max(a.size, b.size)


def _gutters(rows: list[list[Word]]) -> list[float]:
    """Find where a second column of prose starts, in pages that are drawn row by row."""
    starts: Counter[int] = Counter()
    for row in rows:
        cuts = [i for i in range(1, len(row)) if row[i].left - row[i - 1].right > 0.8 * row[i].size]
        for before, at, after in zip([0, *cuts], cuts, [*cuts[1:], len(row)], strict=False):
            if min(_letters(row[before:at]), _letters(row[at:after])) >= 20:
                starts[round(row[at].left)] += 1
    return [x for x in starts if starts[x - 1] + starts[x] + starts[x + 1] >= 4]


def _letters(words: list[Word]) -> int:
    return sum(character.isalpha() for word in words for character in word.text)


def _cut(row: list[Word], gutters: list[float]) -> list[list[Word]]:
    pieces = [[row[0]]]
    for a, b in pairwise(row):
        if b.left - a.right > 0.7 * b.size and any(a.right < x < b.left + 2 for x in gutters):
            pieces.append([])
        pieces[-1].append(b)
    return pieces


def _rejoin(lines: list[Line]) -> list[Line]:
    """Put pieces that were drawn out of turn, such as indices or italics, back in their lines."""
    by_height = sorted(lines, key=lambda line: line.base)
    heights = [line.base for line in by_height]
    host: dict[Line, Line] = {}
    members = {line: [line] for line in lines}
    turns = {line: turn for turn, line in enumerate(lines)}
    covered = set()
    for line in lines:
        first = bisect_left(heights, line.base - 0.55 * line.size)
        for other in by_height[first : first + 60]:
            if other.base > line.base + 0.4 * line.size:
                break
            a, b = host.get(line, line), host.get(other, other)
            if turns[other] < turns[line] and _overprints(line, other):
                covered.add(other)
            elif a is not b and _belongs(other, line) and not _overprints(other, line):
                for member in members.pop(b):
                    host[member] = a
                    members[a].append(member)
    groups = ([line for line in group if line not in covered] for group in members.values())
    return [_merged(group) if len(group) > 1 else group[0] for group in groups if group]


def _overprints(line: Line, other: Line) -> bool:
    """Whether a line lies on top of another: a shadow, imitation bold, or text that was hidden."""
    level = abs(line.base - other.base) < 0.15 * line.size and abs(line.size - other.size) < 0.5
    if not level or other.left < line.left - line.size or other.right > line.right + line.size:
        return False
    shared = sum(max(-gap(a, b), 0) for a in other.words[:20] for b in line.words[:60])
    return len(other.text) > 3 and shared > 0.6 * sum(a.right - a.left for a in other.words[:20])


def _belongs(piece: Line, line: Line) -> bool:
    if piece.size > line.size or piece.size < 0.45 * line.size:
        return False
    distance = max(piece.left - line.right, line.left - piece.right)
    if abs(piece.base - line.base) > 0.2 * line.size:
        return distance < 0.3 * line.size and len(piece.text) < min(20, len(line.text))
    marker = piece.left < line.left and any(
        mark.fullmatch(piece.text + " ") for mark in (BULLET, ENUMERATOR)
    )
    return distance < (3 if marker else 0.6) * line.size


def _merged(lines: list[Line]) -> Line:
    ordered = sorted((word for line in lines for word in line.words), key=lambda word: word.left)
    words = ordered[:1]
    for word in ordered[1:]:
        # Text drawn twice imitates bold type or a shadow.
        if word.text != words[-1].text or word.left - words[-1].left > 0.2 * word.size:
            word.glued = word.left - words[-1].right < 0.12 * word.size
            words.append(word)
    return Line(words[::-1] if lines[0].right_to_left else words, lines[0].page)
