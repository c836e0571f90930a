import io
import json
import textwrap

import lxml.html
import numpy as np
import pypdf
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from longgraph import UsageError, read
from longgraph.reading.source import Source
from longgraph.views.highlighted_pdf import highlighted_pdf
from longgraph.views.output_file import check_output, write_output

SENTENCES = [
    "The river divides the town, and three bridges have crossed it since the last century.",
    "Floods damaged two arches of the oldest bridge during the storms of last winter.",
    "Engineers inspected every pier in the spring and found that the gravel had gone.",
    "Repairs will cost four million pounds, of which the council has agreed to pay half.",
    "A ferry will carry people across the water for as long as the bridge stays closed.",
]


def make_pdf(path, rotate=0, sideways=False, crop=None, password=None):
    """Write SENTENCES over two pages. The fourth runs from one page to the next."""
    lines, drawn = textwrap.wrap(" ".join(SENTENCES), 60), io.BytesIO()
    canvas = Canvas(drawn, (600, 600))
    for part in (lines[:5], lines[5:]):
        if sideways:
            canvas.transform(0, 1, -1, 0, 600, 0)
        text = canvas.beginText(120, 400)
        text.textLines(part)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    writer = pypdf.PdfWriter(clone_from=drawn)
    for page in writer.pages:
        page.rotate(rotate)
        page.cropbox = pypdf.generic.RectangleObject(crop or page.mediabox)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(path)
    return path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def annotations(data, password=None):
    pages = pypdf.PdfReader(io.BytesIO(data), password=password).pages
    return [[each.get_object() for each in page.get("/Annots", [])] for page in pages]


def letters_under_yellow(data, password):
    """Render each page, and read the characters that lie on a highlight."""
    found = ""
    for page in pypdfium2.PdfDocument(data, password=password):
        bitmap, text = page.render(rev_byteorder=True), page.get_textpage()
        pixels = bitmap.to_numpy().astype(int)
        yellow = pixels[..., 0] - pixels[..., 2] > 40
        for at in range(text.count_chars()):
            left, bottom, right, top = text.get_charbox(at)
            x, y = bitmap.get_posconv(page).to_bitmap((left + right) / 2, (bottom + top) / 2)
            if np.any(yellow[y - 1 : y + 2, x - 1 : x + 2]):
                found += text.get_text_range(at, 1)
    return sorted("".join(found.split()))


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"rotate": 90},
        {"rotate": 180, "crop": (80, 200, 560, 500)},
        {"rotate": 90, "sideways": True},
        {"crop": (100, 250, 520, 480)},
        {"password": "sesame"},
        {"password": ""},
    ],
    ids=str,
)
def test_highlights_cover_their_sentences_and_no_other(tmp_path, form):
    path, password = make_pdf(tmp_path / "a.pdf", **form), form.get("password")
    sentences = read(path, password=password).sentences
    assert [sentence.text for sentence in sentences] == SENTENCES

    copy = highlighted_pdf(Source("a.pdf", path.read_bytes(), password), sentences[1::2])

    assert letters_under_yellow(copy, password) == sorted("".join(SENTENCES[1::2]).replace(" ", ""))
    first, second = annotations(copy, password)
    assert [each["/Contents"] for each in first + second] == [*SENTENCES[1::2], SENTENCES[3]]
    assert all(each["/Subtype"] == "/Highlight" and "/AP" in each for each in first + second)
    assert pypdf.PdfReader(io.BytesIO(copy)).is_encrypted == (password is not None)


@pytest.mark.parametrize(
    "options", [["--top", 2], ["--words", 20], ["--about", "ferry", "--top", 1]], ids=str
)
def test_both_kinds_of_copy_mark_the_summary_that_is_printed(cli, tmp_path, options):
    path = make_pdf(tmp_path / "a.pdf")
    original = path.read_bytes()
    plain = cli("summarize", path, "--json", *options).stdout
    summary = [span["text"] for span in json.loads(plain)["sentences"]]
    for name in ("out.PDF", "out.html"):
        result = cli("summarize", path, "--json", "--highlight", tmp_path / name, *options)
        assert (result.exit_code, result.stdout) == (0, plain)

    marks = annotations((tmp_path / "out.PDF").read_bytes())
    assert list(dict.fromkeys(each["/Contents"] for page in marks for each in page)) == summary
    page = lxml.html.parse(tmp_path / "out.html").getroot()
    targets = [page.get_element_by_id(link[1:]) for link in page.xpath("//nav/a/@href")]
    assert [target.text for target in targets] == summary
    assert len(page.xpath("//main//*[starts-with(@title, 'score')]")) == len(SENTENCES)
    assert path.read_bytes() == original
    assert names(tmp_path) == ["a.pdf", "out.PDF", "out.html"]


def test_the_shaded_page_holds_the_whole_text_as_text(cli, report, markup, browse):
    output = report.with_suffix(".html")
    assert cli("summarize", "-", "--highlight", output, stdin=report.read_bytes()).exit_code == 0
    seen = browse(
        output,
        """
        document.querySelector("nav a").click();
        const shaded = [...document.querySelectorAll("main [title]")];
        return {
          text: textOf("main"),
          followed: textOf("nav a").includes(textOf("mark:target")),
          shades: new Set(shaded.map((each) => getComputedStyle(each).backgroundColor)).size,
        };
        """,
    )
    assert seen["text"].split() == report.read_text(encoding="utf-8").split()
    assert markup in seen["text"]
    assert seen["followed"]
    assert seen["shades"] > 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.pdf report.txt --highlight out.html", "one document"),
        ("folder --highlight out.html", "one document"),
        ("report.txt --highlight out.pdf", "not a PDF file"),
        ("- --highlight out.pdf", "not a PDF file"),
        ("a.pdf --highlight out.docx", "must end in"),
        ("a.pdf --highlight missing/out.pdf", "no folder"),
        ("a.pdf --highlight taken.pdf", "not an ordinary file"),
        ("a.pdf --highlight a.pdf", "is the input"),
        ("a.pdf --highlight folder/../a.pdf", "is the input"),
        ("a.pdf --highlight soft.pdf", "is the input"),
        ("soft.pdf --highlight hard.html", "is the input"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(cli, report, monkeypatch, arguments, cause):
    folder = report.parent
    monkeypatch.chdir(folder)
    original = make_pdf(folder / "a.pdf").read_bytes()
    (folder / "folder").mkdir()
    (folder / "taken.pdf").mkdir()
    (folder / "soft.pdf").symlink_to("a.pdf")
    (folder / "hard.html").hardlink_to("a.pdf")
    before = names(folder)

    result = cli("summarize", *arguments.split(), "--model", "no-such-model")

    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert (names(folder), (folder / "a.pdf").read_bytes()) == (before, original)


def test_the_file_behind_standard_input_is_an_input_too(tmp_path, monkeypatch):
    page = tmp_path / "a.html"
    page.write_text("<p>Mine.</p>")
    with page.open() as stream, pytest.raises(UsageError, match="is the input"):
        monkeypatch.setattr("sys.stdin", stream)
        check_output(page, [".html"], "-")


def test_an_output_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    output = tmp_path / "out.html"
    output.touch(0o600)
    write_output(output, b"first")
    assert output.stat().st_mode & 0o777 == 0o600

    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(output), "replace", fail)
    with pytest.raises(UsageError, match="No space"):
        write_output(output, b"second")
    assert (output.read_bytes(), names(tmp_path)) == (b"first", ["out.html"])
