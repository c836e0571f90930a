"""Small files in every format, built on the spot."""

import io
import textwrap
import zipfile

import pytest
from reportlab.pdfgen.canvas import Canvas

from longgraph.reading.files import read_bytes

PLACES = "harbour meadow orchard quarry estuary forest valley island glacier desert".split()  # noqa: SIM905
THINGS = "rainfall traffic soil birds noise water insects light wind frost dust".split()  # noqa: SIM905


class Sheets:
    """Draws a PDF, with `y` counted down from the top of an A4 page."""

    def __init__(self, size=(595, 842), **options):
        self.buffer = io.BytesIO()
        self.height = size[1]
        self.canvas = Canvas(self.buffer, pagesize=size, **options)

    def line(self, x, y, text, size=10, font="Times-Roman"):
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.height - y, text)
        return x + self.canvas.stringWidth(text, font, size)

    def lines(self, x, y, lines, size=10, font="Times-Roman", pitch=1.25):
        for line in lines:
            self.line(x, y, line, size, font)
            y += pitch * size
        return y + size

    def paragraph(self, x, y, text, size=10, font="Times-Roman", width=100):
        return self.lines(x, y, textwrap.wrap(text, width), size, font)

    def heading(self, x, y, text):
        return self.lines(x, y, [text], 13, "Times-Bold")

    def turn_page(self):
        self.canvas.showPage()

    def data(self):
        self.canvas.save()
        return self.buffer.getvalue()

    def read(self, **options):
        return read_bytes(self.data(), "made.pdf", **options)


@pytest.fixture
def sheets():
    return Sheets


@pytest.fixture
def prose():
    """`prose(n)` gives n sentences that no earlier call gave."""
    fresh = (
        f"We measured the {thing} around the {place} on every day of that long season."
        for place in PLACES
        for thing in THINGS
    )
    return lambda count: [next(fresh) for _ in range(count)]


@pytest.fixture
def archive():
    def pack(members):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, content in members.items():
                packed.writestr(name, content)
        return buffer.getvalue()

    return pack


@pytest.fixture
def blocks():
    """`blocks(content, name)` or `blocks(document)` gives (kind, text) pairs."""

    def list_blocks(content, name=None):
        if name:
            content = read_bytes(content.encode() if isinstance(content, str) else content, name)
        return [(block.kind, block.text) for block in content.blocks]

    return list_blocks


@pytest.fixture
def body():
    def sentences(document):
        return [s.text for s in document.sentences if document.blocks[s.block].kind == "body"]

    return sentences
