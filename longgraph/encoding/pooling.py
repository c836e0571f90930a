"""From token states to one vector, as a sentence-transformers model's own files prescribe."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from longgraph.encoding.hub import Pretrained
from longgraph.errors import ModelError

Array = NDArray[np.float32]

# Each mode by its name, then by the flag that older configurations set for it.
_MODES: dict[tuple[str, str], Callable[[Array], Array]] = {
    ("cls", "cls_token"): lambda states: states[0],
    ("max", "max_tokens"): lambda states: states.max(axis=0),
    ("mean", "mean_tokens"): lambda states: states.mean(axis=0),
    ("mean_sqrt_len_tokens", "mean_sqrt_len_tokens"): (
        lambda states: states.sum(axis=0) / len(states) ** 0.5
    ),
    ("weightedmean", "weightedmean_tokens"): (
        lambda states: np.average(states, axis=0, weights=np.arange(1, len(states) + 1))
    ),
    ("lasttoken", "lasttoken"): lambda states: states[-1],
}


class Pooling:
    """A model's Pooling and Dense modules. A plain Hugging Face encoder gets the mean."""

    def __init__(self, pretrained: Pretrained) -> None:
        config = pretrained.settings("config.json")
        self.dimension: int = config.get("hidden_size") or config.get("dim") or config["d_model"]
        self.include_prompt = True
        self.pool = _MODES["mean", "mean_tokens"]
        self._dense: list[tuple[dict[str, Array], bool]] = []
        for module in pretrained.settings("modules.json"):
            kind = module["type"].rpartition(".")[2]
            settings = pretrained.settings(f"{module['path']}/config.json")
            weights = pretrained.folder / module["path"] / "model.safetensors"
            activation = settings.get("activation_function", "").rpartition(".")[2]
            modes = [
                pool
                for (name, flag), pool in _MODES.items()
                if settings.get(f"pooling_mode_{flag}")
                or settings.get("pooling_mode") in (name, [name])
            ]
            if kind == "Pooling" and len(modes) == 1:
                self.pool = modes[0]
                self.include_prompt = settings.get("include_prompt", True)
            elif kind == "Dense" and weights.is_file() and activation in ("Tanh", "Identity"):
                self._dense.append((load_file(weights), activation == "Tanh"))
                self.dimension = settings["out_features"]
            elif kind not in ("Transformer", "Normalize"):
                raise ModelError(
                    f"the {kind} module of {pretrained.name} is not supported; use another encoder"
                )

    def project(self, rows: Array) -> Array:
        """Apply the Dense modules, if there are any."""
        for weights, tanh in self._dense:
            rows = rows @ weights["linear.weight"].T + weights.get("linear.bias", 0)
            rows = np.tanh(rows) if tanh else rows
        return rows
