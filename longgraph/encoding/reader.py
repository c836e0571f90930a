"""An extractive reading model, which marks the words that answer a question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from longgraph.encoding.hub import fetch
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.tokens import encodable, load_tokenizer, longest_input
from longgraph.encoding.transformer import Transformer

_LONGEST_ANSWER = 30


class Guess(NamedTuple):
    """`sentence[start:end]`, and the sum of its start and end logits."""

    start: int
    end: int
    logit: float


class Reader:
    """A model trained on SQuAD or the like."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        pretrained = fetch(name)
        self._tokenizer = load_tokenizer(pretrained)
        self._tokenizer.enable_truncation(longest_input(pretrained))
        self._transformer = Transformer(pretrained, "span", runtime)

    def prepare(self) -> None:
        """Load the model now, compiling it if this is its first use."""
        self._transformer.prepare()

    def read(self, question: str, sentences: Sequence[str]) -> list[Guess | None]:
        """Read the sentences as one passage, and return the best run of whole words in each."""
        tokens = self._tokenizer.encode(encodable(question), encodable(" ".join(sentences)))
        (logits,) = self._transformer.run([tokens])
        in_passage = np.array(tokens.sequence_ids) == 1
        logits, offsets = logits[in_passage], np.array(tokens.offsets)[in_passage]
        words = np.array(tokens.word_ids)[in_passage].astype(np.int64)
        begins = np.where(np.diff(words, prepend=-1), logits[:, 0], -np.inf)
        ends = np.where(np.diff(words, append=-1), logits[:, 1], -np.inf)

        guesses: list[Guess | None] = []
        shift = 0
        for sentence in sentences:
            own = np.flatnonzero((offsets[:, 1] > shift) & (offsets[:, 1] <= shift + len(sentence)))
            lengths = own - own[:, None]
            sums = begins[own, None] + ends[own]
            sums[(lengths < 0) | (lengths >= _LONGEST_ANSWER)] = -np.inf
            guesses.append(None)
            if np.isfinite(sums).any():
                first, last = own[list(np.unravel_index(sums.argmax(), sums.shape))]
                start, end = int(offsets[first, 0]) - shift, int(offsets[last, 1]) - shift
                guesses[-1] = Guess(max(start, 0), end, float(sums.max()))
            shift += len(sentence) + 1
        return guesses
