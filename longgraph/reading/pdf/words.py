"""A page's words, with their places and fonts, from PDFium."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from statistics import median
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from longgraph.reading.characters import printable

# PDFium puts this code, and no line break, in place of a hyphen at the end of a line.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|[.+-]B[dI]?(?:$|\+)", re.IGNORECASE)
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|cmtt|sftt|xtt|lmtt|typewriter|nimbusmon"
)
_MATH = re.compile(r"math|cmmi|cmsy|cmex|msbm|msam|[tp]x(?:mi|sy|ex)|mtmi|mtsy|symbol")
# Older TeX fonts draw an accent and its letter as two glyphs.
_ACCENTS = dict(
    zip("´¨ˆ˜ˇ˘˚˝¸", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0327", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}]|(?<=[a-z])`(?=[aeiou]))([A-Za-zı])")


# Without a map to Unicode, their ligatures come as the control codes of TeX's two encodings.
_LIGATURES = dict(zip("\x0b↵\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
_LOOSE_LIGATURE = re.compile("[{0}](?=[a-z])|(?<=[A-Za-z])[{0}]".format("".join(_LIGATURES)))


class Font(NamedTuple):
    name: str
    bold: bool = False
    monospaced: bool = False
    math: bool = False


@dataclass(slots=True)
class Word:
    """A run of characters in one style, placed as if its page were turned to read it upright.

    `base` is the baseline and grows downwards. `turn` counts quarter turns anticlockwise.
    `glued` says that no space comes before it.
    """

    text: str
    left: float
    right: float
    base: float
    size: float
    font: Font
    turn: int = 0
    glued: bool = False


def upright(x: float, y: float, turn: int) -> tuple[float, float]:
    """Map a point of the page to (along, down) for text at this turn. It is its own inverse."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


class _Style(NamedTuple):
    font: Font
    size: float
    turn: int
    hidden: bool


class _TextPage:
    """PDFium's calls cost more than all the layout work, so most words need only their ends."""

    def __init__(self, handle: object) -> None:
        self.handle = handle
        self.styles: dict[bytes, _Style | None] = {}
        self.fonts: dict[bytes, Font] = {}
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.rect, self.matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()

    def text(self) -> str:
        count = max(pdfium.FPDFText_CountChars(self.handle), 0)
        codes = map(pdfium.FPDFText_GetUnicode, repeat(self.handle), range(count))
        return "".join([chr(code) if code < 0x110000 else "\0" for code in codes])

    def style(self, index: int) -> _Style | None:
        """Return None for slanting text, which is a watermark or a label in a figure."""
        item = pdfium.FPDFText_GetTextObject(self.handle, index)
        key = bytes(item)
        if key not in self.styles:
            matrix = self.matrix
            pdfium.FPDFText_GetMatrix(self.handle, index, matrix)
            size = pdfium.FPDFText_GetFontSize(self.handle, index)
            turns = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
            # The height across the baseline, which a slant that imitates italics leaves alone.
            area = matrix.a * matrix.d - matrix.b * matrix.c
            size = abs(size * area) / (math.hypot(matrix.a, matrix.b) or 1)
            self.styles[key] = None
            if item and 0 < size < math.inf and abs(turns - round(turns)) < 0.1:
                mode = pdfium.FPDFTextObj_GetTextRenderMode(item)
                hidden = mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
                font = self._font(pdfium.FPDFTextObj_GetFont(item))
                self.styles[key] = _Style(font, max(round(size, 1), 0.1), round(turns) % 4, hidden)
        return self.styles[key]

    def _font(self, handle: ctypes.Array[ctypes.c_char]) -> Font:
        key = bytes(handle)
        if key not in self.fonts:
            buffer = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
            name = re.sub(r"^[A-Z]{6}\+|\+\w{2}$", "", buffer.value.decode("latin-1"))
            self.fonts[key] = Font(
                name,
                bool(_BOLD.search(name)),
                bool(_MONOSPACED.search(name.lower())),
                bool(_MATH.search(name.lower())),
            )
        return self.fonts[key]

    def extent(self, index: int, turn: int) -> tuple[float, float, float]:
        """Return the left, right and baseline of a character."""
        rect = self.rect
        pdfium.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        pdfium.FPDFText_GetLooseCharBox(self.handle, index, rect)
        left, base = upright(self.x.value, self.y.value, turn)
        return left, (rect.right, rect.top, -rect.left, -rect.bottom)[turn], base

    def runs(self, start: int, end: int) -> Iterator[tuple[int, int, _Style, float, float, float]]:
        """Halve a range of characters until each piece has one style and one baseline."""
        style = self.style(start)
        single = end - start == 1
        if single or style == self.style(end - 1):
            if style is None:
                return
            left, right, base = self.extent(start, style.turn)
            left2, right2, base2 = (
                (left, right, base) if single else self.extent(end - 1, style.turn)
            )
            left, right = min(left, left2), max(right, right2)
            dense = right - left < 1.2 * max(style.size, right2 - left2) * (end - start)
            if single or (abs(base - base2) < 0.2 * style.size and dense):
                yield start, end, style, left, right, base
                return
        middle = (start + end) // 2
        yield from self.runs(start, middle)
        yield from self.runs(middle, end)


