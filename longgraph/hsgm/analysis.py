"""What can be known of a segment before the question: its terms, shape and GCN states."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.local_graph import unit
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.retrieval import title_name
from longgraph.hsgm.segments import HEADINGS, Place, Segment
from longgraph.hsgm.terms import names, terms
from longgraph.stop_words import STOP_WORDS

Indices = NDArray[np.int64]

_WINDOW_CHARACTERS = 340
_STOP_TERMS = frozenset(terms(" ".join(STOP_WORDS)))
_MARKS = {
    "has_digit": re.compile(r"\d"),
    "has_year": re.compile(r"\b(1\d|20)\d\d\b"),
    "has_quote": re.compile('["“”]'),
    "asks": re.compile(r"\?\W*$"),
    "introduces": re.compile(r":\s*$"),
    "is_closed": re.compile(r"[.!?。！？]\W*$"),
    "continues": re.compile(r"^(?:[a-z]|\(?\w{1,3}\))"),
    "refers_back": re.compile(r"^\W*(?:He|She|It|They|This|These|That|Such|His|Her|Its|Their)\b"),
    "gives_reason": re.compile(r"\b(?:because|due to|so that|in order to|therefore|since)\b"),
}
SHAPE = (
    *_MARKS,
    "length",
    "is_heading",
    "capitals",
    "stop_words",
    "place_in_segment",
    "sentences_in_segment",
)


@dataclass(frozen=True, slots=True)
class Analysis:
    """One segment. `term_sentences` and `state_sentences` say which sentence each is in.

    A window is a few sentences, about what the reranker reads at once.
    """

    positions: dict[str, list[int]]
    term_sentences: Indices
    phrase: str
    names: list[str]
    title_terms: frozenset[str]
    title_name: list[str]
    section_terms: frozenset[str]
    shape: Vectors
    windows: Indices
    vector: Vectors
    states: Vectors
    state_sentences: Indices
    sentence_states: Vectors


def analyse(memory: Memory, segment: Segment, blob: bytes) -> Analysis:
    """Read a segment's words, and run Equations 10 and 11 on its local graph."""
    texts = [segment.text[at.offset : at.offset + at.length] for at in segment.sentences]
    words = [terms(text) for text in texts]
    flat = [term for sentence in words for term in sentence]
    positions = defaultdict(list)
    for position, term in enumerate(flat):
        positions[term].append(position)

    graph = memory.local_graph(blob)
    states, _ = memory.reason(graph)
    offsets = np.array([at.offset for at in segment.sentences])
    state_sentences = np.searchsorted(offsets, graph.starts, side="right") - 1
    members = (state_sentences == np.arange(len(texts))[:, None]).astype(np.float32)
    shape = [_shape(segment, *row) for row in zip(segment.sentences, texts, words, strict=True)]
    return Analysis(
        positions=dict(positions),
        term_sentences=np.repeat(np.arange(len(words)), [len(sentence) for sentence in words]),
        phrase=f" {' '.join(flat)} ",
        names=names(segment.text),
        title_terms=frozenset(terms(segment.title or "")),
        title_name=title_name(segment.title),
        section_terms=frozenset(terms(segment.section or "")),
        shape=np.array(shape, np.float32),
        windows=_windows(segment),
        vector=graph.vector,
        states=states,
        state_sentences=state_sentences,
        sentence_states=unit(members @ states),
    )


def _shape(segment: Segment, place: Place, text: str, words: list[str]) -> list[float]:
    count = max(len(words), 1)
    return [
        *(bool(pattern.search(text)) for pattern in _MARKS.values()),
        math.log(max(place.length, 1)),
        place.kind in HEADINGS,
        min(sum(word[0].isupper() for word in text.split()[1:]) / count, 1),
        sum(word in _STOP_TERMS for word in words) / count,
        place.offset / len(segment.text),
        math.log(len(segment.sentences)),
    ]


def _windows(segment: Segment) -> Indices:
    """Number each sentence's window, cutting the segment into about equal parts."""
    parts = max(round(len(segment.text) / _WINDOW_CHARACTERS), 1)
    middles = np.array([at.offset + at.length / 2 for at in segment.sentences])
    return np.unique(middles * parts // len(segment.text), return_inverse=True)[1]
