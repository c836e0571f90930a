"""A global graph held in memory, so that training can swap layers without writing an index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from longgraph.document import Document
from longgraph.hsgm.global_graph import (
    DEGREE,
    Hit,
    StoredSegment,
    Vectors,
    global_edges,
    global_threshold,
)
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.query import inverse_frequency
from longgraph.hsgm.segments import Segment
from longgraph.hsgm.terms import terms

Encoded = dict[str, tuple[list[Segment], list[bytes]]]
"""Each source's segments and their local graphs."""


def encode_documents(memory: Memory, documents: Iterable[Document]) -> Encoded:
    """Run Algorithm 1 as far as the local graphs, which no trained layer changes."""
    encoded = {}
    for document in documents:
        segments = memory.split(document)
        encoded[document.source] = segments, memory.local_graphs(segments)
    return encoded


class _Keywords:
    """BM25 over texts, with the index's constants."""

    def __init__(self, texts: Sequence[str]) -> None:
        bags = [Counter(terms(text)) for text in texts]
        lengths = np.array([bag.total() for bag in bags])
        usual = max(lengths.sum() / max(np.count_nonzero(lengths), 1), 1)
        self._damping = 1.2 * (0.25 + 0.75 * lengths / usual)
        self.postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, bag in enumerate(bags):
            for term, count in bag.items():
                self.postings[term].append((number, count))

    def search(self, searched: Sequence[str], count: int) -> list[Hit]:
        scores = np.zeros(len(self._damping), np.float32)
        for term in self.postings.keys() & searched:
            rows, counts = np.array(self.postings[term]).T
            idf = inverse_frequency(np.array(len(rows)), len(scores))
            scores[rows] += idf * counts / (counts + self._damping[rows])
        return [hit for hit in _best(scores, count) if hit[1] > 0]


class HeldGraph:
    """A `GlobalGraph` of encoded documents, with the summary nodes that `memory` gives them."""

    def __init__(self, memory: Memory, encoded: Encoded, percentile: float = 85) -> None:
        self.stored: list[StoredSegment] = []
        for source, (segments, blobs) in encoded.items():
            first, nodes = len(self.stored), memory.summary_nodes(blobs)
            for at, row in enumerate(zip(segments, blobs, nodes, strict=True)):
                previous = first + at - 1 if at else None
                following = first + at + 1 if at + 1 < len(segments) else None
                self.stored.append(StoredSegment(first + at, source, at, *row, previous, following))
        self._nodes = np.array([one.node for one in self.stored])
        self._percentile = percentile

    @cached_property
    def _texts(self) -> _Keywords:
        return _Keywords([one.segment.with_context(one.segment.text) for one in self.stored])

    @cached_property
    def _titles(self) -> _Keywords:
        return _Keywords(["" if one.position else one.segment.title or "" for one in self.stored])

    @cached_property
    def _threshold(self) -> float:
        return global_threshold(self._nodes, self._percentile)

    def size(self) -> int:
        return len(self.stored)

    def nearest(self, vector: Vectors, count: int) -> list[Hit]:
        return _best(self._nodes @ vector, count)

    def matches(self, terms: Sequence[str], count: int) -> list[Hit]:
        return self._texts.search(terms, count)

    def openings(self, terms: Sequence[str], count: int) -> list[Hit]:
        return self._titles.search(terms, count)

    def frequencies(self, terms: Sequence[str]) -> Mapping[str, int]:
        return {term: len(self._texts.postings.get(term, ())) for term in terms}

    def segments(self, ids: Sequence[int]) -> list[StoredSegment]:
        return [self.stored[number] for number in ids]

    def edges(self, segment: int, count: int) -> list[Hit]:
        nearest = self.nearest(self._nodes[segment], DEGREE + 1)
        return global_edges(segment, nearest, self._threshold)[:count]


def _best(scores: Vectors, count: int) -> list[Hit]:
    return [(int(at), float(scores[at])) for at in np.argsort(-scores, kind="stable")[:count]]
