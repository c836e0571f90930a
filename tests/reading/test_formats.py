import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longgraph.errors import DocumentError
from longgraph.reading import office
from longgraph.reading.files import SUFFIXES, read, read_bytes

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ENTRY = "Harbour Trust. Annual Survey. Example Press, 2019."


def test_markdown(blocks):
    text = f"""---
title: "Tides: a guide"
---
## Abstract
Tides rise twice a day.

## Use
Run *the* [tool](https://example.org) with <b>care</b>.[^1] It costs $5, or $HOME and $PATH.

```sh
# not a heading
```

| Port | Range |
| --- | --- |
| North | 4 m |

## References
- {ENTRY}

[^1]: Only at night.
"""
    assert read_bytes(text.encode(), "a.md").title == "Tides: a guide"
    assert blocks(text, "a.md") == [
        ("heading", "Abstract"),
        ("abstract", "Tides rise twice a day."),
        ("heading", "Use"),
        ("body", "Run the tool with care. It costs $5, or $HOME and $PATH."),
        ("code", "# not a heading"),
        ("table", "Port | Range\nNorth | 4 m"),
        ("heading", "References"),
        ("reference", ENTRY),
        ("footnote", "Only at night."),
    ]


def test_markdown_keeps_the_text_after_a_tag_that_it_only_mentions(blocks):
    found = blocks("Avoid <script> in [bold] pages.\n\n<style>\n\nStill here.", "a.md")
    assert found[0] == ("body", "Avoid <script> in [bold] pages.")
    assert "Still here." in found[-1][1]


def test_numbered_clauses_have_headings(blocks):
    assert blocks("1. Payment Terms\n    1. Fees are due monthly.\n", "a.md") == [
        ("heading", "Payment Terms"),
        ("body", "Fees are due monthly."),
    ]


def test_words_that_only_look_like_back_matter_stay_body(prose, blocks):
    first, second = " ".join(prose(2)), " ".join(prose(2))
    found = blocks(f"## Funding\n{first}\n## References\n{second}", "report.md")
    assert [text for kind, text in found if kind == "body"] == [first, second]


def test_html_keeps_the_main_text(prose, blocks):
    first, second = " ".join(prose(4)), " ".join(prose(4))
    page = f"""<html><head><title>Tides | Site</title><script>var a = 1;</script></head><body>
    <nav><a href="/">Home</a></nav><div class="sidebar"><a href="/x">Our shop</a></div>
    <article><h1>Tides</h1><p>{first}<sup><a href="#n">[1]</a></sup></p><p hidden>Secret.</p>
    <h2>Range</h2><pre>a  = 10</pre><p>{second} It is 10<sup>3</sup>.</p></article>
    <footer>Cookies and other matters are explained on another page of this site.</footer>"""
    assert blocks(page, "a.html") == [
        ("title", "Tides"),
        ("body", first),
        ("heading", "Range"),
        ("code", "a  = 10"),
        ("body", f"{second} It is 10^3."),
    ]


def test_docx(archive, blocks):
    def run(text, style=""):
        return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    def relation(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>'
        )

    paragraphs = [
        run("Abstract", "<w:b/>"),
        run("A lease in brief."),
        run("Rent", "<w:b/>"),
        f"{run('Pay within ')}<w:del><w:r><w:delText>ninety</w:delText></w:r></w:del>"
        f"<w:ins>{run('10')}<w:r><w:noBreakHyphen/></w:r>{run('20')}</w:ins>{run(' days.')}"
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
    ]
    text = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    note = f'<w:footnote w:id="2"><w:p>{run("Working days.")}</w:p></w:footnote>'
    members = {
        "_rels/.rels": relation("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": relation("footnotes", "footnotes.xml"),
        "word/document.xml": f"<w:document {W}><w:body>{text}</w:body></w:document>",
        "word/footnotes.xml": f"<w:footnotes {W}>{note}</w:footnotes>",
    }
    assert blocks(archive(members), "a.docx") == [
        ("heading", "Abstract"),
        ("abstract", "A lease in brief."),
        ("heading", "Rent"),
        ("body", "Pay within 10-20 days."),
        ("footnote", "Working days."),
    ]


def test_odt_rtf_and_epub(archive, blocks):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text")
    )
    odt = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<office:document-content {spaces}><office:body><office:text>"
        '<text:h text:outline-level="1">1 Rent</text:h><text:p>The café pays.</text:p>'
        "</office:text></office:body></office:document-content>",
    }
    epub = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles>'
        "</container>",
        "a.opf": '<package><manifest><item id="c" href="c.xhtml" media-type="application/xhtml+xml"'
        '/></manifest><spine><itemref idref="c"/></spine></package>',
        "c.xhtml": "<html><body><h1>1 Rent</h1><p>The café pays.</p></body></html>",
    }
    rtf = r"{\rtf1\ansi {\b 1 Rent}\par The caf\'e9 pays.\par}"
    for content, name in [(archive(odt), "a.odt"), (archive(epub), "a.epub"), (rtf, "a.rtf")]:
        assert blocks(content, name) == [("heading", "1 Rent"), ("body", "The café pays.")]


def test_an_archive_that_expands_too_far_is_refused(archive, monkeypatch):
    monkeypatch.setattr(office, "MAX_EXPANDED_BYTES", 1_000_000)
    with pytest.raises(DocumentError, match="limit of 1 MB"):
        read_bytes(archive({"word/document.xml": " " * 2_000_000}), "a.docx")


