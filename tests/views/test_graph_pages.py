import json
from collections import Counter

import lxml.html
import pytest

from longgraph import Index, summarize
from longgraph.views.pages import document_graph, index_graph

QUESTION = "How much notice ends the lease?"


@pytest.fixture
def draw(cli, tmp_path):
    """Run `longgraph graph`, and return the page and the data in it."""

    def run(*arguments):
        page = tmp_path / "graph.html"
        result = cli("graph", *arguments, "-o", page)
        assert result.exit_code == 0, result.stderr
        root = lxml.html.parse(page).getroot()
        assert root.xpath("//@src | //@href") == ["data:,"]
        return page, json.loads(root.get_element_by_id("data").text)

    return run


def test_a_documents_page_holds_its_summary_and_attention(draw, report):
    _, data = draw(report)
    chosen = [(each["text"], each["score"]) for each in data["sentences"] if each["number"]]
    spans = summarize(report).sentences
    assert chosen == [(span.text, pytest.approx(span.score, abs=1e-3)) for span in spans]
    for edges in (data["links"], data["wordEdges"]):
        received = Counter()
        for _, target, attention in edges:
            received[target] += attention
        assert all(received[each["id"]] == pytest.approx(1, abs=0.01) for each in data["sentences"])


def test_a_long_document_shows_a_part_that_holds_its_summary(draw, report, monkeypatch):
    monkeypatch.setattr(document_graph, "_SENTENCES", 7)
    _, data = draw(report)
    assert len(data["sentences"]) == 7 < data["total"]
    assert [each["number"] for each in data["sentences"] if each["number"]] == [1, 2, 3, 4, 5, 6]
    nodes = {data["whole"], *(each[key] for each in data["sentences"] for key in ("id", "part"))}
    assert {node for link in data["links"] for node in link[:2]} == nodes


@pytest.mark.parametrize("text", ["It is.", "河流穿过小镇。三座桥横跨其上。"])
def test_a_document_with_hardly_a_graph_still_gets_a_page(draw, report, text):
    report.write_text(text, encoding="utf-8")
    assert "".join(each["text"] for each in draw(report)[1]["sentences"]) == text


def test_a_click_shows_a_sentence_as_text_in_both_graphs(draw, report, markup, browse):
    page, data = draw(report)
    (sentence,) = (each["id"] for each in data["sentences"] if markup in each["text"])
    seen = browse(
        page,
        f"""
        const panels = [];
        for (const button of document.querySelectorAll("nav button")) {{
          button.click();
          await settle();
          await clickNode(view.network, {sentence});
          panels.push([textOf("#panel .text"), textOf("#panel .share"), textOf("#legend")]);
        }}
        return panels;
        """,
    )
    assert [markup in text and share.endswith("%") for text, share, _ in seen] == [True, True]
    assert "words" in seen[1][2]


def test_the_marked_paths_end_at_the_passages_that_ask_returns(draw, town_index):
    _, data = draw(town_index, "--question", QUESTION)
    segments = {each["id"]: each for each in data["segments"]}
    assert len(segments) == data["total"]
    passages = Index(town_index).ask(QUESTION).passages
    for passage, marked in zip(passages, data["answer"]["passages"], strict=True):
        holder = segments[marked["path"][-1]["id"]]
        assert (holder["source"], marked["text"]) == (passage.source, passage.sentence.text)
        assert marked["text"] in holder["text"]
        assert all(word in holder["text"] for word in holder["local"]["words"])


def test_in_narrows_an_index(draw, town_index):
    _, data = draw(town_index, "--in", "lease*")
    assert {each["source"] for each in data["segments"]} == {"lease.txt"}


def test_a_large_index_shows_a_part_and_says_so(draw, town_index, monkeypatch):
    monkeypatch.setattr(index_graph, "MOST_SEGMENTS", 1)
    page, data = draw(town_index)
    assert len(data["segments"]) == 1
    assert f"Showing 1 of {data['total']} segments" in page.read_text(encoding="utf-8")


def test_a_click_shows_a_segment_as_text_with_its_local_graph(draw, town_index, markup, browse):
    page, data = draw(town_index, "--question", f"{QUESTION} </script><script>")
    (segment,) = (each for each in data["segments"] if markup in each["text"])
    seen = browse(
        page,
        f"""
        await clickNode(view.network, {segment["id"]});
        return {{
          text: textOf("#panel .text"),
          words: local.nodes.map((node) => node.label),
          colours: new Set(data.segments.map((s) => view.nodes.get(s.id).color.background)).size,
          arrows: view.edges.get().filter((edge) => edge.from === "question").length,
        }};
        """,
    )
    assert (seen["text"], seen["words"]) == (segment["text"], segment["local"]["words"])
    assert seen["colours"] == 2
    assert seen["arrows"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report.txt -o out.png", "must end in"),
        ("report.txt --question why", "needs an index"),
        (". -o out.html", "needs an index"),
        ("missing.hsgm --question why", "no such file"),
        ("page.html -o ./page.html", "is the input"),
    ],
)
def test_a_bad_request_writes_nothing(cli, report, monkeypatch, arguments, cause):
    monkeypatch.chdir(report.parent)
    page = report.with_name("page.html")
    page.write_text("<p>Mine.</p>")
    result = cli("graph", *arguments.split())
    assert result.exit_code == 2
    assert cause in result.stderr
    assert (page.read_text(), len(list(report.parent.iterdir()))) == ("<p>Mine.</p>", 2)
