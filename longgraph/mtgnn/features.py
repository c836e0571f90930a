"""What the nodes know before any message: position, section, counts and centrality.

Trained weights depend on the meaning and the order of every column here.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from longgraph.mtgnn.candidates import Outline
from longgraph.mtgnn.sections import Role
from longgraph.mtgnn.wording import Floats, Ints, Wording, occurrence, tally

SENTENCE_FEATURES = 51
VECTOR_FEATURES = 4
WORD_FEATURES = 21
PAIR_FEATURES = 14
_EDGE = 0.15
"""This share of a document is its opening, and as much its close."""
_MARKS = [
    re.compile(mark)
    for mark in (
        r"\d",
        r"[(\[]",
        r"[,;]",
        r"[^\w\s,;.()\[\]'’\"“”-]",
        r"[\"“”]",
        r"\?\W*$",
        r"[.!?。！？]\W{0,3}$",
        r"\[\s?\d|\bet al\b|\b(?:19|20)\d\d[a-z]?\s?[);]",
    )
]
Column = NDArray[Any] | float


@dataclass(frozen=True, slots=True)
class TfIdf:
    """A weight for each content word of each sentence; a sentence's weights have length 1."""

    word: Ints
    sentence: Ints
    weight: Floats


def tf_idf(wording: Wording) -> TfIdf:
    """Weigh words with the document's sentences as the collection."""
    content = wording.is_content[wording.token_word]
    keys = (wording.token_sentence * len(wording.stems) + wording.token_word)[content]
    keys, counts = np.unique(keys, return_counts=True)
    sentence, word = np.divmod(keys, len(wording.stems))
    rarity = 1 + np.log((1 + wording.sentences) / (1 + tally(word, len(wording.stems))))
    weight = counts * rarity[word]
    weight /= np.sqrt(tally(sentence, wording.sentences, weight**2))[sentence]
    return TfIdf(word, sentence, weight.astype(np.float32))


def _table(rows: int, columns: Sequence[Column]) -> Floats:
    table = np.empty((rows, len(columns)), dtype=np.float32)
    for at, column in enumerate(columns):
        table[:, at] = column
    # A novel's counts must not lie far outside anything seen in training.
    return table.clip(-4, 4)


def _standard(values: NDArray[Any]) -> NDArray[Any]:
    scores: NDArray[Any] = (values - values.mean()) / (values.std() + 1e-6)
    return scores


def _size(count: Column) -> Column:
    return np.log1p(count) / 2


def _within(group: Ints) -> list[Column]:
    """Place each sentence in its section or paragraph, and that in the document."""
    before = np.arange(len(group)) - np.searchsorted(group, group)
    size = np.bincount(group)[group]
    after = size - before - 1
    return [1 / (1 + before), 1 / (1 + after), before / size, _size(size), group == group[-1]]


def sentence_features(
    texts: Sequence[str], wording: Wording, weights: TfIdf, outline: Outline
) -> Floats:
    """Return a row for each sentence."""
    n, words = wording.sentences, len(wording.stems)
    index, lengths = np.arange(n), wording.lengths()
    place = (index + 0.5) / n
    opening, close = place < _EDGE, place > 1 - _EDGE

    def likeness(target: Floats) -> Floats:
        return tally(weights.sentence, n, weights.weight * target[weights.word]) / max(
            float(np.linalg.norm(target)), 1e-6
        )

    def centrality(part: NDArray[np.bool_]) -> Column:
        inside = part[weights.sentence]
        centroid = tally(weights.word, words, weights.weight * inside)
        others = centroid[weights.word] - weights.weight * inside
        return _standard(tally(weights.sentence, n, weights.weight * others))

    def share(tokens: NDArray[Any]) -> Floats:
        return tally(wording.token_sentence, n, tokens) / lengths

    in_title, _ = wording.find(outline.title)
    pair_counts = np.bincount(wording.token_pair)[wording.token_pair] * (wording.token_pair > 0)
    is_new = occurrence(wording.token_word, np.zeros_like(wording.token_word)) == 1
    marks = np.array([[len(mark.findall(text)) for text in texts] for mark in _MARKS])
    return _table(
        n,
        [
            *((1 - 5 * np.abs(place - knot)).clip(min=0) for knot in np.linspace(0, 1, 6)),
            *(np.exp(-steps / reach) for steps in (index, index[::-1]) for reach in (3, 12, 40)),
            min(np.log(n), 7) - 5,
            *_within(outline.section),
            *_within(outline.paragraph),
            outline.section == 0,
            *(outline.role == role for role in list(Role)[1:-1]),
            float(outline.section[-1] > 0),
            float(bool(outline.title)),
            np.log(lengths / 24),
            lengths < 7,
            centrality(np.ones(n, dtype=bool)),
            centrality(opening),
            centrality(close),
            4 * likeness(in_title.clip(max=1) * wording.is_content),
            _standard(share(np.log(pair_counts.clip(min=1)))),
            3 * share(pair_counts > 1),
            3 * share(is_new),
            3 * share(~wording.is_content[wording.token_word]),
            3 * share(wording.token_capitals > 0),
            *_size(marks),  # type: ignore[misc]
        ],
    )


