"""Algorithm 2, line 1: a question as a vector, a small graph of words, and weighted terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from longgraph.hsgm.global_graph import GlobalGraph, Vectors
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.terms import question_terms, terms, word_spans

_MOST_TERMS = 48


@dataclass(frozen=True, slots=True)
class Query:
    """`idf` and `weights` follow `terms`; `state_weights` follows `states`. Weights sum to 1.

    `frequencies` counts the segments with each term, among the `size` that are asked.
    """

    text: str
    vector: Vectors
    terms: list[str]
    frequencies: Vectors
    size: int
    idf: Vectors
    weights: Vectors
    states: Vectors
    state_weights: Vectors


def understand(memory: Memory, graph: GlobalGraph, question: str) -> Query:
    """Encode a question, and weigh its words by their rarity and their learned salience."""
    local = memory.question_graph(question)
    states, log_salience = memory.reason(local)
    searched = question_terms(question)[:_MOST_TERMS]
    size = graph.size()
    found = graph.frequencies(searched) if searched else {}
    frequencies = np.array([found.get(term, 0) for term in searched], np.float32)
    idf = inverse_frequency(frequencies, size)

    ends = dict(word_spans(question))
    words = [terms(question[start : ends[start]]) for start in local.starts]
    spells = np.array([[term in word for term in searched] for word in words], np.float32)
    spells = spells.reshape(len(words), len(searched))
    salience = np.exp(log_salience)
    term_salience = (salience @ spells + 1e-3) / (spells.sum(axis=0) + 1e-3)
    word_idf = (spells * idf).max(axis=1, initial=0.1)
    return Query(
        question,
        local.vector,
        searched,
        frequencies,
        size,
        idf,
        shares(idf * term_salience),
        states,
        shares(np.sqrt(word_idf) * salience),
    )


def inverse_frequency(frequencies: Vectors, size: int) -> Vectors:
    """Return BM25's IDF. A term that occurs nowhere counts as if it occurred once."""
    held = np.maximum(frequencies, 1)
    idf: Vectors = np.log1p((np.maximum(size - held, 0) + 0.5) / (held + 0.5))
    return idf


def shares(amounts: Vectors | Sequence[float]) -> Vectors:
    """Scale amounts to sum to 1. Zeros stay zeros."""
    array = np.asarray(amounts, np.float32)
    return array / max(float(array.sum()), 1e-12)
