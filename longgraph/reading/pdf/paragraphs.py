"""Lines become paragraphs, by spacing, indents, short last lines and changes of type."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from longgraph.document import Kind
from longgraph.reading import cues
from longgraph.reading.pdf.lines import Line
from longgraph.reading.pdf.order import Stack, reading_order
from longgraph.reading.pdf.pages import Page
from longgraph.reading.pdf.words import Font


@dataclass(frozen=True, slots=True)
class Typography:
    """How the running text is set. `pitches` gives the usual line distance for each size."""

    size: float
    font: Font
    width: float
    pitches: dict[int, float]

    def sets(self, paragraph: "Paragraph") -> bool:
        return paragraph.font == self.font and same_size(paragraph.size, self.size)


@dataclass(slots=True, eq=False)
class Paragraph:
    """A paragraph, or as much of it as one column holds. `margin` is that column's right edge."""

    lines: list[Line]
    margin: float
    kind: Kind = "body"
    formula: bool = False
    text: str = field(init=False)
    size: float = field(init=False)
    font: Font = field(init=False)
    page: int = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)
    top: float = field(init=False)
    bottom: float = field(init=False)

    def __post_init__(self) -> None:
        lines = self.lines
        fonts: Counter[Font] = Counter()
        for line in lines:
            fonts[line.font] += len(line.text)
        self.text = " ".join(line.text for line in lines)
        self.size = max(lines, key=lambda line: len(line.text)).size
        self.font = fonts.most_common(1)[0][0]
        self.page = lines[0].page
        self.left = min(line.left for line in lines)
        self.right = max(line.right for line in lines)
        self.top, self.bottom = lines[0].base - lines[0].size, lines[-1].base

    def overlaps(self, other: "Paragraph") -> bool:
        """Whether the two are in one column of one page."""
        return self.page == other.page and self.left < other.right and other.left < self.right

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def marked(self) -> bool:
        """Whether it opens with a raised mark, as footnotes and affiliations do."""
        first = self.lines[0]
        return (
            len(first.words) > 1
            and len(first.words[0].text) < 5
            and first.is_raised(first.words[0])
        )

    def split(self, count: int) -> tuple["Paragraph", "Paragraph"]:
        """Cut off the first words, which must leave some on the first line."""
        words = self.lines[0].words
        words[count].glued = False
        rest = [Line(words[count:], self.page), *self.lines[1:]]
        return Paragraph([Line(words[:count], self.page)], self.margin), Paragraph(
            rest, self.margin
        )

    def share(self, quality: str) -> float:
        """Return the share of the characters whose font is "bold", "monospaced" or "math"."""
        words = [word for line in self.lines for word in line.words]
        having = sum(len(word.text) for word in words if getattr(word.font, quality))
        return having / sum(len(word.text) for word in words)


def same_size(a: float, b: float) -> bool:
    return abs(a - b) <= 0.045 * max(a, b)


