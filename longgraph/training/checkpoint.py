"""An unfinished run's weights, optimizer state and place, in one safetensors file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import nn
from torch.optim import Optimizer

from longgraph.errors import ModelError


def save_checkpoint(
    path: Path, module: nn.Module, optimizers: Sequence[Optimizer], state: dict[str, Any]
) -> None:
    """Replace `path` atomically. `state` must be JSON."""
    tensors = {f"weights/{name}": value for name, value in module.state_dict().items()}
    for number, optimizer in enumerate(optimizers):
        for parameter, moments in optimizer.state_dict()["state"].items():
            for name, value in moments.items():
                tensors[f"{number}/{parameter}/{name}"] = torch.as_tensor(value)
    draft = path.with_suffix(".draft")
    copies = {name: value.detach().cpu().contiguous().clone() for name, value in tensors.items()}
    save_file(copies, draft, metadata={"state": json.dumps(state)})
    draft.replace(path)


def checkpoint_state(path: Path) -> dict[str, Any]:
    """Return the `state` that was saved."""
    try:
        with safe_open(path, framework="pt") as file:
            state: dict[str, Any] = json.loads(file.metadata()["state"])
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged; delete it to start again") from error
    return state


def restore_checkpoint(path: Path, module: nn.Module, optimizers: Sequence[Optimizer]) -> None:
    """Put the saved weights and optimizer state back."""
    weights = {}
    states: list[dict[int, dict[str, Any]]] = [{} for _ in optimizers]
    with safe_open(path, framework="pt") as file:
        for key in file.keys():  # noqa: SIM118
            owner, _, name = key.partition("/")
            value = file.get_tensor(key)
            if owner == "weights":
                weights[name] = value
            else:
                parameter, _, name = name.partition("/")
                moments = states[int(owner)].setdefault(int(parameter), {})
                moments[name] = value if value.is_floating_point() else int(value)
    module.load_state_dict(weights)
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
