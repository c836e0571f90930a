import io
import socket
import sys
import textwrap

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from longgraph.errors import DocumentError
from longgraph.reading.files import read_bytes
from longgraph.reading.pdf import ocr, words

ENTRIES = [f"[{n}] Harbour Trust, Annual Survey {n}, Example Press, 201{n}." for n in (1, 2, 3)]


def wrap(sentences, width):
    return textwrap.wrap(" ".join(sentences), width)


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("drawn", ["by columns", "by rows", "backwards"])
def test_columns_are_read_in_order(sheets, prose, body, columns, drawn):
    sentences = prose(24)
    lines = wrap(sentences, 108 // columns)
    height = -(-len(lines) // columns)
    places = [(*divmod(index, height), line) for index, line in enumerate(lines)]
    if drawn != "by columns":
        places.sort(key=lambda place: place[1] if drawn == "by rows" else -place[0])
    pdf = sheets()
    for column, row, line in places:
        pdf.line(50 + column * 500 / columns, 100 + 12 * row, line)
    assert body(pdf.read()) == sentences


def test_a_sentence_is_rejoined_across_heads_footnotes_and_figures(sheets, prose, body, blocks):
    sentences = prose(30)
    lines = wrap(sentences, 90)
    pdf = sheets()
    for page in range(3):
        pdf.line(60, 30, f"Case 21-5 Document 7 Page {page + 1} Filed 03/16/2022", 11, "Helvetica")
        pdf.line(290, 810, str(page + 1))
        pdf.line(60, 100, f"Figure {page + 1}: The {'site ' * page}map.", 9)
        pdf.lines(60, 140, lines[9 * page : 9 * page + 9])
        pdf.line(60, 700, f"{page + 1} A remark{' again' * page} on the instruments we used.", 8)
        pdf.turn_page()
    document = pdf.read()
    assert body(document) == sentences
    assert (
        sorted(kind for kind, _ in blocks(document))
        == ["body"] + ["caption"] * 3 + ["footnote"] * 3
    )
    assert "Case" not in document.text
    crossing = next(s for s in document.sentences if len({box.page for box in s.boxes}) == 2)
    assert crossing.page == 1
    assert all(s.text == document.text[s.start : s.end] for s in document.sentences)


@pytest.mark.parametrize(("x", "step"), [(30, 1), (540, 1), (30, 5)])
def test_line_numbers_are_removed(sheets, prose, body, x, step):
    sentences = prose(32)
    pdf = sheets()
    for number, line in enumerate(wrap(sentences, 85), 1):
        if number % step == 0:
            pdf.line(x, 60 + 24 * number, str(number))
        pdf.line(70, 60 + 24 * number, line, 12)
    document = pdf.read()
    assert body(document) == sentences
    assert len(document.blocks) == 1


def test_a_running_head_that_occurs_once_is_removed(sheets, prose):
    pdf, sentences = sheets(), prose(12)
    pdf.paragraph(60, 130, " ".join(sentences[:6]))
    pdf.turn_page()
    pdf.line(60, 100, "2 Field notes of a season", 9)
    pdf.paragraph(60, 130, " ".join(sentences[6:]))
    assert [sentence.text for sentence in pdf.read().sentences] == sentences


def test_the_numbers_of_a_list_are_kept(sheets, prose):
    pdf = sheets()
    items = [f"{number} {sentence}" for number, sentence in enumerate(prose(6), 1)]
    pdf.lines(60, pdf.paragraph(60, 100, " ".join(prose(4))), items)
    text = pdf.read().text
    assert all(item in text for item in items)


@pytest.mark.parametrize("label", ["heading", "run-in", "none"])
def test_the_parts_of_a_paper(sheets, prose, blocks, label):
    abstract, first, second, appendix = (" ".join(prose(4)) for _ in range(4))
    pdf = sheets()
    pdf.line(150, 80, "A Season of Measurements", 20, "Times-Bold")
    pdf.line(150, 110, "Department of Weather, Example University")
    if label == "heading":
        pdf.heading(60, 140, "Abstract")
    y = pdf.paragraph(60, 165, "Abstract: " * (label == "run-in") + abstract, 9)
    y = pdf.paragraph(60, y, "Keywords: weather, seasons")
    y = pdf.paragraph(60, pdf.heading(60, y, "1 Introduction"), first)
    pdf.line(250, y, "y = ax + b")
    pdf.line(450, y, "(1)")
    y = pdf.paragraph(60, y + 25, second)
    y = pdf.paragraph(60, y, "Table 1: Totals.", 9)
    for row, cells in enumerate([("Site", "Days", "Rain"), ("North", "12", "3.5")]):
        for column, cell in enumerate(cells):
            pdf.line(60 + 90 * column, y + 12 * row, cell, 9)
    y = pdf.paragraph(60, pdf.heading(60, y + 50, "Acknowledgements"), "We thank the port.")
    y = pdf.lines(60, pdf.heading(60, y, "References"), ENTRIES, 9)
    pdf.paragraph(60, pdf.heading(60, y, "Appendix A"), appendix)
    document = pdf.read()
    assert document.title == "A Season of Measurements"
    assert [block for block in blocks(document) if block[0] != "heading"] == [
        ("title", document.title),
        ("other", "Department of Weather, Example University"),
        ("abstract", abstract),
        ("other", "Keywords: weather, seasons"),
        ("body", first),
        ("other", "y = ax + b (1)"),
        ("body", second),
        ("caption", "Table 1: Totals."),
        ("table", "Site | Days | Rain\nNorth | 12 | 3.5"),
        ("other", "We thank the port."),
        *[("reference", entry) for entry in ENTRIES],
        ("body", appendix),
    ]
    sections = {s.section for s in document.sentences if document.blocks[s.block].kind == "body"}
    assert sections == {"1 Introduction", "Appendix A"}


def test_references_below_both_columns_come_after_both(sheets, prose, body, blocks):
    sentences = prose(10)
    lines = wrap(sentences, 52)
    pdf = sheets()
    pdf.lines(50, 100, lines[:8])
    pdf.lines(310, 100, lines[8:])
    pdf.lines(50, pdf.heading(50, 260, "References"), ENTRIES[:2], 8)
    pdf.lines(310, 260, ENTRIES[2:], 8)
    document = pdf.read()
    assert body(document) == sentences
    assert blocks(document)[-3:] == [("reference", entry) for entry in ENTRIES]


def test_a_table_of_contents_is_not_body(sheets, prose, body):
    sentences = prose(5)
    pdf = sheets()
    y = pdf.lines(60, 100, [f"What the {name} shows {'. ' * 30}4" for name in ("map", "survey")])
    pdf.paragraph(60, y + 20, " ".join(sentences))
    assert body(pdf.read()) == sentences


def test_a_footnotes_mark_leaves_no_gap_before_a_comma(sheets, prose, body):
    pdf = sheets()
    y = pdf.paragraph(60, 100, " ".join(prose(12)))
    x = pdf.line(pdf.line(60, y, "We also release the whole Survey"), y - 4, "1", 7)
    pdf.line(x + 2.5, y, ", which holds all that we measured in the season.")
    pdf.line(60, 760, "1 It is kept at the library of the harbour town.", 8)
    assert body(pdf.read())[-1].startswith("We also release the whole Survey, which")


def test_hyphens_initials_and_raised_numbers(sheets, body):
    pdf = sheets()
    pdf.line(60, 112, "T", 32)
    pdf.lines(
        81,
        100,
        [
            "he rule that we give in this report is short and under-",
            "standable to all of its many readers, and it is state-of-",
        ],
    )
    x = pdf.line(60, 125, "the-art work on some 10")
    x = pdf.line(pdf.line(x, 121, "3", 7), 125, " rivers, as was shown.")
    pdf.line(x, 121, "12,13", 7)
    assert body(pdf.read()) == [
        "The rule that we give in this report is short and understandable to all of its many "
        "readers, and it is state-of-the-art work on some 10^3 rivers, as was shown.[12,13]"
    ]


def test_stamps_watermarks_and_shadows_are_left_out(sheets, prose):
    text = " ".join(prose(6))
    pdf = sheets()
    pdf.paragraph(60.4, 100, text)
    pdf.paragraph(60, 100, text)
    pdf.canvas.rotate(45)
    pdf.line(300, 700, "DRAFT", 60)
    pdf.canvas.rotate(45)
    pdf.line(300, 870, "Downloaded from an archive on 3 May")
    assert pdf.read().text == text


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_boxes_cover_their_sentence_on_a_page_turned_any_way(sheets, prose, body, turn):
    sentences = prose(4)
    pdf = sheets((600, 600))
    pdf.canvas.translate(300, 300)
    pdf.canvas.rotate(turn)
    pdf.canvas.translate(-300, -300)
    pdf.lines(60, 100, wrap(sentences, 90), pitch=1.5)
    data = pdf.data()
    document = read_bytes(data, "a.pdf")
    assert body(document) == sentences
    page = pypdfium2.PdfDocument(data)[0].get_textpage()
    for sentence in document.sentences:
        inside = [page.get_text_bounded(b.left, b.bottom, b.right, b.top) for b in sentence.boxes]
        assert " ".join(inside).split() == sentence.text.split()


def test_slides(sheets, blocks):
    pdf = sheets((720, 405))
    for heading, point in [("Tides", "A talk for the port"), ("Results", "• Floods are rarer now")]:
        pdf.line(40, 60, heading, 36, "Helvetica")
        pdf.line(40, 200, point, 22, "Helvetica")
        pdf.turn_page()
    assert blocks(pdf.read())[-2:] == [("heading", "Results"), ("body", "• Floods are rarer now")]


def test_surrogates_and_nuls_from_a_font_are_dropped(sheets, monkeypatch):
    pdf = sheets()
    pdf.line(60, 100, "Odd c#o@des and an elephant <> here.")
    text = words._TextPage.text
    odd = str.maketrans("#@<>", "\0\ud800\ud83d\udc18")
    monkeypatch.setattr(words._TextPage, "text", lambda page: text(page).translate(odd))
    assert pdf.read().text == "Odd codes and an elephant 🐘 here."


def test_passwords(sheets):
    def locked(password):
        pdf = sheets(encrypt=StandardEncryption(password, "owner", canCopy=0))
        pdf.line(60, 100, "The vault is open.")
        return pdf.data()

    with pytest.raises(DocumentError, match=r"encrypted.*--password"):
        read_bytes(locked("key"), "a.pdf")
    with pytest.raises(DocumentError, match="password is wrong"):
        read_bytes(locked("key"), "a.pdf", password="other")
    for lock, password in [("key", "key"), ("", None), ("", "for another file")]:
        assert read_bytes(locked(lock), "a.pdf", password=password).text == "The vault is open."


def test_a_pdf_cut_short(sheets):
    pdf = sheets()
    pdf.line(60, 100, "Some text.")
    with pytest.raises(DocumentError, match="cut short"):
        read_bytes(pdf.data()[:400], "a.pdf")


def add_scan(pdf, image=None):
    pdf.canvas.drawImage(ImageReader(image or Image.new("L", (8, 8), 200)), 0, 0, 595, pdf.height)
    pdf.turn_page()


def test_scanned_pages_are_named_even_under_a_filing_stamp(sheets, prose):
    pdf = sheets()
    for page in range(1, 6):
        pdf.line(60, 30, f"Case 21-5 Page {page}")
        if page in (2, 3, 5):
            add_scan(pdf)
        else:
            pdf.paragraph(60, 300, " ".join(prose(4)))
            pdf.turn_page()
    assert pdf.read().warnings == ("no text on pages 2-3, 5. Pass --ocr to read scanned pages.",)


def test_a_scan_alone_points_to_ocr_and_ocr_to_its_extra(sheets, monkeypatch):
    pdf = sheets()
    add_scan(pdf)
    data = pdf.data()
    with pytest.raises(DocumentError, match=r"no text on page 1.*--ocr"):
        read_bytes(data, "a.pdf")
    ocr._engine.cache_clear()
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(DocumentError, match=r"pip install '\.\[ocr\]'"):
        read_bytes(data, "a.pdf", ocr=True)


def test_ocr_reads_a_scan_without_the_network(sheets, body, monkeypatch):
    pytest.importorskip("rapidocr")
    monkeypatch.delattr(socket, "getaddrinfo")
    monkeypatch.setattr(ocr, "_PIXELS", 800)
    original = sheets((595, 400))
    original.lines(60, 150, ["The harbour closes at night and", "opens again in the morning."], 24)
    scan = sheets((595, 400))
    add_scan(scan, pypdfium2.PdfDocument(io.BytesIO(original.data()))[0].render().to_pil())
    document = scan.read(ocr=True)
    assert body(document) == ["The harbour closes at night and opens again in the morning."]
    assert document.sentences[0].boxes[0].left == pytest.approx(60, abs=8)
    assert not document.warnings
