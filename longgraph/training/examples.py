"""Records as the summarizer learns from them: graphs and labels, one file each on disk."""

import hashlib
import json
import os
import random
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.runtime import cache_folder
from longgraph.encoding.vector_cache import VectorCache
from longgraph.evaluation.overlap import Overlap
from longgraph.evaluation.records import Record
from longgraph.mtgnn.candidates import Outline, candidates, outline_of
from longgraph.mtgnn.graphs import Graphs, build_graphs, word_pieces
from longgraph.mtgnn.wording import wording_of

_RECIPE = "2"
"""Part of the cache key: change it with the labels, the graphs or the sentence splitter."""
_BARE = "bare."


@dataclass(frozen=True, slots=True)
class Example:
    """A document's graphs, each sentence's soft label, and the summary's words and pairs."""

    graphs: Graphs[NDArray[Any]]
    labels: NDArray[np.float32]
    word_counts: NDArray[np.float32]
    pair_counts: NDArray[np.float32]
    texts: list[str]
    summary: str


class Examples:
    """Makes each record's file once, so that training streams and an interrupted run resumes."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors = VectorCache(encoder)
        self._folder = cache_folder() / "examples"
        self._folder.mkdir(parents=True, exist_ok=True)

    def prepare(self, record: Record) -> Path | None:
        """Return the record's file, or None if it has no text or no summary to learn from."""
        identity = ascii([_RECIPE, self._encoder.identity, astuple(record)])
        path = self._folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.safetensors"
        if path.exists():
            return path
        document = record.document()
        sentences = candidates(document)
        if not sentences or not record.summary:
            return None
        texts = [sentence.text for sentence in sentences]
        wording, vectors = wording_of(texts), self._vectors.embed(texts)
        pieces, outline = (
            word_pieces(wording, self._encoder.tokenizer),
            outline_of(document, sentences),
        )
        whole = build_graphs(texts, wording, pieces, outline, vectors)._asdict()
        # The same text without headings, and perhaps without title, paragraphs or capitals.
        chance = random.Random(record.id)
        if chance.random() < 0.5:
            wording = replace(wording, token_capitals=np.zeros_like(wording.token_capitals))
        bare = build_graphs(texts, wording, pieces, _stripped(outline, chance), vectors)._asdict()
        overlap = Overlap(wording, record.summary)
        labels = overlap.pair_precision().clip(max=0.6) ** 2 / 0.72
        labels[overlap.oracle()] += 0.5
        arrays = whole | {"labels": labels, "words": overlap.words, "pairs": overlap.pairs}
        arrays |= {_BARE + k: v for k, v in bare.items() if not np.array_equal(v, whole[k])}
        draft = path.with_suffix(f".{os.getpid()}")
        save_file(
            {name: _narrowed(array) for name, array in arrays.items()},
            draft,
            metadata={"text": json.dumps([texts, record.summary])},
        )
        return draft.replace(path)


def _stripped(outline: Outline, chance: random.Random) -> Outline:
    zeros = np.zeros_like(outline.section)
    title = outline.title if chance.random() < 0.3 else ""
    return Outline(title, (), zeros, outline.paragraph if chance.random() < 0.4 else zeros, zeros)


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    return np.ascontiguousarray(array, np.float16 if array.dtype.kind == "f" else np.int32)


def load_example(path: Path, bare: bool = False) -> Example:
    """Read an example, whole or with its layout hidden."""
    with safe_open(path, framework="numpy") as file:
        names = set(file.keys())

        def array(name: str) -> NDArray[Any]:
            stored = file.get_tensor(_BARE + name if bare and _BARE + name in names else name)
            return np.asarray(stored, np.float32 if stored.dtype.kind == "f" else np.int64)

        graphs = Graphs(*map(array, Graphs._fields))
        texts, summary = json.loads(file.metadata()["text"])
        return Example(graphs, array("labels"), array("words"), array("pairs"), texts, summary)
