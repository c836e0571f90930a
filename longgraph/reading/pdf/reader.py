"""Opening a PDF, and saying what could not be read."""

import threading
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath

import pypdfium2
import pypdfium2.raw as pdfium

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.progress import task
from longgraph.reading.assemble import build_document
from longgraph.reading.pdf.layout import find_parts
from longgraph.reading.pdf.line_numbers import LineNumbers
from longgraph.reading.pdf.ocr import recognize
from longgraph.reading.pdf.pages import Page, lay_out
from longgraph.reading.pdf.words import Word, read_words
from longgraph.reading.sections import label_sections
from longgraph.reading.source import Source, check_length

MAX_PAGES = 20_000
# PDFium must never be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()


def read(source: Source) -> Document:
    with _PDFIUM, open_pdf(source) as pdf:
        pages, unread, damaged = _read_pages(pdf, source)
        try:
            stated_title = pdf.get_metadata_value("Title")
        except UnicodeError:
            stated_title = ""
    parts = label_sections(find_parts(pages, stated_title))
    # A scan may carry a filing stamp as real text, so look only after those are gone.
    textless = [number for number in unread if not pages[number - 1].lines]
    warnings = []
    if textless:
        advice = "OCR found none either" if source.ocr else "Pass --ocr to read scanned pages"
        warnings.append(f"no text on {_name_pages(textless)}. {advice}.")
    if damaged:
        warnings.append(f"could not read {_name_pages(damaged)}: the PDF is damaged.")
    if not parts:
        blank = "the PDF's pages are blank: it holds no text."
        raise DocumentError(source.name, " ".join(warnings) or blank)
    return replace(build_document(source.name, parts), warnings=tuple(warnings))


def open_pdf(source: Source) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(source.data, password=source.password)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD and source.password is not None:
            # One --password serves a whole folder, where some files are only copy-protected.
            try:
                return pypdfium2.PdfDocument(source.data)
            except pypdfium2.PdfiumError:
                reason = "the password is wrong. Check --password."
        elif error.err_code == pdfium.FPDF_ERR_PASSWORD:
            reason = "the PDF is encrypted. Pass its password with --password."
        elif error.err_code == pdfium.FPDF_ERR_SECURITY:
            reason = "the PDF is locked by DRM or a certificate. Save an unlocked copy."
        elif b"%PDF-" not in source.data[:1024]:
            reason = "the file is not a PDF, despite its name."
        else:
            reason = "the PDF is damaged or cut short. Get a new copy."
        raise DocumentError(source.name, reason) from error


def _read_pages(
    pdf: pypdfium2.PdfDocument, source: Source
) -> tuple[list[Page], list[int], list[int]]:
    """Return the pages, and the numbers of those that look scanned and of those that are broken."""
    if len(pdf) > MAX_PAGES:
        reason = f"the PDF is over the limit of {MAX_PAGES:,} pages. Split it into parts."
        raise DocumentError(source.name, reason)
    pages: list[Page] = []
    unread, damaged = [], []
    characters = 0
    line_numbers = LineNumbers()
    with task(f"Reading {PurePosixPath(source.name).name}", len(pdf)) as advance:
        for number in range(1, len(pdf) + 1):
            try:
                page = pdf[number - 1]
                words, area = read_words(page), page.get_bbox()
                if _is_garbled(words):
                    words = []
                if _looks_scanned(page, words):
                    unread.append(number)
                    if source.ocr:
                        words = max(recognize(page, source.name), words, key=len)
                page.close()
            except pypdfium2.PdfiumError:
                damaged.append(number)
                words, area = [], (0, 0, 1, 1)
            characters += sum(len(word.text) + 1 for word in words)
            check_length(source.name, characters)
            pages.append(lay_out(number, words, area, line_numbers))
            advance(1)
    return pages, unread, damaged


def _is_garbled(words: list[Word]) -> bool:
    """Whether the fonts hide which characters they draw, so that only OCR can read the page."""
    unknown = sum("\ue000" <= word.text[-1] <= "\uf8ff" or "\ufffd" in word.text for word in words)
    return unknown > max(0.7 * len(words), 10)


def _looks_scanned(page: pypdfium2.PdfPage, words: list[Word]) -> bool:
    if not words:
        return bool(pdfium.FPDFPage_CountObjects(page) > 0)
    if len(words) > 40:
        return False
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], 3))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > 0.6 * width * height)


def _name_pages(numbers: list[int]) -> str:
    ranges = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges)}"
