"""A cross-encoder, which reads a question and a passage together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from longgraph.encoding.hub import fetch
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.tokens import encodable, load_tokenizer, longest_input
from longgraph.encoding.transformer import Transformer


class Reranker:
    """Scores how well passages answer a question."""

    def __init__(self, name: str, runtime: Runtime, revision: str | None = None) -> None:
        pretrained = fetch(name, revision)
        self.name, self.revision = pretrained.name, pretrained.revision
        self.tokenizer = load_tokenizer(pretrained)
        self.tokenizer.enable_truncation(longest_input(pretrained))
        self._transformer = Transformer(pretrained, "score", runtime)

    def prepare(self) -> None:
        """Load the model now, compiling it if this is its first use."""
        self._transformer.prepare()

    def score(self, question: str, passages: Sequence[str]) -> NDArray[np.float32]:
        """Return a logit for each passage; more is better."""
        pairs = [(encodable(question), encodable(passage)) for passage in passages]
        logits = self._transformer.run(self.tokenizer.encode_batch(pairs))
        return np.array([row[-1] for row in logits], dtype=np.float32)
