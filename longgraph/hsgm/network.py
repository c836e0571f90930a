"""The learned layers. Each is a residual that starts at zero, so untrained they change nothing.

Shapes: S segments, N nodes (padded), W = 256 a node, D the encoder's dimension, P earlier segments.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.local_graph import WIDTH

RANK = 32
GCN_LAYERS = 2
_MASKED = -1e4
_FARTHEST = 6.0


def _zero(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class SummaryNode(nn.Module):
    """Equations 2 and 6: g = MLP(mean(V) + maxpool(V) + CA(V, U_prev)).

    Here the MLP corrects the encoder's own vector, and the nodes attend to the encoder's vectors
    of a few earlier segments, so that an edit changes only the summary nodes just after it.
    """

    def __init__(self, dimension: int) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, RANK)
        self.key = nn.Linear(dimension, RANK, bias=False)
        self.value = _zero(dimension, WIDTH)
        self.hidden = nn.Linear(WIDTH, 2 * RANK)
        self.output = _zero(2 * RANK, dimension)
        # Lets what was attended to reach the node whole, which the MLP's narrow layer cannot.
        self.carry = nn.Parameter(torch.zeros(1))

    def forward(self, vectors: Tensor, nodes: Tensor, present: Tensor, earlier: Tensor) -> Tensor:
        """Map (S, D), (S, N, W), (S, N) and (S, P, D) to unit (S, D). Padding is zero."""
        share = (present / present.sum(1, keepdim=True).clamp(min=1)).unsqueeze(1)  # (S, 1, N)
        mean = (share @ nodes).squeeze(1)
        peak = (nodes + (1 - present).unsqueeze(2) * _MASKED).amax(1).clamp(min=-1)
        absent = 1 - earlier.abs().amax(2).sign().unsqueeze(1)  # (S, 1, P)
        affinity = self.query(nodes) @ self.key(earlier).transpose(1, 2)  # (S, N, P)
        attended = (share @ (affinity + absent * _MASKED).softmax(2) @ earlier).squeeze(1)
        pooled = mean + peak + self.value(attended)
        correction = self.output(gelu(self.hidden(pooled)))
        return normalize(vectors + correction + self.carry * attended, dim=1)


class LocalReasoner(nn.Module):
    """Equations 10 and 11: h <- h + tanh(W mean of the neighbours' h), with W of low rank.

    The paper's activation wraps the sum, which could not start as the identity. A question goes
    through the same layers, and `salience` says how much each of its words should count.
    """

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(nn.Linear(WIDTH, RANK, bias=False) for _ in range(GCN_LAYERS))
        self.up = nn.ModuleList(_zero(RANK, WIDTH) for _ in range(GCN_LAYERS))
        self.salience = _zero(WIDTH, 1)

    def forward(self, nodes: Tensor, edges: Tensor) -> tuple[Tensor, Tensor]:
        """Map (S, N, W) and 0/1 (S, N, N) to unit states (S, N, W) and log salience (S, N)."""
        mean = edges / edges.sum(2, keepdim=True).clamp(min=1)
        states = nodes
        for down, up in zip(self.down, self.up, strict=True):
            states = states + up(mean @ down(states)).tanh()
        return normalize(states, dim=2), self.salience(nodes).squeeze(2) * WIDTH**0.5


class Scorer(nn.Module):
    """Weighs signals: a linear model on their standard scores, plus one hidden layer."""

    centre: Tensor
    scale: Tensor

    def __init__(self, signals: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(signals))
        self.register_buffer("scale", torch.ones(signals))
        self.linear = nn.Linear(signals, outputs)
        self.hidden = nn.Linear(signals, hidden)
        self.dropout = nn.Dropout(0.2)
        self.output = _zero(hidden, outputs)
        nn.init.zeros_(self.linear.weight)

    def forward(self, signals: Tensor) -> Tensor:
        """Map (rows, signals) to (rows, outputs)."""
        # The clamp keeps a document unlike any in training from being decided by one signal.
        scores = ((signals - self.centre) / self.scale).clamp(-_FARTHEST, _FARTHEST)
        hidden = self.dropout(self.hidden(scores).relu())
        result: Tensor = self.linear(scores) + self.output(hidden)
        return result


def restore(name: str, tensors: Mapping[str, Vectors]) -> tuple[nn.Module, tuple[Tensor, ...]]:
    """Return the network that holds `tensors`, and inputs to trace it with."""
    network: nn.Module
    shapes: list[tuple[int, ...]]
    if name == "summary":
        dimension = len(tensors["output.weight"])
        network = SummaryNode(dimension)
        shapes = [(2, dimension), (2, 3, WIDTH), (2, 3), (2, 4, dimension)]
    elif name == "reasoner":
        network, shapes = LocalReasoner(), [(2, 3, WIDTH), (2, 3, 3)]
    else:
        hidden, signals = tensors["hidden.weight"].shape
        network, shapes = Scorer(signals, hidden, len(tensors["linear.bias"])), [(2, signals)]
    network.load_state_dict({key: torch.tensor(value) for key, value in tensors.items()})
    return network.eval(), tuple(torch.ones(shape) for shape in shapes)
