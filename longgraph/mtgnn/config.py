"""A trained summarizer's config.json."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from longgraph.errors import ModelError

FORMAT = 1
"""Fixes the network's layers and the columns of `features`."""
WEIGHTS = "model.safetensors"

GraphChoice = Literal["both", "sentences", "words", "neither"]


@dataclass(frozen=True, slots=True)
class Config:
    """`encoder` is a name, a folder, or "./encoder" for a fine-tuned one beside the weights."""

    encoder: str
    revision: str | None
    encoder_layers: int | None
    encoder_width: int
    vocabulary: int
    width: int = 64
    heads: int = 8
    graphs: GraphChoice = "both"

    def save(self, folder: Path) -> None:
        fields = {"model": "summarizer", "format": FORMAT, **asdict(self)}
        (folder / "config.json").write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


def load_config(folder: Path) -> Config:
    """Read the configuration of the summarizer in `folder`."""
    try:
        fields = json.loads((folder / "config.json").read_bytes())
        if fields.pop("model") != "summarizer" or not (folder / WEIGHTS).is_file():
            raise KeyError(WEIGHTS)
        if fields.pop("format") > FORMAT:
            raise ModelError(f"{folder} was written by a newer longgraph; upgrade to use it")
        return Config(**fields)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{folder} holds no summarizer; give a folder that `longgraph train summarizer` wrote"
        ) from error
