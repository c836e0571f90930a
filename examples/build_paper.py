"""Typeset paper.source, whose lines read "style: text", as corpus/cool-roofs.pdf."""

from itertools import groupby
from pathlib import Path

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    FrameBreak,
    NextPageTemplate,
    PageTemplate,
    Paragraph,
    Table,
)

HERE = Path(__file__).parent
WIDTH, HEIGHT = A4
MARGIN, GUTTER, HEAD = 64, 18, 110
COLUMN = (WIDTH - 2 * MARGIN - GUTTER) / 2


def style(font, size, **more):
    return ParagraphStyle("", fontName=f"Times-{font}", fontSize=size, leading=1.22 * size, **more)


STYLES = {
    "title": style("Bold", 17, alignment=TA_CENTER, spaceAfter=12),
    "byline": style("Italic", 10.5, alignment=TA_CENTER, spaceAfter=3),
    "label": style("Bold", 12, alignment=TA_CENTER, spaceAfter=6),
    "abstract": style("Roman", 9.5, alignment=TA_JUSTIFY, leftIndent=12, rightIndent=12),
    "heading": style("Bold", 12, spaceBefore=12, spaceAfter=6, keepWithNext=True),
    "subheading": style("Bold", 10.5, spaceBefore=8, spaceAfter=4, keepWithNext=True),
    "body": style("Roman", 10.5, alignment=TA_JUSTIFY, firstLineIndent=12),
    "caption": style("Roman", 9, spaceBefore=6, spaceAfter=12),
    "reference": style("Roman", 9, leftIndent=14, firstLineIndent=-14, spaceAfter=3),
}
TABLE = [
    ("FONT", (0, 0), (-1, -1), "Times-Roman", 9),
    ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"),
    ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black"),
]


def frame(left, bottom, width, height):
    return Frame(left, bottom, width, height, leftPadding=0, rightPadding=0)


def columns(height):
    return [frame(MARGIN + n * (COLUMN + GUTTER), MARGIN, COLUMN, height) for n in range(2)]


def decorate(canvas, document):
    canvas.setFont("Times-Italic", 8.5)
    canvas.drawString(MARGIN, HEIGHT - 44, "Example Papers in Building Science (fictional)")
    canvas.drawCentredString(WIDTH / 2, 40, str(document.page))


def story(lines):
    yield NextPageTemplate("later")
    for name, group in groupby(lines, lambda line: line[0]):
        texts = [text for _, text in group]
        if name == "row":
            yield Table([text.split(" | ") for text in texts], style=TABLE, spaceBefore=10)
        else:
            yield from (Paragraph(text, STYLES[name]) for text in texts)
        if name == "byline":
            yield FrameBreak()


def main():
    source = (HERE / "paper.source").read_text(encoding="utf-8")
    lines = [line.split(": ", 1) for line in source.splitlines()]
    height = HEIGHT - 2 * MARGIN
    head = frame(MARGIN, HEIGHT - MARGIN - HEAD, WIDTH - 2 * MARGIN, HEAD)
    BaseDocTemplate(
        str(HERE / "corpus" / "cool-roofs.pdf"),
        pagesize=A4,
        title=lines[0][1],
        invariant=True,
        pageTemplates=[
            PageTemplate("first", [head, *columns(height - HEAD)], onPage=decorate),
            PageTemplate("later", columns(height), onPage=decorate),
        ],
    ).build(list(story(lines)))


if __name__ == "__main__":
    main()
