"""Fitting what depends on the encoder: the projection, the summary node and the local GCN."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.layers import earlier_vectors, padded, reasoner_inputs, summary_inputs
from longgraph.hsgm.local_graph import WIDTH, LocalGraph, folding, unit
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.network import LocalReasoner, SummaryNode
from longgraph.progress import task
from longgraph.training.memory_data import Question
from longgraph.training.memory_graph import Encoded

_QUESTIONS_A_BATCH = 10
_SEGMENTS_A_BATCH = 24
_EPOCHS = 2
_RATE = 1.5e-3
_NODE_SHARPNESS = 15
_TOKEN_SHARPNESS = 20


def fit_projection(states: Vectors) -> Vectors:
    """Return the projection of a sample of token states onto their main directions.

    It drops the mean direction, which all words share, and then rotates the rest at random so
    that every bit of a node carries about as much.
    """
    if min(states.shape) <= WIDTH:
        return folding(states.shape[1])
    mean = unit(states.mean(axis=0))
    rest = states - np.outer(states @ mean, mean)
    variances, directions = np.linalg.eigh(rest.T @ rest / len(rest))
    kept = directions[:, -WIDTH:] * (variances[-WIDTH:] / variances[-WIDTH:].mean()) ** -0.125
    rotation, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((WIDTH, WIDTH)))
    projection: Vectors = (kept @ rotation).astype(np.float16).astype(np.float32)
    return projection


@dataclass(frozen=True, slots=True)
class Batch:
    """Questions, and segments to tell apart. `targets` holds each segment's share of evidence."""

    questions: list[LocalGraph]
    graphs: list[LocalGraph]
    earlier: Vectors
    targets: Vectors


def make_batches(memory: Memory, encoded: Encoded, questions: Sequence[Question]) -> list[Batch]:
    """Set each question's evidence against other segments, of its own document where possible."""
    by_document = defaultdict(list)
    for question in questions:
        by_document[question.within].append(question)
    return [
        batch
        for asked in by_document.values()
        for batch in _batches(memory, encoded, asked)
        if len(batch.graphs) > 1
    ]


def _batches(memory: Memory, encoded: Encoded, questions: list[Question]) -> Iterator[Batch]:
    chance = random.Random(0)
    sources = sorted({source for question in questions for source, _, _ in question.evidence})
    graphs = [[memory.local_graph(blob) for blob in encoded[source][1]] for source in sources]
    earlier = np.concatenate([earlier_vectors(np.array([g.vector for g in own])) for own in graphs])
    flat = [graph for own in graphs for graph in own]
    extents = [
        (source, segment.sentences[0].start, segment.sentences[-1].end)
        for source in sources
        for segment in encoded[source][0]
    ]
    for start in range(0, len(questions), _QUESTIONS_A_BATCH):
        asked = questions[start : start + _QUESTIONS_A_BATCH]
        targets = np.array([question.shares(extents) for question in asked])
        # Long evidence is represented by three of its segments, to leave room for negatives.
        kept = {int(at) for row in targets for at in np.argsort(-row)[:3] if row[at]}
        others = [at for at in range(len(flat)) if at not in kept]
        room = max(_SEGMENTS_A_BATCH - len(kept), _SEGMENTS_A_BATCH // 2)
        rows = [*kept, *chance.sample(others, min(room, len(others)))]
        yield Batch(
            [memory.question_graph(question.text) for question in asked],
            [flat[at] for at in rows],
            earlier[rows],
            targets[:, rows] / np.maximum(targets[:, rows].sum(axis=1, keepdims=True), 1e-9),
        )


class Layers(nn.Module):
    """The two networks, under the names that the weights give them."""

    def __init__(self, dimension: int, beta: float) -> None:
        super().__init__()
        self.summary, self.reasoner, self.beta = SummaryNode(dimension), LocalReasoner(), beta

    def forward(self, batch: Batch) -> Tensor:
        """Return the contrastive losses of the summary nodes and of the token match."""
        device = self.summary.carry.device

        def tensors(*arrays: Vectors) -> list[Tensor]:
            return [torch.as_tensor(array, device=device) for array in arrays]

        inputs = tensors(*summary_inputs(batch.graphs, batch.earlier))
        vectors, is_word, targets = tensors(
            np.array([graph.vector for graph in batch.questions]),
            padded([np.ones(len(graph.nodes)) for graph in batch.questions]),
            batch.targets,
        )
        by_node = vectors @ self.summary(*inputs).T

        states, _ = self.reasoner(*tensors(*reasoner_inputs(batch.graphs, self.beta)))
        words, salience = self.reasoner(*tensors(*reasoner_inputs(batch.questions, self.beta)))
        best = torch.einsum("qtw,snw->qtsn", words, states).max(3).values
        weights = (salience - 1e4 * (1 - is_word)).softmax(1)
        by_tokens = torch.einsum("qt,qts->qs", weights, best)
        logits = torch.stack([_NODE_SHARPNESS * by_node, _TOKEN_SHARPNESS * by_tokens])
        return -(logits.log_softmax(2) * targets).sum(2).mean(1)


def fit_layers(memory: Memory, batches: Sequence[Batch]) -> dict[str, Vectors]:
    """Train the layers from the identity, and return their tensors."""
    torch.manual_seed(0)
    layers = Layers(memory.encoder.dimension, memory.config.beta).to(memory.runtime.device)
    optimizer = torch.optim.AdamW(layers.parameters(), _RATE, weight_decay=0.1)
    order = [batch for _ in range(_EPOCHS) for batch in batches]
    random.Random(0).shuffle(order)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(order))
    with task("Training the layers", len(order)) as advance:
        for batch in order:
            optimizer.zero_grad()
            (layers(batch).sum() * len(batch.questions) / _QUESTIONS_A_BATCH).backward()
            optimizer.step()
            schedule.step()
            advance(1)
    return tensors_of(layers)


def tensors_of(network: nn.Module, prefix: str = "") -> dict[str, Vectors]:
    """Return a network's tensors, rounded as saving will round them."""
    state = network.state_dict(prefix=prefix)
    return {name: tensor.half().float().cpu().numpy() for name, tensor in state.items()}
