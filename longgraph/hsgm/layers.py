"""Running the networks of `network.py` on arrays, on either engine, with their inputs padded."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from longgraph.encoding.compiled import compiled_session, export_module
from longgraph.encoding.runtime import Runtime
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.local_graph import LocalGraph

WINDOW = 4
"""How many earlier segments of its document a summary node attends to."""
_RECIPE = "hsgm-1"
"""Part of the cache key: change it with any `forward` in network.py."""

Layer = Callable[..., Sequence[Vectors]]


def load_layer(name: str, tensors: Mapping[str, Vectors], runtime: Runtime) -> Layer:
    """Return a function from a network's inputs to its outputs."""
    if runtime.engine == "torch":
        return _on_torch(name, tensors, runtime.device)

    def export(path: Path) -> None:
        from longgraph.hsgm.network import restore

        network, example = restore(name, tensors)
        inputs = {f"input{number}": tensor for number, tensor in enumerate(example)}
        outputs = ["states", "salience"] if name == "reasoner" else ["output"]
        export_module(network, inputs, outputs, path)

    digest = hashlib.sha256(b"".join(tensors[key].tobytes() for key in sorted(tensors))).digest()
    session = compiled_session("the memory's layers", [_RECIPE, name, digest], export)
    names = [node.name for node in session.get_inputs()]
    return lambda *inputs: session.run(None, dict(zip(names, inputs, strict=True)))


def _on_torch(name: str, tensors: Mapping[str, Vectors], device: str) -> Layer:
    import torch

    from longgraph.hsgm.network import restore

    network = restore(name, tensors)[0].to(device)

    def run(*inputs: Vectors) -> Sequence[Vectors]:
        with torch.inference_mode():
            output = network(*(torch.as_tensor(array, device=device) for array in inputs))
        return [part.cpu().numpy() for part in (output if isinstance(output, tuple) else [output])]

    return run


def padded(arrays: Sequence[np.ndarray]) -> Vectors:
    """Stack arrays, filling each axis with zeros up to the longest, and to at least one."""
    shape = np.max([array.shape for array in arrays], axis=0).clip(min=1)
    stack = np.zeros((len(arrays), *shape), np.float32)
    for row, array in zip(stack, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stack


def earlier_vectors(vectors: Vectors) -> Vectors:
    """Give each of a document's (S, D) vectors the `WINDOW` before it: (S, WINDOW, D)."""
    before = np.pad(vectors, ((WINDOW, 0), (0, 0)))
    return np.stack([before[back : back + len(vectors)] for back in range(WINDOW)], axis=1)


def summary_inputs(graphs: Sequence[LocalGraph], earlier: Vectors) -> tuple[Vectors, ...]:
    """Return the arguments of `SummaryNode`."""
    return (
        np.stack([graph.vector for graph in graphs]),
        padded([graph.nodes for graph in graphs]),
        padded([np.ones(len(graph.nodes)) for graph in graphs]),
        earlier,
    )


def reasoner_inputs(graphs: Sequence[LocalGraph], beta: float) -> tuple[Vectors, ...]:
    """Return the arguments of `LocalReasoner`."""
    return padded([graph.nodes for graph in graphs]), padded([g.edges(beta) for g in graphs])