def test_latex(tmp_path, blocks):
    (tmp_path / "part.tex").write_text("\\section{Range}\\label{r}\nIt is $\\alpha$ metres.")
    (tmp_path / "a.tex").write_text(r"""\documentclass{article}
\newcommand{\tool}{TideKit}\newcommand{\strong}[1]{\textbf{#1}}
\title{Tides}
\begin{document}\maketitle
\begin{abstract}Tides rise.\end{abstract}
\section{Use} % a remark
\tool{} saves 5\% at the \href{https://example.org}{caf\'e}~\cite{a}.\footnote{At night.}
See \strong{Section}~\ref{r}.
\begin{equation}x = 1\end{equation}
\begin{figure}[t]\includegraphics[width=2cm]{a.png}\caption{A wave.}\end{figure}
\input{part}
\begin{thebibliography}{9}\bibitem{a} Harbour Trust, 2019.\end{thebibliography}
\end{document}""")
    assert blocks(read(tmp_path / "a.tex")) == [
        ("title", "Tides"),
        ("abstract", "Tides rise."),
        ("heading", "Use"),
        ("body", "TideKit saves 5% at the café. See Section 2."),
        ("footnote", "At night."),
        ("other", "x = 1"),
        ("caption", "A wave."),
        ("heading", "Range"),
        ("body", "It is α metres."),
        ("reference", "Harbour Trust, 2019."),
    ]


def test_markdown_markers_work_before_no_break_spaces(blocks):
    text = "# Seed rules\n\n- Borrow in spring.\n- Return in autumn.\n\n1. Dry them well."
    clean, copied = (read_bytes(t.encode(), "a.md") for t in (text, text.replace(" ", "\xa0")))
    assert copied.title == "Seed rules" and blocks(copied) == blocks(clean)


def test_latex_includes_nothing_from_outside_its_folder(tmp_path):
    (tmp_path / "private.tex").write_text("Private words.")
    folder = tmp_path / "paper"
    folder.mkdir()
    (folder / "link.tex").symlink_to(tmp_path / "private.tex")
    (folder / "a.tex").write_text(r"Public words. \input{../private}\input{link}\input{a}")
    document = read(folder / "a.tex")
    assert "Private" not in document.text
    assert document.text.count("Public") == 1
    assert len(document.warnings) == 2


def test_latex_without_a_folder_does_not_call_its_parts_missing():
    [warning] = read_bytes(rb"Public words. \input{part}", "a.tex").warnings
    assert "a document of its own" in warning


def test_jats_without_external_entities(tmp_path, blocks):
    (tmp_path / "private.txt").write_text("Private words.")
    text = f"""<?xml version="1.0"?>
    <!DOCTYPE article [<!ENTITY out SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>
    <article><front><article-meta><title-group><article-title>Tides</article-title></title-group>
    <abstract><p>Tides rise.</p></abstract></article-meta></front>
    <body><sec><label>1</label><title>Range</title><p>It is <fig><label>Figure 1.</label>
    <caption><p>A wave.</p></caption></fig>large.</p><p>&out;</p></sec></body>
    <back><ref-list><ref><mixed-citation>{ENTRY}</mixed-citation></ref></ref-list></back>
    <sub-article><body><p>A review.</p></body></sub-article></article>"""
    assert blocks(text, "a.nxml") == [
        ("title", "Tides"),
        ("abstract", "Tides rise."),
        ("heading", "Range"),
        ("body", "It is large."),
        ("caption", "Figure 1. A wave."),
        ("body", "&out;"),
        ("reference", ENTRY),
    ]


def test_subtitles(blocks):
    srt = (
        "1\n00:00:01,000 --> 00:00:02,000\n[music]\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\nThe tide <i>comes</i>\n\n"
        "3\n00:00:03,000 --> 00:00:04,000\nin at\n12\n"
    )
    assert blocks(srt, "a.srt") == [("body", "The tide comes in at 12")]
    vtt = (
        "WEBVTT\n\nNOTE unseen\n\nfirst\n00:01.000 --> 00:02.000 align:left\n<v Host>Salt &amp;\n\n"
        "00:02.000 --> 00:03.000\n<v Host>sand.\n\n00:03.000 --> 00:04.000\n<v Guest>Yes.\n"
    )
    assert blocks(vtt, "a.vtt") == [("body", "Host: Salt & sand."), ("body", "Guest: Yes.")]


MARKUP = r"""<p> </p> <table> <td> <li> <ol> <h1> <pre> <sup> <br> # ``` --- | [^1] $$ $ { } \ % &
\item \section \begin{tabular} \end{document} \footnote \frac \verb \href Abstract References
Contents word. 1."""
PIECES = [*MARKUP.split(), " ", "\n", "\n\n"]


@settings(max_examples=40)
@pytest.mark.parametrize("suffix", [".md", ".html", ".tex", ".srt"])
@given(text=st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_or_refused(suffix, text):
    cue = "00:01.000 --> 00:02.000\n" * (suffix == ".srt")
    try:
        document = read_bytes((cue + text).encode("utf-8-sig"), f"any{suffix}")
    except DocumentError as error:
        assert error.source == f"any{suffix}"
    else:
        assert all(s.text == document.text[s.start : s.end] != "" for s in document.sentences)


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
@pytest.mark.parametrize("content", [b"", b" \n\t\n", bytes(range(256)) * 8], ids=["0", "1", "2"])
def test_a_file_without_text_is_refused(suffix, content):
    with pytest.raises(DocumentError, match=r"empty|no text|binary|not a PDF|damaged"):
        read_bytes(content, f"any{suffix}")
