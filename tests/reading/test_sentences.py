import pytest
from hypothesis import given
from hypothesis import strategies as st

from longgraph.reading.hyphens import Mender
from longgraph.reading.sentences import MAX_SENTENCE, MAX_UNPUNCTUATED, split_sentences


def split(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Doses vary (e.g. by weight).", "Lee et al. (2019) agree, see Fig. 2.", "Others do not."],
        [
            "He said, “We always paid cash.”",
            "Then Dr. Ruiz cited Roe v. Doe, 12 F.3d 45 (5th Cir. 1994).",
            "It held.",
        ],
        [
            "E. coli grew at 37 °C.",
            "mRNA levels rose by 2.5 percent.",
            "It was in the U.S.",
            "We left.",
        ],
        ["This was shown before.[12,13]", "We confirm it."],
        ["See 28 U.S.C. § 1331 and Cal. App. 4th 12.", "“Why?” she asked."],
        ["We met Bob.", "12 people came."],
        ["1. The tenant pays the rent.", "No. 4 is exempt."],
        ["It binds Ca2+.", "4) Most data rest on a model."],
        ["Give notice of the Claim.", "b. The other party replies.", "(c) A court decides."],
        ["Upon expiry: a. Access ends.", "b. Buyer’s data is erased.", "c. Seller Fees fall due."],
        ["It cited Acme Corp. v. The state board.", "It lost."],
        ["lee et al . reported one case .", "we report two ."],
    ],
)
def test_boundaries(sentences):
    assert split(" ".join(sentences)) == sentences


def test_chinese_and_japanese_stops():
    sentences = ["他来了。", "她问：“好吗？”", "はい、そうです！"]
    assert split("".join(sentences)) == sentences


def test_a_long_sentence_stays_whole():
    sentence = "The parties agree that " + "the goods and the price and " * 24 + "all else stand."
    assert len(sentence) > 700
    assert split(f"It works. {sentence}") == ["It works.", sentence]


def test_speech_without_punctuation_is_cut_between_words():
    speech = " ".join(["so then we went over the numbers again and nobody agreed"] * 60)
    pieces = split(speech)
    assert " ".join(pieces) == speech
    assert all(50 <= len(piece) <= MAX_UNPUNCTUATED for piece in pieces)


@given(st.text() | st.text("aB1 .!?\n”([。"))
def test_sentences_cover_all_but_white_space_in_order(text):
    pieces = split(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= MAX_SENTENCE and piece == piece.strip() for piece in pieces)


@pytest.mark.parametrize(
    ("lines", "elsewhere", "joined"),
    [
        (["under-", "standable"], "", "understandable"),
        (["state-of-", "the-art"], "", "state-of-the-art"),
        (["state-", "of-the-art"], "", "state-of-the-art"),
        (["co-", "operate"], "we co-operate", "co-operate"),
        (["data-", "base"], "data and base make a database", "database"),
        (["low-", "cost"], "a low price and its cost", "low-cost"),
        (["pre-", "and post-war"], "", "pre- and post-war"),
        (["COVID-", "19"], "", "COVID-19"),
        (["anti-", "Markov"], "", "anti-Markov"),
        (["at https://example.org/", "a/b.html now"], "", "at https://example.org/a/b.html now"),
        (["他来", "了"], "", "他来了"),
        (["보", "험금 지급"], "그 보험금 문제", "보험금 지급"),
    ],
)
def test_line_ends(lines, elsewhere, joined):
    assert Mender([elsewhere, *lines]).join(lines) == joined
