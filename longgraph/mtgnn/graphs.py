"""A document's two graphs, built the same way for training and for use."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from longgraph.mtgnn import features
from longgraph.mtgnn.candidates import Outline
from longgraph.mtgnn.wording import Floats, Ints, Wording

BUCKETS = 10
_NEAREST = 6
_NEXT_TO = (-2, -1, 0, 1, 2)
_SEGMENT = 24
_BLOCK = 1024
"""Nearest sentences are sought within blocks this long, which keeps the time linear."""
_PIECES = 6

T = TypeVar("T")


class Graphs(NamedTuple, Generic[T]):
    """The network's input, as arrays or tensors.

    The sentence graph's nodes are the sentences, then the segments, then the document.
    """

    vectors: T  # (sentences, encoder width): Equation 2
    vector_features: T
    sentence_features: T
    sentence_segment: T
    segment_sizes: T
    link_source: T  # the sentence graph's edges
    link_target: T
    word_features: T
    piece: T  # each word's pieces in the encoder's vocabulary
    piece_word: T
    edge_word: T  # the word graph's edges
    edge_sentence: T
    edge_bucket: T
    pair_features: T
    token_word: T
    token_pair: T
    token_sentence: T


def word_pieces(wording: Wording, tokenizer: Tokenizer) -> list[list[int]]:
    """Spell each word in the encoder's vocabulary, which leaves no word unknown."""
    encoded = tokenizer.encode_batch_fast(wording.forms, add_special_tokens=False)
    return [tokens.ids[:_PIECES] or [0] for tokens in encoded]


def build_graphs(
    texts: Sequence[str],
    wording: Wording,
    pieces: Sequence[Sequence[int]],
    outline: Outline,
    vectors: Floats,
) -> Graphs[NDArray[Any]]:
    """Build both graphs over sentences with these encoder vectors."""
    weights = features.tf_idf(wording)
    segment = _segments(outline.section)
    return Graphs(
        **from_vectors(vectors, segment),
        sentence_features=features.sentence_features(texts, wording, weights, outline),
        sentence_segment=segment,
        segment_sizes=np.bincount(segment).astype(np.float32),
        word_features=features.word_features(wording, outline, pieces),
        piece=np.array([piece for word in pieces for piece in word], dtype=np.int64),
        piece_word=np.repeat(np.arange(len(pieces)), [len(word) for word in pieces]),
        edge_word=weights.word,
        edge_sentence=weights.sentence,
        # Few weights exceed a half, so the square root spreads them over the buckets.
        edge_bucket=np.rint(np.sqrt(weights.weight) * (BUCKETS - 1)).astype(np.int64),
        pair_features=features.pair_features(wording, outline),
        token_word=wording.token_word,
        token_pair=wording.token_pair,
        token_sentence=wording.token_sentence,
    )


def from_vectors(vectors: Floats, segment: Ints) -> dict[str, NDArray[Any]]:
    """Return the fields of `Graphs` that depend on the encoder, which fine-tuning changes."""
    # What all sentences share is the topic, which says nothing about which to choose.
    centred = vectors - vectors.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-4
    source, target = _links(centred, segment)
    return {
        "vectors": vectors,
        "vector_features": features.vector_features(centred),
        "link_source": source,
        "link_target": target,
    }


def _segments(section: Ints) -> Ints:
    """Cut each section into equal segments of a bounded number of sentences."""
    sizes = np.bincount(section)
    parts = -(-sizes // _SEGMENT)
    before = np.arange(len(section)) - np.searchsorted(section, section)
    segment: Ints = (np.cumsum(parts) - parts)[section] + before * parts[section] // sizes[section]
    return segment


def _links(vectors: Floats, segment: Ints) -> tuple[Ints, Ints]:
    """Link each sentence to those beside it, those most like it, its segment and the document.

    The paper's graph is complete, and so quadratic. Here distant sentences meet in two steps.
    """
    n = len(vectors)
    sentences, segments = np.arange(n), n + np.arange(segment[-1] + 1)
    document = segments[-1] + 1
    edges = [((sentences + step).clip(0, n - 1), sentences) for step in _NEXT_TO]
    for block in np.array_split(sentences, -(-n // _BLOCK)):
        count = min(_NEAREST + 1, len(block))
        nearest = np.argpartition(vectors[block] @ vectors[block].T, -count)[:, -count:]
        edges.append((block[nearest].ravel(), block.repeat(count)))
    edges += [
        (n + segment, sentences),
        (sentences, n + segment),
        (segments, np.full_like(segments, document)),
        (np.full(document, document), np.arange(document)),
    ]
    keys = np.unique(np.concatenate([target * (document + 1) + source for source, target in edges]))
    target, source = np.divmod(keys, document + 1)
    return source, target
