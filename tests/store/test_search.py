"""Keyword and vector search, against sums worked out independently."""

import math
import random

import numpy as np
import pytest

from longgraph import Index
from longgraph.hsgm.terms import question_terms
from longgraph.store import cells, keywords
from longgraph.store.graph import open_graph

WORDS = [f"w{number}" for number in range(30)]


def random_texts(seed, count):
    chance, weights = random.Random(seed), [1 / (rank + 1) ** 2 for rank in range(len(WORDS))]
    return [" ".join(chance.choices(WORDS, weights, k=chance.randint(5, 40))) for _ in range(count)]


def bm25(terms, texts, mean_length):
    scores = []
    for words in map(str.split, texts):
        score = 0
        for term in terms:
            holding = sum(term in text.split() for text in texts)
            weight = math.log(1 + (len(texts) - holding + 0.5) / (holding + 0.5))
            count = words.count(term)
            score += weight * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(words) / mean_length))
        scores.append(score)
    return scores


@pytest.mark.parametrize("within", [None, "b"])
def test_matches_are_bm25_within_the_scope(path, put, within):
    texts = {name: random_texts(name, 20) for name in "abc"}
    for name in texts:
        put(name, texts[name])
    everything = [text for name in texts for text in texts[name]]
    scope = texts[within] if within else everything
    terms = ["w0", "w3", "w7", "absent"]
    expected = bm25(terms, scope, np.mean([len(text.split()) for text in everything]))
    with open_graph(path, within) as graph:
        assert graph.size() == len(scope)
        assert dict(graph.matches(terms, 99)) == pytest.approx(
            dict(zip(graph.ids(), expected, strict=True))
        )
        assert graph.frequencies(terms) == {
            term: sum(term in text.split() for text in scope) for term in terms[:3]
        }


def test_common_terms_refine_what_rare_ones_found(path, put, monkeypatch):
    put("a", random_texts(0, 300))
    with open_graph(path) as graph:
        questions = (["w0", "w1", "w12", "w15"], ["w0", "w1", "w2"])
        exact = [graph.matches(terms, 5) for terms in questions]
        monkeypatch.setattr(keywords, "POSTINGS", 80)
        assert min(graph.frequencies(questions[1]).values()) > 80
        assert [graph.matches(terms, 5) for terms in questions] == exact


@pytest.mark.parametrize(
    "question", ['C++ AND "x', "NEAR(a b)", "what's 50% of -3*", "the", "东京在哪里", "terms: x"]
)
def test_any_question_is_plain_words(path, put, question):
    put("a", ["Nothing here.", "The C++ x is near b, 50 in 东京."], title="Nothing")
    with open_graph(path) as graph:
        assert graph.matches(question_terms(question), 1)[0][0] == graph.ids()[1]
        assert graph.openings([question], 1) == []


def test_openings_are_found_by_title_alone(path, put):
    put("a", ["one", "two"], title="River bridge")
    put("b", ["river"], title="Stone")
    with open_graph(path) as graph:
        (first,) = graph.segments([segment for segment, _ in graph.openings(["river"], 5)])
        assert (first.source, first.position, first.previous) == ("a", 0, None)
        assert graph.segments([first.next])[0].next is None
    with open_graph(path, "b") as graph:
        assert graph.openings(["river"], 5) == []


def topics(count):
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(20, 64))[chance.integers(20, size=count)]
    vectors += 0.7 * chance.normal(size=vectors.shape)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def test_edges_follow_equation_4(path, put):
    vectors = topics(40)
    put("a", [f"a{n}" for n in range(20)], vectors[:20])
    put("b", [f"b{n}" for n in range(20)], vectors[20:])
    cosines = vectors @ vectors.T
    threshold = np.percentile(cosines[np.triu_indices(40, 1)], 85) + 0.01
    with open_graph(path) as graph:
        ids = graph.ids()
        for node, row in enumerate(cosines):
            expected = [cosine for cosine in sorted(row, reverse=True)[1:5] if cosine >= threshold]
            found = [cosine for _, cosine in graph.edges(ids[node], 4)]
            assert found == pytest.approx(expected, abs=0.005)


def test_cells_find_what_exact_search_does_through_growth_and_removal(path, put, monkeypatch):
    monkeypatch.setattr(cells, "EXACT_LIMIT", 300)
    monkeypatch.setattr(cells, "QUESTION_CODES", 400)
    monkeypatch.setattr(cells, "_CODES_PER_RESCORED", 4)
    vectors, questions = np.split(topics(1_840), [1_800])
    for number, part in enumerate(np.split(vectors, 9)):
        put(f"{number}", [f"{number}x{n}" for n in range(200)], part)
    Index(path).remove("0")
    assert Index(path).status(check=True).segments == 1_600
    for within, kept in ((None, vectors[200:]), ("[12]", vectors[200:600])):
        with open_graph(path, within) as graph:
            assert graph._cells
            ids, shared = np.array(graph.ids()), 0
            for question in questions:
                found = {segment for segment, _ in graph.nearest(question, 10)}
                assert found <= set(ids)
                shared += len(found & set(ids[np.argsort(-kept @ question)[:10]]))
        assert shared >= 0.95 * 10 * len(questions)


def test_codes_are_ranked_by_the_unrounded_vector():
    # The second code agrees with the vector's signs in more places, but not where it is large.
    vector = np.array([8, 0, 0, 0, 0, 0, 0, -1, 1, 1], np.float32)
    bits = np.array([[1, 0, 0, 0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 1, 1]], np.uint8)
    assert cells._estimates(vector, np.packbits(bits, axis=1)).tolist() == [7, 2]