def measure(pages: list[Page]) -> Typography:
    """Take the type that holds most plain words: tables and reference lists hold few."""
    styles: dict[tuple[float, Font], float] = defaultdict(float)
    steps: dict[int, Counter[float]] = defaultdict(Counter)
    lines = [line for page in pages for line in page.lines]
    sample = lines[:: len(lines) // 1500 + 1]
    for line in sample:
        styles[line.size, line.font] += (cues.plain_words(line.text) + 0.2) / line.cells
    totals = {
        size: sum(count for (other, _), count in styles.items() if same_size(size, other))
        for size, _ in styles
    }
    # Footnotes can outweigh the text that they annotate, but they are never the larger type.
    most = max(totals.values())
    largest = max(size for size, total in totals.items() if total > 0.6 * most)
    size, font = max((s for s in styles if same_size(s[0], largest)), key=styles.__getitem__)
    for page in pages:
        for line, below in _neighbours(page.lines):
            if same_size(line.size, below.size) and len(line.text) > 25 and line.cells == 1:
                step = round(2 * (below.base - line.base)) / 2
                # A line that stops mid-sentence is surely followed by its own paragraph.
                steps[round(line.size)][step] += 0 if cues.ends_sentence(line.text) else 1
    pitches = {
        key: max(counts, key=lambda step: counts[step] + counts[step - 0.5] / 2)
        for key, counts in steps.items()
        if counts.total() > 1
    }
    widths = sorted(line.right - line.left for line in sample if same_size(line.size, size))
    return Typography(size, font, widths[len(widths) * 2 // 3], pitches)


def _neighbours(lines: list[Line]) -> Iterator[tuple[Line, Line]]:
    """Pair each line with the one right below it, unless two columns meet there."""
    ordered = sorted(lines, key=lambda line: line.base)
    bases = [line.base for line in ordered]
    above = defaultdict(list)
    for line in ordered:
        first = bisect_right(bases, line.base + 0.6 * line.size)
        below: list[Line] = []
        for other in ordered[first : first + 60]:
            if other.base > (
                below[0].base + 0.3 * line.size if below else line.base + 3 * line.size
            ):
                break
            # A paragraph's last word can end before the indent of the next line.
            indented = abs(other.left - line.left) < 3 * line.size
            if indented or (other.left < line.right and line.left < other.right):
                below.append(other)
        if len(below) == 1:
            above[below[0]].append(line)
    for line, candidates in above.items():
        if len(candidates) == 1 or candidates[-1].base - candidates[-2].base > 0.3 * line.size:
            yield candidates[-1], line


def _stacks(lines: list[Line], typography: Typography) -> list[Stack]:
    following = {}
    for line, below in _neighbours(lines):
        pitch = max(typography.pitches.get(round(line.size), 1.3 * line.size), 1.15 * line.size)
        limit = pitch + 0.22 * line.size
        if below.text[0].islower() and not cues.ends_sentence(line.text):
            limit = max(pitch + 0.6 * line.size, 2.1 * line.size if len(line.text) > 50 else 0)
        elif line.size > 1.15 * typography.size:
            limit = max(limit, 1.6 * line.size)
        if same_size(line.size, below.size) and below.base - line.base <= limit:
            following[line] = below
    inner = set(following.values())
    stacks = []
    turns = {line: turn for turn, line in enumerate(lines)}
    for line in lines:
        if line not in inner:
            chain = [line]
            while chain[-1] in following:
                chain.append(following[chain[-1]])
            stacks.append(Stack.of(chain, range(turns[line], turns[chain[-1]] + 1)))
    return stacks


def find_paragraphs(lines: list[Line], typography: Typography) -> list[Paragraph]:
    """Return the paragraphs that lines of one page and direction form, in reading order."""
    right_to_left = sum(line.right_to_left for line in lines) * 2 > len(lines)
    paragraphs = []
    for stack in reading_order(_stacks(lines, typography), right_to_left):
        rights = sorted(line.right for line in stack.lines)
        margin = rights[len(rights) * 4 // 5]
        if len(rights) < 3 or not any(len(line.text) > 30 for line in stack.lines):
            margin = max(margin, stack.left + 0.85 * typography.width)
        start = 0
        for index in range(1, len(stack.lines)):
            if _breaks(stack.lines, start, index, margin, typography):
                paragraphs.append(Paragraph(stack.lines[start:index], margin))
                start = index
        paragraphs.append(Paragraph(stack.lines[start:], margin))
    return paragraphs


def stops_short(line: Line, following: Line, margin: float) -> bool:
    """Whether the next line's first word would have fitted, with room to spare."""
    if line.right_to_left:
        return False
    first = following.words[0]
    width = first.right - first.left
    for word in following.words[1:]:
        if not word.glued:
            break
        width = word.right - first.left
    if cues.word_count(first.text) > 1:
        width = following.size
    return line.right + width + 1.5 * line.size < margin


def _breaks(
    lines: list[Line], start: int, index: int, margin: float, typography: Typography
) -> bool:
    """Whether `lines[index]` opens a paragraph, the last one having opened at `start`."""
    last, line = lines[index - 1], lines[index]
    size = line.size
    if last.cells > 1 and line.cells > 1:
        return False
    short = stops_short(last, line, margin)
    closed = cues.ends_sentence(last.text) or last.text.endswith((":", ";", "; and", "; or"))
    if cues.BULLET.match(line.text):
        listed = lines[start].text[0] == line.text[0]
        if closed or short or listed or line.text[0] not in "–—-+*·":
            return True
    if cues.ENUMERATOR.match(line.text) or line.is_raised(line.words[0]):
        listed = bool(cues.ENUMERATOR.match(lines[start].text)) and line.left < last.left - size / 2
        if short or listed or (closed and not last.text.endswith(";")):
            return True
    if line.text[0].islower() and not closed:
        return False
    if _changes_type(lines[start:index], line, closed or short):
        return True
    centred = abs(last.left + last.right - line.left - line.right) < 0.5 * size
    if size > 1.15 * typography.size or (centred and abs(last.left - line.left) > size):
        return (closed and short) or (last.text.isupper() and not line.text.isupper())
    if short:
        return closed or not _is_ragged(last, line, margin)
    if closed and index + 1 < len(lines):
        step, next_step = line.base - last.base, lines[index + 1].base - line.base
        if next_step - step > 0.25 * size or (
            index - start == 1 and step - next_step > 0.15 * size
        ):
            return True
    shift = line.left - last.left
    if index - start == 1:
        return False
    if shift < -0.6 * size:
        # Out of a hanging indent, unless the text only flows around a picture or an initial.
        return closed or lines[start].left < last.left - 0.6 * size
    return closed and shift > 0.6 * size


def _changes_type(before: list[Line], line: Line, paused: bool) -> bool:
    """Whether a heading, or code, begins or ends here. Emphasis inside a sentence does neither."""
    last = before[-1]
    if last.font == line.font or last.font.math or line.font.math:
        return False
    fonts = [{w.font for w in one.words if any(map(str.isalpha, w.text))} for one in (last, line)]
    if last.font in fonts[1] or line.font in fonts[0]:
        return False
    return paused or (
        len(before) < 4 and all(one.font == last.font for one in before) and last.font.bold
    )


def _is_ragged(last: Line, line: Line, margin: float) -> bool:
    """Whether a sentence runs on from a line that falls only a little short."""
    nearly_full = last.right - last.left > 0.7 * (margin - last.left)
    return last.text[-1] in ",-" or (nearly_full and last.cells == 1 and last.font == line.font)
