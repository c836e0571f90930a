"""Algorithm 2, line 2: the top K segments, and those that the best of them lead to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from longgraph.hsgm.global_graph import GlobalGraph, Hit, StoredSegment
from longgraph.hsgm.query import Query
from longgraph.hsgm.results import Step
from longgraph.hsgm.terms import names, terms

_POOL = 3
"""Each of the two searches proposes this many times K segments."""
_SEEDS = 3
_NEIGHBOURS = (3, 2, 1, 1, 1)
"""How far the text is followed either way from the best hit, the second best, and so on."""
_TITLE_HITS = 6
_WORD_HITS = 3
_EDGES = 2
_NAMES_A_SEED = 32
_RARE_NAMES = 8


class Retrieved:
    """Segments by id, each with the path that first reached it and the edges that were followed."""

    def __init__(self, graph: GlobalGraph) -> None:
        self._graph = graph
        self.segments: dict[int, StoredSegment] = {}
        self.paths: dict[int, tuple[Step, ...]] = {}
        self.edges: dict[tuple[int, int], float] = {}

    def fetch(self, ids: Iterable[int]) -> list[StoredSegment]:
        """Return the segments among `ids` that are not held yet."""
        new = [number for number in dict.fromkeys(ids) if number not in self.segments]
        return self._graph.segments(new) if new else []

    def add(self, stored: StoredSegment, via: str, origin: int | None = None) -> None:
        """Hold a segment that was reached from the segment `origin`, or from the question."""
        step = Step(via, stored.source, stored.segment.section, stored.segment.sentences[0].start)
        self.segments[stored.id] = stored
        self.paths[stored.id] = (step,) if origin is None else (*self.paths[origin], step)


def retrieve(graph: GlobalGraph, query: Query, top_k: int) -> Retrieved:
    """Equation 9, with keyword search beside it, then one hop."""
    dense = _scaled(graph.nearest(query.vector, _POOL * top_k), None)
    keywords = _scaled(graph.matches(query.terms, _POOL * top_k) if query.terms else [], 0)
    fused = {hit: dense.get(hit, 0) + keywords.get(hit, 0) for hit in {**dense, **keywords}}
    best = sorted(fused, key=lambda hit: -fused[hit])[:top_k]

    found = Retrieved(graph)
    for stored in found.fetch(best):
        by_words = keywords.get(stored.id, 0) > dense.get(stored.id, 0)
        found.add(stored, "keywords" if by_words else "summary node")
    _follow_titles(graph, found, query.terms, query.text, None)
    for seed, reach in zip(best, _NEIGHBOURS, strict=False):
        _follow_text(found, seed, reach)
    for seed in best[:_SEEDS]:
        _hop(graph, found, query, found.segments[seed])
    return found


def title_name(title: str | None) -> list[str]:
    """Return the terms by which another text would mention a title: "Avon" for "Avon (river)"."""
    return terms(re.split(r" \(|[,:] ", title or "")[0])


def _scaled(hits: Sequence[Hit], floor: float | None) -> dict[int, float]:
    if not hits:
        return {}
    lowest = hits[-1][1] if floor is None else floor
    return {hit: (score - lowest) / max(hits[0][1] - lowest, 1e-9) for hit, score in hits}


def _follow_text(found: Retrieved, seed: int, reach: int) -> None:
    for side in ("previous", "next"):
        here = seed
        for _ in range(reach):
            there = getattr(found.segments[here], side)
            if there is None:
                break
            for stored in found.fetch([there]):
                found.add(stored, "next to", here)
            here = there


def _follow_titles(
    graph: GlobalGraph, found: Retrieved, searched: Sequence[str], text: str, origin: int | None
) -> None:
    """Add the openings of the documents whose titles `text` mentions."""
    if not searched:
        return
    mentioned = set(terms(text))
    for stored in found.fetch(hit for hit, _ in graph.openings(searched, _TITLE_HITS)):
        name = title_name(stored.segment.title)
        if 3 * sum(term in mentioned for term in name) >= 2 * len(name):
            found.add(stored, "title", origin)


def _hop(graph: GlobalGraph, found: Retrieved, query: Query, seed: StoredSegment) -> None:
    text = seed.segment.text
    new = [name for name in names(text) if name not in query.terms][:_NAMES_A_SEED]
    frequencies = Counter(graph.frequencies(new) if new else {})
    shared = sorted((name for name in new if frequencies[name] > 1), key=frequencies.__getitem__)
    _follow_titles(graph, found, shared, text, seed.id)

    # A second piece of evidence has what the first lacks of the question, and a name from it.
    held = set(terms(seed.segment.with_context(text)))
    wanted = [term for term in query.terms if term not in held] + shared[:_RARE_NAMES]
    if shared:
        for stored in found.fetch(hit for hit, _ in graph.matches(wanted, _WORD_HITS + 1)):
            found.add(stored, "shared words", seed.id)

    edges = graph.edges(seed.id, _EDGES)
    found.edges.update({(seed.id, other): cosine for other, cosine in edges})
    for stored in found.fetch(other for other, _ in edges):
        found.add(stored, "global edge", seed.id)
