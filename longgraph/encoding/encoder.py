"""Text as vectors: one for the whole, and one for each token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, normalizers

from longgraph.encoding.hub import fetch
from longgraph.encoding.pooling import Array, Pooling
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.tokens import encodable, load_tokenizer, longest_input
from longgraph.encoding.transformer import Transformer

Role = Literal["document", "query"]
_PROMPT_NAMES = {"query": ("query",), "document": ("document", "passage", "corpus")}
_TEXTS_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class Encoded:
    """A text's unit vector, and the state and (start, end) of each of its own tokens."""

    vector: Array
    states: Array
    offsets: NDArray[np.int64]


class Encoder:
    """Any Hugging Face encoder, with its sentence-transformers pooling, prompts and length."""

    def __init__(
        self, name: str, runtime: Runtime, revision: str | None = None, layers: int | None = None
    ) -> None:
        self.pretrained = fetch(name, revision)
        self.name, self.revision = self.pretrained.name, self.pretrained.revision
        self._transformer = Transformer(self.pretrained, "states", runtime, layers)
        self.identity = f"{self.name} {self.revision} {layers} {runtime.engine}"
        self._pooling = Pooling(self.pretrained)
        self.dimension = self._pooling.dimension
        self._settings = self.pretrained.settings("sentence_bert_config.json")
        longest = longest_input(self.pretrained)
        self.max_tokens: int = min(self._settings.get("max_seq_length") or longest, longest)
        prompts = self.pretrained.settings("config_sentence_transformers.json").get("prompts") or {}
        self._prompts = {
            role: next((prompts[name] for name in names if prompts.get(name)), "")
            for role, names in _PROMPT_NAMES.items()
        }

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The model's tokenizer, which does not truncate."""
        tokenizer = load_tokenizer(self.pretrained)
        if self._settings.get("do_lower_case"):
            steps = [normalizers.Lowercase(), tokenizer.normalizer]
            tokenizer.normalizer = normalizers.Sequence([step for step in steps if step])
        return tokenizer

    def prepare(self) -> None:
        """Load the model now, compiling it if this is its first use."""
        self._transformer.prepare()

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Count each text's own tokens, however many there are."""
        clean = [encodable(text) for text in texts]
        return [
            len(found) for found in self.tokenizer.encode_batch(clean, add_special_tokens=False)
        ]

    def encode(self, texts: Sequence[str], role: Role = "document") -> list[Encoded]:
        """Encode each text by itself, up to `max_tokens`."""
        return list(self._encode(texts, role))

    def embed(self, texts: Sequence[str], role: Role = "document") -> Array:
        """Return a unit row for each text, never holding all the token states."""
        vectors = [encoded.vector for encoded in self._encode(texts, role)]
        return np.array(vectors, dtype=np.float32).reshape(len(texts), self.dimension)

    def _encode(self, texts: Sequence[str], role: Role) -> Iterator[Encoded]:
        prompt = self._prompts[role]
        room = self.max_tokens - self.tokenizer.num_special_tokens_to_add(is_pair=False)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            chunk = [prompt + encodable(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
            inputs = []
            for tokens in self.tokenizer.encode_batch(chunk, add_special_tokens=False):
                tokens.truncate(room)
                inputs.append(self.tokenizer.post_process(tokens))
            for tokens, states in zip(inputs, self._transformer.run(inputs), strict=True):
                offsets = np.array(tokens.offsets, dtype=np.int64) - len(prompt)
                own = (offsets[:, 1] > 0) & ~np.array(tokens.special_tokens_mask, dtype=bool)
                skipped = int(own.argmax()) if prompt and not self._pooling.include_prompt else 0
                vector = self._pooling.project(self._pooling.pool(states[skipped:]))
                yield Encoded(
                    (vector / max(float(np.linalg.norm(vector)), 1e-12)).astype(np.float32),
                    self._pooling.project(states[own]),
                    offsets[own].clip(min=0),
                )
