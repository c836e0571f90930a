"""Segments and search terms."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longgraph.hsgm.segments import split_segments
from longgraph.hsgm.terms import names, question_terms, terms, word_spans
from longgraph.reading.assemble import Part, build_document


def split(parts, size):
    document = build_document("a", [Part(*part) for part in parts])
    return document, split_segments(document, lambda texts: [len(t.split()) for t in texts], size)


def test_segments_respect_sections_and_leave_out_references():
    parts = [("title", "Lease"), ("heading", "Rent"), ("body", "It is due. Pay it.")]
    parts += [("heading", "Pets"), ("body", "No dogs."), ("reference", "Roe 1994.")]
    _, segments = split(parts, 100)
    assert [segment.context for segment in segments] == ["Lease: Rent", "Lease: Pets"]
    assert segments[0].text == "Lease\n\nRent\n\nIt is due. Pay it."
    assert segments[1].text == "Pets\n\nNo dogs."


@settings(max_examples=40)
@given(st.lists(st.lists(st.integers(1, 30), min_size=1, max_size=5), min_size=2, max_size=8))
def test_segments_hold_each_sentence_once_and_appending_changes_only_the_tail(paragraphs):
    parts = [("body", " ".join("Go" + " far" * n + "." for n in sizes)) for sizes in paragraphs]
    document, segments = split(parts, 25)
    places = [(segment, place) for segment in segments for place in segment.sentences]
    assert [place.start for _, place in places] == [one.start for one in document.sentences]
    for segment, place in places:
        assert (
            segment.text[place.offset :][: place.length] == document.text[place.start : place.end]
        )
        assert len(segment.text.split()) <= 25 or len(segment.sentences) == 1
    settled = split(parts[:-1], 25)[1][:-1]
    assert segments[: len(settled)] == settled


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("definitions", "The deﬁnition"),
        ("cafe", "Café"),
        ("V100", "8 NVIDIA V100-SXM2"),
        ("C++", "written in C++."),
        ("WHO", "the WHO said"),
        ("长城", "万里长城很长"),
        ("タワー", "東京タワーは高い"),
        ("서울", "서울은 수도이다"),
    ],
)
def test_a_query_finds_its_text(query, text):
    assert question_terms(query)
    assert set(question_terms(query)) <= set(terms(text))


def test_stop_words_count_only_when_there_is_nothing_else():
    assert question_terms("Who is the tenant?") == ["tenant"]
    assert question_terms("to be") == ["to", "be"]
    assert terms("C++") != terms("C")


def test_names_are_the_words_with_capitals():
    assert names("The mRNA came from Lyon, as Lyon said.") == ["mrna", "lyon"]


@settings(max_examples=60)
@given(st.text(max_size=30))
def test_any_text_gives_terms_without_search_syntax(text):
    assert not any(c.isascii() and not c.isalnum() for term in terms(text) for c in term)
    assert all(0 <= start < end <= len(text) for start, end in word_spans(text))
