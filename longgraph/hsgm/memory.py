"""Algorithm 1: a pretrained encoder and learned layers turn documents into graphs."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from longgraph.document import Document
from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.shipped import shipped_model
from longgraph.errors import ModelError
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.layers import (
    WINDOW,
    Layer,
    earlier_vectors,
    load_layer,
    reasoner_inputs,
    summary_inputs,
)
from longgraph.hsgm.local_graph import LocalGraph, pack, question_graph, unpack
from longgraph.hsgm.segments import Segment, split_segments
from longgraph.hsgm.weights import Weights, holds_weights, load_weights, weights_from_bytes

_SEGMENTS_AT_ONCE = 64
_SPECIAL_TOKENS = 2


class Memory:
    """An encoder with its weights. Layers that were not trained for it are the identity."""

    def __init__(self, encoder: Encoder, weights: Weights, runtime: Runtime) -> None:
        self.encoder, self.weights, self.runtime = encoder, weights, runtime
        self.config = weights.config
        self._projection = weights.tensors["projection"]
        if len(self._projection) != encoder.dimension:
            raise ModelError(f"the memory's weights do not fit the encoder {encoder.name}")
        self.layer = lru_cache(maxsize=None)(self._layer)

    @classmethod
    def create(cls, encoder: str | None, runtime: Runtime) -> "Memory":
        """Start from an encoder's name or folder, or from a folder that `train memory` wrote."""
        if encoder and holds_weights(Path(encoder)):
            return cls._of(load_weights(Path(encoder)), runtime)
        loaded, weights = (
            Encoder(encoder or ENCODER, runtime),
            load_weights(shipped_model("memory")),
        )
        if (loaded.name, loaded.revision) != (weights.config.encoder, weights.config.revision):
            weights = weights.with_identity(loaded.name, loaded.revision, loaded.dimension)
        return cls(loaded, weights, runtime)

    @classmethod
    def restore(cls, data: bytes, runtime: Runtime) -> "Memory":
        """Rebuild the memory whose `to_bytes` gave `data`."""
        return cls._of(weights_from_bytes(data), runtime)

    @classmethod
    def _of(cls, weights: Weights, runtime: Runtime) -> "Memory":
        config = weights.config
        return cls(Encoder(config.encoder, runtime, config.revision), weights, runtime)

    def to_bytes(self) -> bytes:
        """Serialize the weights, and the name and revision of the encoder."""
        return self.weights.to_bytes()

    def prepare(self) -> None:
        """Load what indexing needs now, compiling it if this is its first use."""
        self.encoder.prepare()
        self.layer("summary")

    def split(self, document: Document) -> list[Segment]:
        """Line 1: cut a document into segments that the encoder can read whole."""
        size = min(self.config.segment_tokens, self.encoder.max_tokens) - _SPECIAL_TOKENS
        return split_segments(document, self.encoder.count_tokens, size)

    def local_graphs(self, segments: Sequence[Segment]) -> list[bytes]:
        """Lines 4 to 7: encode segments. A result depends on its context and text alone."""
        blobs = []
        for start in range(0, len(segments), _SEGMENTS_AT_ONCE):
            batch = segments[start : start + _SEGMENTS_AT_ONCE]
            texts = [segment.with_context(segment.text) for segment in batch]
            for segment, text, encoded in zip(
                batch, texts, self.encoder.encode(texts), strict=True
            ):
                shift = len(text) - len(segment.text)
                blobs.append(pack(segment.text, encoded, shift, self._projection))
        return blobs

    def summary_nodes(self, blobs: Sequence[bytes]) -> Vectors:
        """Line 8: return a unit row for each of one document's local graphs, given in order.

        Row i depends on graphs i - WINDOW to i.
        """
        layer = self.layer("summary")
        nodes = np.zeros((len(blobs), self.encoder.dimension), np.float32)
        for start in range(0, len(blobs), _SEGMENTS_AT_ONCE):
            end, lead = start + _SEGMENTS_AT_ONCE, min(start, WINDOW)
            graphs = [self.local_graph(blob) for blob in blobs[start - lead : end]]
            vectors = np.stack([graph.vector for graph in graphs])
            inputs = summary_inputs(graphs[lead:], earlier_vectors(vectors)[lead:])
            nodes[start:end] = layer(*inputs)[0] if layer else vectors[lead:]
        return nodes

    def local_graph(self, blob: bytes) -> LocalGraph:
        """Read one of the results of `local_graphs`."""
        return unpack(blob, self._projection)

    def question_graph(self, question: str) -> LocalGraph:
        """Algorithm 2, line 1: encode a question."""
        (encoded,) = self.encoder.encode([question], "query")
        return question_graph(question, encoded, self._projection)

    def reason(self, graph: LocalGraph) -> tuple[Vectors, Vectors]:
        """Algorithm 2, line 5: return the state and log salience of each node after the GCN."""
        layer = self.layer("reasoner")
        if not layer or not len(graph.nodes):
            return graph.nodes, np.zeros(len(graph.nodes), np.float32)
        states, salience = layer(*reasoner_inputs([graph], self.config.beta))
        return states[0], salience[0]

    def score(self, scorer: str, signals: Mapping[str, Vectors]) -> Vectors:
        """Run a scorer on the signals that it was trained on, each a column."""
        layer = self.layer(scorer)
        try:
            if not layer:
                raise KeyError(scorer)
            columns = [signals[name] for name in self.config.signals[scorer]]
        except KeyError as error:
            raise ModelError(f"the memory's weights do not fit this longgraph: {error}") from error
        return layer(np.array(columns, np.float32).T.copy())[0]

    def _layer(self, name: str) -> Layer | None:
        tensors = self.weights.of(name)
        return load_layer(name, tensors, self.runtime) if tensors else None
