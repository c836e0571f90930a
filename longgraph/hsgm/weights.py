"""A memory's settings and learned tensors: as a model folder, and as the bytes an index keeps."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from longgraph.errors import ModelError
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.local_graph import BETA, folding

FORMAT = 1
_CONFIG = "config"
_ENCODER_LAYERS = ("projection", "summary.", "reasoner.")


@dataclass(frozen=True, slots=True)
class Config:
    """`signals` names each scorer's inputs, so old weights still run after signals are added."""

    encoder: str
    revision: str
    segment_tokens: int = 256
    top_k: int = 16
    beta: float = BETA
    signals: dict[str, list[str]] = field(default_factory=dict)
    format: int = FORMAT


@dataclass(frozen=True, slots=True)
class Weights:
    """`projection`, and the tensors of each network under its name and a dot."""

    config: Config
    tensors: dict[str, Vectors]

    def of(self, network: str) -> dict[str, Vectors]:
        """Return one network's tensors: none if it was not trained."""
        prefix = f"{network}."
        return {
            name.removeprefix(prefix): tensor
            for name, tensor in self.tensors.items()
            if name.startswith(prefix)
        }

    def with_identity(self, encoder: str, revision: str, dimension: int) -> "Weights":
        """Keep the scorers for another encoder, and drop the layers that only fit this one."""
        kept = {
            name: tensor
            for name, tensor in self.tensors.items()
            if not name.startswith(_ENCODER_LAYERS)
        }
        config = replace(self.config, encoder=encoder, revision=revision)
        return Weights(config, {**kept, "projection": folding(dimension)})

    def to_bytes(self) -> bytes:
        """Serialize as safetensors, with the config's JSON as one more tensor."""
        config = np.frombuffer(json.dumps(asdict(self.config)).encode(), np.uint8)
        return safetensors.numpy.save({**self._halved(), _CONFIG: config})

    def save(self, folder: Path) -> None:
        """Write config.json and model.safetensors."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.safetensors").write_bytes(safetensors.numpy.save(self._halved()))
        (folder / "config.json").write_text(json.dumps(asdict(self.config), indent=1) + "\n")

    def _halved(self) -> dict[str, np.ndarray]:
        return {name: np.ascontiguousarray(t, np.float16) for name, t in self.tensors.items()}


def holds_weights(folder: Path) -> bool:
    """Tell a folder that `Weights.save` wrote from a Hugging Face model's."""
    config = folder / "config.json"
    return config.is_file() and b'"segment_tokens"' in config.read_bytes()


def load_weights(folder: Path) -> Weights:
    """Read what `Weights.save` wrote."""
    try:
        tensors = (folder / "model.safetensors").read_bytes()
        return _parse(str(folder), tensors, (folder / "config.json").read_bytes())
    except OSError as error:
        raise ModelError(f"{folder} is not a memory model: {error}") from error


def weights_from_bytes(data: bytes) -> Weights:
    """Read what `Weights.to_bytes` returned."""
    return _parse("the index", data, None)


def _parse(origin: str, data: bytes, config: bytes | None) -> Weights:
    try:
        tensors = safetensors.numpy.load(data)
        settings = json.loads(config or tensors.pop(_CONFIG).tobytes())
        if settings["format"] > FORMAT:
            raise ModelError(f"the weights in {origin} need a newer longgraph; upgrade it")
        if "projection" not in tensors:
            raise KeyError("projection")
        return Weights(Config(**settings), {k: t.astype(np.float32) for k, t in tensors.items()})
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the weights in {origin} are damaged ({error!r:.120})") from error