def vector_features(vectors: Floats) -> Floats:
    """Return each sentence's centrality by its vector: a unit row, centred on the document."""
    n = len(vectors)
    edge = max(1, int(_EDGE * n))
    return _table(
        n,
        [
            _standard(vectors @ vectors[:edge].sum(axis=0)),
            _standard(vectors @ vectors[-edge:].sum(axis=0)),
            _standard((vectors @ (vectors.T @ vectors) * vectors).sum(axis=1)),
            3 * (vectors * np.roll(vectors, 1, axis=0)).sum(axis=1) * (np.arange(n) > 0),
        ],
    )


def _spread(item: Ints, size: int, wording: Wording, outline: Outline) -> list[Column]:
    """Say how often and where in the document each word, or each pair, occurs."""
    place = (wording.token_sentence + 0.5) / wording.sentences
    role = outline.role[wording.token_sentence]
    counts = tally(item, size)
    first, last = np.ones(size), np.zeros(size)
    np.minimum.at(first, item, place)
    np.maximum.at(last, item, place)
    tenths = tally(np.unique(item * 10 + (place * 10).astype(np.int64)) // 10, size)
    # Counts are scaled down to a long paper's, as if a book were sampled.
    scale = min(1.0, 15_000 / len(item))
    parts = (place < _EDGE, place > 1 - _EDGE, role == Role.INTRODUCTION, role >= Role.DISCUSSION)
    return [
        np.log1p(counts * scale),
        counts == 1,
        min(np.log(len(item)), 10) - 8,
        2 * first - 1,
        2 * last - 1,
        tenths / 4,
        *(np.log1p(tally(item, size, part) * scale) for part in parts),
    ]


def word_features(wording: Wording, outline: Outline, pieces: Sequence[Sequence[int]]) -> Floats:
    """Return a row for each word. `pieces` are its tokens in the encoder's vocabulary."""
    words = len(wording.stems)
    counts = tally(wording.token_word, words)
    opens = np.diff(wording.token_sentence, prepend=-1) > 0
    capitals = wording.token_capitals
    return _table(
        words,
        [
            *_spread(wording.token_word, words, wording, outline),
            2.0 * (wording.find(outline.title)[0] > 0),
            np.log1p(wording.find(" ".join(outline.headings))[0]),
            float(bool(outline.title)),
            ~wording.is_content,
            np.array([form[0].isdigit() for form in wording.forms]),
            np.log([len(form) / 5 for form in wording.forms]),
            np.log([len(ids) for ids in pieces]),
            # Vocabularies list their common pieces first.
            np.log([(1 + ids[0]) / 5000 for ids in pieces]),
            tally(wording.token_word, words, (capitals > 0) & ~opens) / counts,
            tally(wording.token_word, words, capitals > 1) / counts,
            float(capitals.any()),
        ],
    )


def pair_features(wording: Wording, outline: Outline) -> Floats:
    """Return a row for each pair."""
    pairs = len(wording.pair_keys)
    counts, word_counts = np.bincount(wording.token_pair), np.bincount(wording.token_word)
    left, right = np.divmod(wording.pair_keys.clip(min=0), len(wording.stems))
    return _table(
        pairs,
        [
            *_spread(wording.token_pair, pairs, wording, outline),
            2.0 * (wording.find(outline.title)[1] > 0),
            np.log1p(wording.find(" ".join(outline.headings))[1]),
            counts / word_counts[left],
            counts / word_counts[right],
        ],
    )
