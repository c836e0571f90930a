"""A pretrained model's tokenizer, loaded without transformers where the model allows."""

from typing import Literal, Protocol

from tokenizers import Tokenizer

from longgraph.encoding.hub import Pretrained
from longgraph.errors import ModelError

Head = Literal["states", "score", "span"]
"""What a model returns for an input: (tokens, width), (labels,) or (tokens, 2)."""


class Tokens(Protocol):
    """One tokenized input, as a `tokenizers.Encoding` is."""

    @property
    def ids(self) -> list[int]: ...

    @property
    def type_ids(self) -> list[int]: ...


def load_tokenizer(pretrained: Pretrained) -> Tokenizer:
    """Return a tokenizer that neither pads nor truncates, and reads "[SEP]" as plain text."""
    try:
        if (path := pretrained.folder / "tokenizer.json").is_file():
            tokenizer = Tokenizer.from_file(str(path))
        else:
            from transformers import AutoTokenizer

            converted = AutoTokenizer.from_pretrained(pretrained.folder, trust_remote_code=False)
            tokenizer = converted.backend_tokenizer
    except Exception as error:  # The tokenizers library raises plain Exception.
        raise ModelError(f"cannot load the tokenizer of {pretrained.name}: {error}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def longest_input(pretrained: Pretrained) -> int:
    """Return how many tokens the model takes, special ones included."""
    config = pretrained.settings("config.json")
    positions = config.get("max_position_embeddings", 512)
    if "roberta" in config.get("model_type", "") or config.get("model_type") == "mpnet":
        positions -= 2  # These number their positions from the padding token's id.
    stated = pretrained.settings("tokenizer_config.json").get("model_max_length", positions)
    return int(min(positions, stated))


def encodable(text: str) -> str:
    """Replace lone surrogates, which a tokenizer refuses, keeping every offset."""
    return text.encode(errors="replace").decode()
