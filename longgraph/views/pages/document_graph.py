"""A document's sentence graph and word graph, with the summarizer's attention and scores."""

from typing import Any

import numpy as np

from longgraph.mtgnn.model import Analysis
from longgraph.mtgnn.selection import sigmoid
from longgraph.mtgnn.wording import Floats, Ints
from longgraph.summaries import Summary
from longgraph.views.pages.rendering import render
from longgraph.views.pages.shaded import shades

_SENTENCES = 150
_WORD_GRAPH_SENTENCES = 20
_WORDS = 70


def document_graph_page(analysis: Analysis, summary: Summary) -> bytes:
    """Return the page. A long document shows its summary and its highest-scoring sentences."""
    scores = sigmoid(analysis.prediction.sentences)
    numbers = {span.start: number for number, span in enumerate(summary.sentences, 1)}
    chosen = np.array([sentence.start in numbers for sentence in analysis.sentences])
    shown = np.argsort(-(scores + chosen), kind="stable")[:_SENTENCES]
    shade = shades(scores.tolist())
    sentences = [
        {
            "id": at,
            "text": (sentence := analysis.sentences[at]).text,
            "page": sentence.page,
            "section": sentence.section,
            "part": len(scores) + int(analysis.graphs.sentence_segment[at]),
            "score": round(float(scores[at]), 3),
            "shade": shade[at],
            "number": numbers.get(sentence.start),
        }
        for at in sorted(shown.tolist())
    ]
    data = {
        "total": len(scores),
        "sentences": sentences,
        **_sentence_graph(analysis, shown),
        **_word_graph(analysis, shown[:_WORD_GRAPH_SENTENCES]),
    }
    return render(
        "document_graph.html",
        title=summary.title or summary.source,
        source=summary.source,
        data=data,
    )


def _sentence_graph(analysis: Analysis, shown: Ints) -> dict[str, Any]:
    graphs, count = analysis.graphs, len(analysis.sentences)
    whole = count + len(graphs.segment_sizes)
    nodes = [*shown, *(count + graphs.sentence_segment[shown]), whole]
    source, target = graphs.link_source, graphs.link_target
    kept = np.isin(source, nodes) & np.isin(target, nodes)
    attention = analysis.prediction.link_attention
    return {"whole": whole, "links": _edges(source[kept], target[kept], attention[kept])}


def _word_graph(analysis: Analysis, shown: Ints) -> dict[str, Any]:
    graphs, prediction = analysis.graphs, analysis.prediction
    inside = np.isin(graphs.edge_sentence, shown)
    received = np.bincount(graphs.edge_word[inside], prediction.edge_attention[inside])
    words = np.argsort(-received, kind="stable")[:_WORDS]
    words = words[np.isin(words, graphs.edge_word[inside])]
    kept = inside & np.isin(graphs.edge_word, words)
    holders, chances = np.bincount(graphs.edge_word), sigmoid(prediction.words)
    return {
        "totalWords": int(np.count_nonzero(holders)),
        "wordSentences": sorted(shown.tolist()),
        "words": [
            {
                "id": word,
                "text": analysis.wording.forms[word],
                "sentences": int(holders[word]),
                "chance": round(float(chances[word]), 3),
            }
            for word in words.tolist()
        ],
        "wordEdges": _edges(
            graphs.edge_word[kept], graphs.edge_sentence[kept], prediction.edge_attention[kept]
        ),
    }


def _edges(source: Ints, target: Ints, attention: Floats) -> list[tuple[int, int, float]]:
    weights = (round(weight, 4) for weight in attention.tolist())
    return list(zip(source.tolist(), target.tolist(), weights, strict=True))