def read_words(page: pypdfium2.PdfPage) -> list[Word]:
    """Return the words inside the page's visible area, in the order in which they are drawn."""
    words: list[Word] = []
    hidden: list[Word] = []
    text_page = page.get_textpage()
    try:
        reader = _TextPage(text_page.raw)
        text = _LOOSE_LIGATURE.sub(lambda match: _LIGATURES[match[0]], reader.text())
        for match in _WORD.finditer(text):
            last = None
            for start, end, style, left, right, base in reader.runs(*match.span()):
                near = last is not None and -style.size < left - last.right < 0.5 * style.size
                if (
                    last
                    and near
                    and (last.font, last.size, last.turn) == style[:3]
                    and abs(last.base - base) < 0.2 * style.size
                ):
                    last.text += text[start:end]
                    last.right = max(last.right, right)
                    continue
                last = Word(
                    text[start:end], left, right, base, style.size, style.font, style.turn, near
                )
                words.append(last)
                if style.hidden:
                    hidden.append(last)
    finally:
        text_page.close()
    for word in words:
        if not (word.text.isascii() and word.text.isprintable()):
            word.text = _clean(word.text)
    _calibrate(words)
    even_sizes(hidden)
    left, bottom, right, top = page.get_bbox()
    return [
        word
        for word in words
        if word.text
        and left - 5 <= (at := upright(word.left, word.base, word.turn))[0] <= right + 5
        and bottom - 5 <= at[1] <= top + 5
    ]


def _clean(text: str) -> str:
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    if text.endswith(("\x02", "\ufffe", "\xad")):
        text = text[:-1] + "-"
    text = _LOOSE_ACCENT.sub(
        lambda match: match[2].replace("ı", "i") + _ACCENTS.get(match[1], "\u0300"), text
    )
    return unicodedata.normalize("NFC", printable(text))


def _calibrate(words: list[Word]) -> None:
    """Bitmap fonts state a size in units of their own, so take theirs from their letters' width."""
    styles = defaultdict(list)
    for word in words:
        styles[word.font, word.size].append(word)
    for (_, size), group in styles.items():
        width = sum(word.right - word.left for word in group) / (
            sum(len(w.text) for w in group) or 1
        )
        if width > 2.5 * size or 0 < width < (0.1 if len(group) > 20 else 0.03) * size:
            for word in group:
                word.size = max(round(2.1 * width), 1)


def even_sizes(words: list[Word]) -> None:
    """OCR guesses each word's size. Give the usual size to all that are near it."""
    if words:
        usual = round(median(word.size for word in words), 1)
        for word in words:
            if 0.75 * usual < word.size < 1.3 * usual:
                word.size = usual
