"""Algorithm 2 on the tiny models, with the shipped scorers."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longgraph.encoding.reader import Reader
from longgraph.errors import UsageError
from longgraph.hsgm.passages import SHORTEST, choose_passages
from longgraph.hsgm.query import understand
from longgraph.hsgm.retrieval import retrieve

FILLER = "The bird was in the tree by the city. We show that the method is of the study. " * 9
LEASE = (
    f"Lease\n\n{FILLER}\n\n2. Utilities\n\nThe tenant pays for water. It is metered by the V100."
    f"\n\n{FILLER}\n\nWho pays?\nThe stone bridge is closed to the ship for days.\n"
)


@pytest.fixture(scope="module")
def graph(graph_of):
    return graph_of({"lease.txt": LEASE, "notes.txt": "The cat and the dog found the river."})


@pytest.mark.parametrize("question", ["Does the tenant pay for water?", "metered water tenant"])
def test_the_sentence_with_the_questions_words_answers(answerer, graph, question):
    reply = answerer.ask(graph, question, rerank=False)
    assert "The tenant pays for water." in reply.passages[0].text
    assert reply.passages[0].section == "2. Utilities"


def test_an_identifier_is_found_and_an_absent_one_is_not(answerer, graph):
    assert answerer.ask(graph, "V100").answer.text == "It is metered by the V100."
    absent = answerer.ask(graph, "K80")
    assert (absent.found, absent.answer) == (False, None)
    assert absent.passages


def test_a_heading_leads_to_its_text_and_is_never_the_answer(answerer, graph):
    reply = answerer.ask(graph, "utilities", rerank=False)
    assert reply.answer.section == "2. Utilities"
    assert reply.answer.text != "2. Utilities"


@pytest.mark.parametrize(
    "question",
    ['C++ AND "x', "NEAR(a b)", "what's 50% of -3*", "of the", "???", "🐘", "\ud800 cat"],
)
def test_any_question_gets_the_documents_own_words_best_first(answerer, graph, question):
    passages = answerer.ask(graph, question, top=20, explain=True).passages
    assert all(a.score >= b.score >= 0 for a, b in pairwise(passages))
    own = sorted((p for p in passages if p.source == "lease.txt"), key=lambda p: p.start)
    assert len(own) > 1
    assert all(a.end <= b.start for a, b in pairwise(own))
    for passage in own:
        assert passage.text.split() == LEASE[passage.start : passage.end].split()
        assert passage.start <= passage.sentence.start < passage.sentence.end <= passage.end
        assert np.isfinite(list(passage.explanation.signals.values())).all()


@pytest.mark.parametrize("text", ["Yes.", "* * * 1", "— …"])
def test_a_document_of_almost_nothing_is_its_own_passage(answerer, graph_of, text):
    reply = answerer.ask(graph_of({"a.txt": text}), "Who pays?")
    assert [passage.text for passage in reply.passages] == [text]


@settings(max_examples=25)
@given(st.integers(0, 1000))
def test_passages_are_long_enough_to_read_and_cover_everything(answerer, graph, seed):
    found = answerer.search(graph, "water", 5, rerank=False).found
    scores = 3 * np.random.default_rng(seed).standard_normal(len(found)).astype(np.float32)
    runs = choose_passages(found, scores, 200)
    rows = [row for run in runs for row in range(run.first, run.last + 1)]
    assert sorted(rows) == list(range(len(found)))
    first = runs[0]
    assert first.first <= scores.argmax() <= first.last
    if found.holder(first.seed).source == "lease.txt":
        assert found.lengths[first.first : first.last + 1].sum() >= SHORTEST


def test_a_title_that_the_best_hit_mentions_is_followed(memory, graph_of):
    texts = {f"{n}.txt": f"Ship {n}\n\nThe engine of this ship was found by us." for n in range(9)}
    texts["a.txt"] = "Zorba\n\nThe tenant of the bridge is Mara Quill, who pays rent."
    texts["b.txt"] = "Mara Quill (writer)\n\nShe was born in the spring of 1950."
    graph = graph_of(texts)
    found = retrieve(graph, understand(memory, graph, "tenant of the bridge rent"), top_k=2)
    paths = [[(step.via, step.source) for step in path] for path in found.paths.values()]
    assert [path[1:] for path in paths if path[-1][1] == "b.txt"] == [[("title", "b.txt")]]


@pytest.mark.parametrize(
    ("text", "question", "best"),
    [
        (
            "北京是首都。\n\n长城位于中国北方。\n\n上海是港口。",
            "长城在哪里？",
            "长城位于中国北方。",
        ),
        (
            "Die Brücke ist alt und schön. " * 9 + "Der Mieter zahlt das Wasser.",
            "Was zahlt der Mieter?",
            "Der Mieter zahlt das Wasser.",
        ),
    ],
)
def test_the_english_reranker_leaves_other_languages_alone(
    answerer, graph_of, text, question, best
):
    passage = answerer.ask(graph_of({"a.txt": text}), question, explain=True).passages[0]
    assert passage.sentence.text == best
    assert "reranker" not in passage.explanation.signals


def test_the_reranker_reads_english_unless_told_not_to(answerer, graph):
    for rerank in (True, False):
        passage = answerer.ask(graph, "water", rerank=rerank, explain=True).passages[0]
        assert ("reranker" in passage.explanation.signals) == rerank


def test_a_span_is_whole_words_at_its_own_offsets(answerer, graph, tiny_reader):
    answerer.reader = Reader(str(tiny_reader), answerer.memory.runtime)
    span = answerer.ask(graph, "metered", answer="span").answer
    assert span.text == LEASE[span.start : span.end]
    assert not LEASE[span.start - 1 : span.start + 1].isalnum()
    assert not LEASE[span.end - 1 : span.end + 1].isalnum()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"question": " "}, "empty"),
        ({"question": "a" * 2001}, "limit"),
        ({"question": "a", "top": 0}, "1 to 200"),
        ({"question": "a", "answer": "poem"}, "sentence, span, generate"),
    ],
)
def test_bad_requests_are_refused(answerer, graph, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        answerer.ask(graph, **arguments)
