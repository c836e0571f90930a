"""The two operations of message passing, by DGL where it can run and by torch elsewhere.

PyPI's DGL has no CUDA build and no wheel past Python 3.11, and ONNX cannot trace it.
"""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any, cast

import torch
from torch import Tensor


@cache
def _dgl() -> Any:
    if find_spec("dgl") is None:
        return None
    # Without this DGL prints to standard output and writes to the home folder.
    os.environ["DGLBACKEND"] = "pytorch"
    import dgl

    return dgl


class Edges:
    """Directed edges `source[e] -> target[e]`, between two sets of nodes that may be the same."""

    def __init__(
        self, source: Tensor, target: Tensor, sources: int, targets: int, use_dgl: bool = True
    ) -> None:
        self.source, self.target, self.targets = source, target, targets
        self._graph = None
        tracing = torch.jit.is_tracing()  # type: ignore[attr-defined]
        if use_dgl and source.is_cpu and not tracing and len(source) and _dgl():
            self._graph = _dgl().create_block((source, target), sources, targets)

    def softmax(self, scores: Tensor) -> Tensor:
        """Normalize scores of shape (edges, heads) over the edges into each target."""
        if self._graph is not None:
            return cast(Tensor, _dgl().ops.edge_softmax(self._graph, scores.contiguous()))
        index = self.target[:, None].expand_as(scores)
        lowest = scores.new_full((self.targets, scores.shape[1]), -torch.inf)
        highest = lowest.scatter_reduce(0, index, scores.detach(), "amax")
        weights = (scores - highest.index_select(0, self.target)).exp()
        totals = torch.zeros_like(lowest).scatter_add(0, index, weights)
        return weights / totals.index_select(0, self.target)

    def weighted_sum(self, values: Tensor, weights: Tensor) -> Tensor:
        """Sum values (sources, heads, width) times weights (edges, heads) into each target.

        A target without edges gets zeros.
        """
        if self._graph is not None:
            return cast(Tensor, _dgl().ops.u_mul_e_sum(self._graph, values, weights[:, :, None]))
        messages = values.index_select(0, self.source) * weights[:, :, None]
        total = values.new_zeros((self.targets, values.shape[1], values.shape[2]))
        return total.scatter_add(0, self.target[:, None, None].expand_as(messages), messages)
