import textwrap

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from longgraph.errors import DocumentError
from longgraph.reading.characters import spell_ligatures
from longgraph.reading.files import read_bytes


def read(text):
    return read_bytes(text.encode(), "notes.txt")


@pytest.mark.parametrize("width", [40, 72, 100])
def test_a_hard_wrap_ends_no_sentence(prose, body, width):
    sentences = prose(9)
    document = read(textwrap.fill(" ".join(sentences), width))
    assert body(document) == sentences
    assert len(document.blocks) == 1


@pytest.mark.parametrize(
    "items",
    [
        ["buy milk", "call the plumber about the sink", "renew passport"],
        ["Budget approved for the second quarter", "Hiring is paused until the audit ends", "Ok"],
        ["- first point of the meeting", "- second point of the meeting", "- third"],
    ],
)
@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_notes_stand_alone(body, items, separator):
    assert body(read(separator.join(items))) == items


def test_capitals_and_acronyms_make_no_heading(prose, blocks):
    warranty = (
        "THE SELLER GIVES NO WARRANTY OF ANY KIND, AND THE BUYER TAKES THE GOODS AS THEY ARE."
    )
    texts = [warranty, "ALL SALES ARE FINAL.", "我们使用GPU来训练这个模型，效果很好", *prose(1)]
    wrapped = "\n\n".join(textwrap.fill(text, 60) for text in texts)
    assert blocks(read(wrapped)) == [("body", text) for text in texts]


def test_speakers_make_no_heading(prose):
    document = read("\n".join(["Chair: Good morning.", "Clerk: Why", "Chair: " + prose(1)[0]]))
    assert {block.kind for block in document.blocks} == {"body"}


def test_sections_of_a_paper(prose, blocks):
    abstract, text = prose(2)
    entry = "Harbour Trust. Annual Survey. Example Press, 2019."
    expected = [
        ("title", "A Season of Measurements"),
        ("heading", "Abstract"),
        ("abstract", abstract),
        ("heading", "1. Introduction"),
        ("body", text),
        ("heading", "References"),
        ("reference", entry),
    ]
    document = read("\n\n".join(text for _, text in expected))
    assert blocks(document) == expected
    assert document.title == "A Season of Measurements"
    assert {s.text: s.section for s in document.sentences}[text] == "1. Introduction"


def test_ligatures_and_hyphens_are_mended_and_offsets_index_the_file():
    text = "First. The deﬁnition is under-\nstandable. It is state-of-\nthe-art work.\n"
    _, second, third = read(text.replace("\n", "\r\n")).sentences
    assert second.text == "The definition is understandable."
    assert third.text == "It is state-of-the-art work."
    assert text[second.start : second.end] == "The deﬁnition is under-\nstandable."


FRENCH = "Le café était fermé à midi, et l’élève a dû rentrer chez lui sans déjeuner.\n\n" * 3
CHINESE = "我们在这个城市里住了很多年。今天的天气非常好，大家都出去散步了。\n\n" * 3


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(FRENCH, name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")]
    + [(CHINESE, "gb18030"), ("Plain words come first.\n\n" * 9000 + FRENCH, "utf-8")],
    ids=lambda value: value[:9],
)
def test_any_encoding_reads_like_utf_8(text, encoding):
    document = read_bytes(text.replace("\n", "\r\n").encode(encoding), "notes.txt")
    assert document.text == text
    assert document.sentences[-1] == read(text).sentences[-1]


def test_terminal_codes_do_not_make_a_text_binary():
    assert "red" in read("It is \x1b[31mred\x1b[0m.\x07").sentences[0].text


def test_one_paragraph_past_the_length_that_spacy_allows(prose):
    assert len(read(" ".join(prose(10) * 1800)).sentences) == 18_000


def test_fifty_thousand_paragraphs():
    assert len(read("".join(f"Line {n} is here.\n\n" for n in range(50_000))).blocks) == 50_000


@given(st.text(min_size=1) | st.text("ab A1-.\n\r ﬁ#=\xad", min_size=1))
@example("\xad\n\n-\n-")
def test_every_sentence_is_the_slice_at_its_offsets(text):
    def bare(words):
        return "".join(spell_ligatures(words).split()).translate(dict.fromkeys(map(ord, "-‐‑\xad")))

    try:
        document = read_bytes(text.encode("utf-8-sig"), "any.txt")
    except DocumentError:
        assert not text.strip() or not text.isprintable()
        return
    for sentence in document.sentences:
        block = document.blocks[sentence.block]
        assert block.start <= sentence.start < sentence.end <= block.end
        assert sentence.text
        assert bare(sentence.text) == bare(document.text[sentence.start : sentence.end])
