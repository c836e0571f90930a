"""Algorithm 1, lines 4 to 7: the local graph of one segment, and the bytes that hold it.

A node is a content word: the mean of its tokens' states. Most of a state is the segment's own
vector, which is stored once, so a node keeps only what is left, at one bit a dimension.
"""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from longgraph.encoding.encoder import Encoded
from longgraph.errors import StoreError
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.terms import is_stop_word, word_spans

WIDTH = 256
"""The dimension of a node."""
ALPHA = 1.0
BETA = 0.5

# Node count, then the mean size of a state along the segment's vector and across it.
_HEADER = struct.Struct("<Hff")
_LAST_START = 0xFFFF
# Tables of short numbers would otherwise take ten times their text.
_TEXT_BYTES_PER_NODE = 7
_ALWAYS_KEPT = 8


@dataclass(frozen=True, slots=True)
class LocalGraph:
    """G_i: unit `nodes` for the words at `starts` of a text, and the encoder's `vector` for it."""

    vector: Vectors
    nodes: Vectors
    starts: NDArray[np.int64]

    def edges(self, beta: float = BETA) -> NDArray[np.bool_]:
        """Equation 1: join the nodes whose cosine reaches the segment's own threshold."""
        cosines = self.nodes @ self.nodes.T
        loops = np.eye(len(cosines), dtype=bool)
        if len(cosines) < 2:
            return loops
        others = cosines[~loops]
        edges: NDArray[np.bool_] = loops | (cosines >= ALPHA * others.mean() + beta * others.std())
        return edges


def unit(rows: Vectors) -> Vectors:
    """Scale the last axis to length 1. Zero stays zero."""
    scaled: Vectors = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled


def folding(dimension: int) -> Vectors:
    """Return the projection of an encoder without trained layers: dimension i goes to i mod 256."""
    return np.eye(WIDTH, dtype=np.float32)[np.arange(dimension) % WIDTH]


def word_states(text: str, encoded: Encoded, shift: int = 0) -> tuple[NDArray[np.int64], Vectors]:
    """Return where the content words of `text` begin and end, and their states.

    `text` began at `shift` in what was encoded. Stop words count if there is nothing else.
    """
    words = word_spans(text)
    content = [word for word in words if not is_stop_word(text[word[0] : word[1]])]
    spans = np.array(content or words, dtype=np.int64).reshape(-1, 2)
    tokens = np.asarray(encoded.offsets, dtype=np.int64).reshape(-1, 2) - shift
    within = (
        (tokens[:, 0] < spans[:, 1:])
        & (tokens[:, 1] > spans[:, :1])
        & (tokens[:, 1] > tokens[:, 0])
    ).astype(np.float32)
    # Words past the encoder's length have no token.
    seen = within.any(axis=1) & (spans[:, 0] <= _LAST_START)
    within = within[seen]
    return spans[seen], within @ encoded.states / within.sum(axis=1, keepdims=True)


def question_graph(question: str, encoded: Encoded, projection: Vectors) -> LocalGraph:
    """Build the graph of a question, which is never stored and so loses nothing."""
    spans, states = word_states(question, encoded)
    return LocalGraph(unit(encoded.vector), unit(states @ projection), spans[:, 0])


def pack(text: str, encoded: Encoded, shift: int, projection: Vectors) -> bytes:
    """Equation 5: build the local graph of `text`, as bytes. Its edges follow from its nodes."""
    spans, states = word_states(text, encoded, shift)
    room = _ALWAYS_KEPT + len(text.encode(errors="replace")) // _TEXT_BYTES_PER_NODE
    kept = np.sort(np.argsort(spans[:, 0] - spans[:, 1], kind="stable")[:room])
    vector = unit(encoded.vector)
    along = states[kept] @ vector
    across = (states[kept] - np.outer(along, vector)) @ projection
    sizes = (along.mean(), np.abs(across).mean()) if len(kept) else (0, 0)
    return b"".join(
        (
            _HEADER.pack(len(kept), *sizes),
            np.round(vector * 127 / max(np.abs(vector).max(), 1e-9)).astype(np.int8).tobytes(),
            spans[kept, 0].astype("<u2").tobytes(),
            np.packbits(across > 0).tobytes(),
        )
    )


def unpack(blob: bytes, projection: Vectors) -> LocalGraph:
    """Read what `pack` wrote with the same projection."""
    count = int.from_bytes(blob[:2], "little")
    starts_at = _HEADER.size + len(projection)
    bits_at = starts_at + 2 * count
    if len(blob) != bits_at + count * WIDTH // 8:
        raise StoreError("The index holds a damaged local graph. Delete it and index again.")
    _, along, across = _HEADER.unpack_from(blob)
    vector = unit(np.frombuffer(blob[_HEADER.size : starts_at], np.int8).astype(np.float32))
    bits = np.unpackbits(np.frombuffer(blob[bits_at:], np.uint8)).reshape(count, WIDTH)
    nodes = along * (vector @ projection) + across * (2 * bits.astype(np.float32) - 1)
    starts = np.frombuffer(blob[starts_at:bits_at], "<u2").astype(np.int64)
    return LocalGraph(vector, unit(nodes), starts)
