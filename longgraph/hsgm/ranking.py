"""Algorithm 2: from a question to scored sentences, in up to three rounds."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from longgraph.encoding.reranker import Reranker
from longgraph.hsgm.analysis import analyse
from longgraph.hsgm.candidates import Candidates
from longgraph.hsgm.global_graph import GlobalGraph, Vectors
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.query import Query, shares, understand
from longgraph.hsgm.reranking import choose_windows, read_windows, verdict_signals
from longgraph.hsgm.results import Step
from longgraph.hsgm.retrieval import retrieve
from longgraph.hsgm.signals import Signals, own_signals
from longgraph.hsgm.spreading import links, spread

ROUNDS = ("alone", "together", "reranked")
"""The scorers: of a sentence by itself, in the light of the others, and after the reranker."""
_REMEMBERED_SEGMENTS = 256


@dataclass(slots=True)
class Search:
    """One question's candidates. Each round adds `signals` and corrects the two scores.

    `scores` is the log of the evidence expected in each character of a sentence, and `answers`
    the log odds that a sentence states the answer.
    """

    query: Query
    found: Candidates
    paths: dict[int, tuple[Step, ...]]
    links: Signals
    signals: Signals
    verdicts: dict[int, float]
    scores: Vectors
    answers: Vectors

    def take(self, output: Vectors) -> None:
        """Add a scorer's two columns to the scores, and spread them for the next round."""
        self.scores, self.answers = self.scores + output[:, 0], self.answers + output[:, 1]
        self.signals |= spread(self.scores, self.found, self.links)

    def chances(self) -> Vectors:
        """Return each sentence's chance of being the one that states the answer."""
        return shares(np.exp(self.answers - self.answers.max()))

    def rerank(self, reranker: Reranker, limit: int | None = None) -> None:
        """Have the cross-encoder read the likeliest windows, or the first `limit` of them."""
        chosen = dict(list(choose_windows(self.query, self.found, self.scores).items())[:limit])
        self.verdicts = read_windows(reranker, self.query.text, chosen)
        self.signals |= verdict_signals(self.found, self.verdicts)


class Searcher:
    """Gathers candidates and their signals, remembering its work on recent segments."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._analyse = lru_cache(_REMEMBERED_SEGMENTS)(partial(analyse, memory))

    def gather(self, graph: GlobalGraph, question: str, at_least: int = 0) -> Search:
        """Retrieve from a graph that is not empty. No scorer has run on the result."""
        query = understand(self.memory, graph, question)
        retrieved = retrieve(graph, query, max(self.memory.config.top_k, at_least))
        stored = sorted(retrieved.segments.values(), key=lambda one: (one.source, one.position))
        found = Candidates(stored, [self._analyse(one.segment, one.local_graph) for one in stored])
        linked, signals = links(query, found, retrieved.edges), own_signals(query, found)
        unscored = 0 * found.lengths
        return Search(query, found, retrieved.paths, linked, signals, {}, unscored, unscored)
