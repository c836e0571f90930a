"""A question's whole way: search, passages, the verdict, and the answer in the form asked for."""

import math
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, get_args

from longgraph.encoding.hub import GENERATOR, READER, RERANKER
from longgraph.encoding.reader import Reader
from longgraph.encoding.reranker import Reranker
from longgraph.errors import UsageError
from longgraph.hsgm.best_sentence import best_sentence, reread_finalists
from longgraph.hsgm.global_graph import GlobalGraph
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.passages import Run, choose_passages
from longgraph.hsgm.ranking import ROUNDS, Search, Searcher
from longgraph.hsgm.reranking import is_english
from longgraph.hsgm.results import (
    Answer,
    AnswerKind,
    Explanation,
    Generated,
    Passage,
    check_question,
)
from longgraph.hsgm.short_answer import short_answer
from longgraph.hsgm.spreading import evidence_shares
from longgraph.hsgm.verdict import found_signals, keyword_verdict

if TYPE_CHECKING:
    from longgraph.encoding.generator import Generator

MOST_PASSAGES = 200
_EXPLAINED = {
    "keywords": "words",
    "segment keywords": "words_with_context",
    "token match": "raw_tokens",
    "summary node": "raw_node",
}
_FOREIGN_KEYWORDS = 3.0
"""The scorers learned on English. In other languages keywords count this much more."""


class Answerer:
    """Answers from any graph that `memory` built. Its other models load when first needed."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._searcher = Searcher(memory)
        self._generator: Generator | None = None

    @cached_property
    def reranker(self) -> Reranker:
        return Reranker(RERANKER, self.memory.runtime)

    @cached_property
    def reader(self) -> Reader:
        return Reader(READER, self.memory.runtime)

    def prepare(self) -> None:
        """Load what a default question needs now, compiling it if this is its first use."""
        self.memory.encoder.prepare()
        self.reranker.prepare()
        for name in ("reasoner", *self.memory.config.signals):
            self.memory.layer(name)

    def ask(
        self,
        graph: GlobalGraph,
        question: str,
        top: int = 5,
        *,
        answer: AnswerKind = "sentence",
        rerank: bool = True,
        explain: bool = False,
        generator: str | None = None,
    ) -> Answer:
        """Return the `top` closest passages, and an answer if they hold one."""
        _check_request(question, top, answer)
        if not graph.size():
            return Answer(question, False, None, ())
        search = self.search(graph, question, top, rerank)
        runs = choose_passages(search.found, search.scores, top)
        if search.verdicts:
            reread_finalists(self.reranker, search, runs)
        passages = tuple(_passage(search, run, explain) for run in runs)
        if not self._is_answered(search):
            return Answer(question, False, None, passages)
        sentence = best_sentence(search, runs)
        reply = Answer(question, True, sentence, passages)
        if answer == "span":
            return replace(reply, answer=short_answer(self.reader, search, runs) or sentence)
        if answer == "generate":
            return replace(reply, generated=self._generate(reply, generator or GENERATOR))
        return reply

    def search(self, graph: GlobalGraph, question: str, top: int, rerank: bool) -> Search:
        """Score the candidate sentences."""
        search = self._searcher.gather(graph, question.strip(), top // 2)
        for scorer in ROUNDS[:-1]:
            search.take(self.memory.score(scorer, search.signals))
        if not is_english(search.query, search.found):
            search.answers += _FOREIGN_KEYWORDS * search.signals["words_of_best"]
        elif rerank:
            search.rerank(self.reranker)
            search.take(self.memory.score(ROUNDS[-1], search.signals))
        return search

    def _is_answered(self, search: Search) -> bool:
        if (verdict := keyword_verdict(search.query, search.signals)) is not None:
            return verdict
        signals = found_signals(search.query, search.signals, search.verdicts)
        scorer = "found_reranked" if search.verdicts else "found"
        return bool(self.memory.score(scorer, signals)[0, 0] >= 0)

    def _generate(self, reply: Answer, model: str) -> Generated:
        from longgraph.encoding.generator import Generator

        if self._generator is None or self._generator.name != model:
            self._generator = Generator(model, self.memory.runtime)
        text, used = self._generator.write(reply.question, [one.text for one in reply.passages])
        return Generated(text, model, tuple(range(used)))


def _check_request(question: str, top: int, answer: str) -> None:
    """Refuse what cannot be asked."""
    check_question(question)
    if not 1 <= top <= MOST_PASSAGES:
        raise UsageError(f"cannot return {top} passages; ask for 1 to {MOST_PASSAGES}")
    if answer not in get_args(AnswerKind):
        kinds = ", ".join(get_args(AnswerKind))
        raise UsageError(f"{answer!r} is no kind of answer; use one of {kinds}")


def _passage(search: Search, run: Run, explain: bool) -> Passage:
    found = search.found
    # The evidence expected in 300 characters like the seed's, bent to stay under 1.
    density = evidence_shares(search.scores, found.lengths)[run.seed] / found.lengths[run.seed]
    span = found.span(run.first, run.last, round(-math.expm1(-300 * density), 6))
    best = best_sentence(search, [run])
    explanation = None
    if explain:
        rows = slice(run.first, run.last + 1)
        signals = {name: search.signals[key][rows].max() for name, key in _EXPLAINED.items()}
        windows = set(found.windows.of[rows].tolist()) & search.verdicts.keys()
        if windows:
            signals["reranker"] = max(search.verdicts[window] for window in windows)
        rounded = {name: round(float(value), 3) for name, value in signals.items()}
        explanation = Explanation(rounded, search.paths[found.holder(run.seed).id])
    return Passage(**asdict(span), sentence=best, explanation=explanation)
