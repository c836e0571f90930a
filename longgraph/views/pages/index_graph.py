"""An index's global graph, or a part of it, with each segment's local graph."""

import sqlite3
from bisect import bisect_left
from collections import deque
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from longgraph.encoding.runtime import Runtime
from longgraph.hsgm.answerer import Answerer
from longgraph.hsgm.global_graph import DEGREE, Hit, StoredSegment
from longgraph.hsgm.local_graph import LocalGraph
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.results import Answer, Step
from longgraph.hsgm.terms import word_spans
from longgraph.progress import task
from longgraph.store.database import snapshot
from longgraph.store.graph import StoredGraph
from longgraph.views.pages.rendering import render

MOST_SEGMENTS = 300
_AROUND_A_SEED = 20
_LOCAL_WORDS = 24
_LOCAL_EDGES = 2
"""How many of its strongest edges each word of a local graph shows."""


def index_graph_page(
    index: Path, question: str | None, within: str | None, runtime: Runtime
) -> bytes:
    """Return the page, with the paths by which a search reached its passages for `question`."""
    with snapshot(index) as db:
        graph = StoredGraph(db, within, {})
        memory = Memory.restore(graph.weights(), runtime)
        answer = None
        if question is not None:
            answer = _answer(db, Answerer(memory).ask(graph, question, explain=True))
        reached = (
            [step["id"] for each in answer["passages"] for step in each["path"]] if answer else []
        )
        edges = _part(graph, reached)
        segments = graph.segments(sorted(edges))
        total = graph.size()
    data = {
        "total": total,
        "segments": [_segment(each, memory.local_graph(each.local_graph)) for each in segments],
        "edges": list(
            {
                frozenset((one, other)): (one, other, round(cosine, 3))
                for one, hits in edges.items()
                for other, cosine in hits
                if other in edges
            }.values()
        ),
        "answer": answer,
    }
    return render("index_graph.html", title=question or index.name, source=str(index), data=data)


def _answer(db: sqlite3.Connection, reply: Answer) -> dict[str, Any]:
    passages = [
        {
            "text": (passage.sentence or passage).text,
            "page": passage.page,
            "path": [
                {"via": step.via, "id": _segment_at(db, step)} for step in passage.explanation.path
            ],
        }
        for passage in reply.passages
        if passage.explanation
    ]
    return {"question": reply.question, "found": reply.found, "passages": passages}


def _segment_at(db: sqlite3.Connection, step: Step) -> int:
    document = StoredGraph(db, step.source, {})
    ids = document.ids()

    def start(segment: int) -> int:
        return document.segments([segment])[0].segment.sentences[0].start

    return ids[bisect_left(ids, step.start, key=start)]


def _part(graph: StoredGraph, wanted: list[int]) -> dict[int, list[Hit]]:
    """Choose segments, each with its edges: all if they fit, else some neighbourhoods.

    These lie around the `wanted` segments first, and then at even steps through the index.
    """
    ids = graph.ids()
    stride = max(len(ids) * _AROUND_A_SEED // MOST_SEGMENTS, 1)
    spread = (segment for first in range(stride) for segment in ids[first::stride])
    edges: dict[int, list[Hit]] = {}
    with task("Following edges", min(len(ids), MOST_SEGMENTS)) as advance:
        for segment in wanted:
            edges[segment] = graph.edges(segment, DEGREE)
        for seed in chain(wanted, spread):
            full = min(len(edges) + _AROUND_A_SEED, MOST_SEGMENTS)
            queue = deque([seed, *(other for other, _ in edges.get(seed, ()))])
            while queue and len(edges) < full:
                if (segment := queue.popleft()) not in edges:
                    edges[segment] = graph.edges(segment, DEGREE)
                    queue.extend(other for other, _ in edges[segment])
                    advance(1)
            if len(edges) >= MOST_SEGMENTS:
                break
    return edges


def _segment(stored: StoredSegment, local: LocalGraph) -> dict[str, Any]:
    segment = stored.segment
    return {
        "id": stored.id,
        "source": stored.source,
        "position": stored.position,
        "page": segment.sentences[0].page,
        "section": segment.section,
        "text": segment.text,
        "next": stored.next,
        "local": _local_graph(segment.text, local),
    }


def _local_graph(text: str, local: LocalGraph) -> dict[str, Any]:
    """Keep the best-connected words, each once, and their strongest edges of Equation 1."""
    ends = dict(word_spans(text))
    words = [text[start : ends.get(start, start + 1)] for start in local.starts.tolist()]
    joined = local.edges() & ~np.eye(len(words), dtype=bool)
    best: dict[str, int] = {}
    for node in np.argsort(-joined.sum(axis=1), kind="stable").tolist():
        best.setdefault(words[node].casefold(), node)
    kept = sorted(list(best.values())[:_LOCAL_WORDS])
    strengths = np.where(joined, local.nodes @ local.nodes.T, -np.inf)[np.ix_(kept, kept)]
    edges = {
        (min(one, other), max(one, other))
        for one, row in enumerate(strengths)
        for other in np.argsort(-row, kind="stable")[:_LOCAL_EDGES].tolist()
        if np.isfinite(row[other])
    }
    return {
        "words": [words[node] for node in kept],
        "edges": sorted(edges),
        "totalWords": len(words),
        "totalEdges": int(joined.sum()) // 2,
    }
