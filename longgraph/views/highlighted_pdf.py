"""A copy of a PDF with a highlight annotation on each of some sentences."""

import ctypes
import io
from collections import defaultdict
from collections.abc import Sequence

import pypdfium2
import pypdfium2.raw as pdfium

from longgraph.document import Box, Sentence
from longgraph.errors import DocumentError
from longgraph.reading.pdf.reader import open_pdf
from longgraph.reading.source import Source

_YELLOW = (255, 226, 92, 255)


def highlighted_pdf(source: Source, sentences: Sequence[Sentence]) -> bytes:
    """Return the PDF with `sentences` marked. An encrypted one stays encrypted."""
    marks: dict[int, list[tuple[str, list[Box]]]] = defaultdict(list)
    for sentence in sentences:
        for number in {box.page for box in sentence.boxes}:
            marks[number].append((sentence.text, [b for b in sentence.boxes if b.page == number]))
    copy = io.BytesIO()
    try:
        with open_pdf(source) as pdf:
            for number, on_page in marks.items():
                page = pdf[number - 1]
                for text, lines in on_page:
                    _annotate(page, text, lines)
                # Drawing makes PDFium store each highlight's appearance, which some viewers need.
                page.render(scale=8 / max(page.get_size()))
            pdf.save(copy)
    except pypdfium2.PdfiumError as error:
        reason = "no highlighted copy of this PDF can be made. Highlight into an .html file."
        raise DocumentError(source.name, reason) from error
    return copy.getvalue()


def _annotate(page: pypdfium2.PdfPage, text: str, lines: list[Box]) -> None:
    annotation = pdfium.FPDFPage_CreateAnnot(page, pdfium.FPDF_ANNOT_HIGHLIGHT)
    pdfium.FPDFAnnot_SetColor(annotation, pdfium.FPDFANNOT_COLORTYPE_Color, *_YELLOW)
    pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_PRINT)
    for line in lines:
        # Viewers expect this zigzag, although the standard describes a ring.
        top = (line.left, line.top, line.right, line.top)
        bottom = (line.left, line.bottom, line.right, line.bottom)
        pdfium.FPDFAnnot_AppendAttachmentPoints(annotation, pdfium.FS_QUADPOINTSF(*top, *bottom))
    around = pdfium.FS_RECTF(
        min(line.left for line in lines),
        max(line.top for line in lines),
        max(line.right for line in lines),
        min(line.bottom for line in lines),
    )
    pdfium.FPDFAnnot_SetRect(annotation, around)
    for key, value in ((b"T", "longgraph"), (b"Contents", text)):
        wide = ctypes.create_string_buffer(f"{value}\0".encode("utf-16-le", "replace"))
        pdfium.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, pdfium.FPDF_WIDESTRING))
    pdfium.FPDFPage_CloseAnnot(annotation)
