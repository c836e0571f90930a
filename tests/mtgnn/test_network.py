import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.runtime import Runtime
from longgraph.evaluation.records import Record
from longgraph.graph.messages import Edges
from longgraph.mtgnn.candidates import Outline
from longgraph.mtgnn.features import tf_idf
from longgraph.mtgnn.graphs import build_graphs
from longgraph.mtgnn.network import GraphAttention, WordGraphPass
from longgraph.mtgnn.wording import wording_of
from longgraph.training.examples import Examples, load_example
from longgraph.training.learner import Learner

TEXT = (
    "The cat found a stone. The dog found a river. It is what it is. "
    "A ship pays rent in the city, and the cat found a stone bridge."
)


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return Encoder(str(tiny_encoder), Runtime("cpu", "torch"))


@pytest.fixture(scope="module")
def example(encoder):
    record = Record("a", None, "Cat", (("Results", TEXT),), "The cat found a stone.", False)
    return load_example(Examples(encoder).prepare(record))


def attention_by_the_paper(layer, targets, sources, edges, buckets):
    """Equations 7, 4 and 5, one node and one head at a time."""
    heads, width = layer.head_shape
    rows = []
    for i, node in enumerate(targets):
        mine = [(j, bucket) for (j, to), bucket in zip(edges, buckets, strict=True) if to == i]
        for k in range(heads):
            a = torch.cat([layer.query.weight[k], layer.key.weight[k], torch.ones(1)])
            z = [
                a @ torch.cat([node, sources[j], layer.edge.weight[bucket, k : k + 1]])
                + layer.query.bias[k]
                for j, bucket in mine
            ]
            e = [math.exp(value if value > 0 else 0.2 * value) for value in z]
            w_v = layer.value.weight[k * width : (k + 1) * width]
            total = torch.zeros(width)
            for share, (j, _) in zip(e, mine, strict=True):
                total += share / sum(e) * (w_v @ sources[j])
            rows.append(functional.elu(total))
    return torch.cat(rows).reshape(len(targets), -1)


@torch.no_grad()
def test_equations_4_to_9_against_plain_loops():
    torch.manual_seed(1)
    targets, sources = torch.randn(3, 4), torch.randn(4, 4)
    pairs, buckets = [(0, 0), (1, 0), (3, 0), (1, 2), (2, 2)], torch.tensor([0, 9, 3, 3, 5])
    edges = Edges(*torch.tensor(pairs).T.contiguous(), 4, 3)
    step = WordGraphPass(4, heads=2)
    messages = attention_by_the_paper(step.attention, targets, sources, pairs, buckets)
    torch.testing.assert_close(step.attention(targets, sources, edges, buckets)[0], messages)
    expected = step.norm(messages + targets + step.feed_forward(messages + targets))
    torch.testing.assert_close(step(targets, sources, edges, buckets)[0], expected)


@torch.no_grad()
def test_equation_3_by_hand():
    layer = GraphAttention(1, heads=1, weighted=False)
    for weight, value in zip(layer.parameters(), (1.0, 0.0, 1.0, 2.0), strict=True):
        weight.fill_(value)
    nodes = torch.tensor([[1.0], [-6.0]])
    messages, attention = layer(
        nodes, nodes, Edges(torch.tensor([0, 1]), torch.tensor([0, 0]), 2, 2)
    )
    own = math.exp(2) / (math.exp(2) + math.exp(0.2 * -5))
    assert attention[:, 0].tolist() == pytest.approx([own, 1 - own])
    assert messages[:, 0].tolist() == pytest.approx([2 * own - 12 * (1 - own), 0])


def test_tf_idf_by_hand():
    weights = tf_idf(wording_of(["Cats chase cats and mice.", "Mice hide.", "It is."]))
    once, twice = 1 + math.log(4 / 2), 1 + math.log(4 / 3)
    first, second = np.array([2 * once, once, twice]), np.array([twice, once])
    expected = [*(first / np.linalg.norm(first)), *(second / np.linalg.norm(second))]
    assert weights.weight.tolist() == pytest.approx(expected)
    assert weights.sentence.tolist() == [0, 0, 0, 1, 1]


def test_sentences_of_equal_length_get_different_features(example):
    assert example.texts[:2] == ["The cat found a stone.", "The dog found a river."]
    assert not np.allclose(example.graphs.vectors[0], example.graphs.vectors[1], atol=1e-2)


def test_attention_is_a_distribution_and_not_uniform(encoder, example):
    torch.manual_seed(0)
    output = Learner(encoder, None, "both", fine_tune=False).eval()(example)
    graphs = example.graphs
    for attention, target in (
        (output.link_attention, graphs.link_target),
        (output.edge_attention, graphs.edge_sentence),
    ):
        assert attention[target == 3].sum().item() == pytest.approx(1)
        assert attention[target == 3].std() > 1e-3


@pytest.mark.parametrize("graphs", ["both", "sentences", "words", "neither"])
def test_every_parameter_gets_a_finite_gradient(encoder, example, graphs):
    assert 2 not in example.graphs.edge_sentence, "a sentence of stop words has no word edge"
    torch.manual_seed(0)
    learner = Learner(encoder, None, graphs, fine_tune=graphs == "both")
    learner.loss(example).backward()
    for name, weight in learner.named_parameters():
        if "pooler" not in name:
            gradient = weight.grad.to_dense()
            assert gradient.isfinite().all() and gradient.any(), name


def test_edges_grow_linearly_and_reach_every_sentence():
    n = 3000
    texts = [f"Item {number} of the list." for number in range(n)]
    wording, zeros = wording_of(texts), np.zeros(n, dtype=np.int64)
    vectors = np.random.default_rng(0).normal(size=(n, 8)).astype(np.float32)
    pieces = [[1]] * len(wording.stems)
    graphs = build_graphs(texts, wording, pieces, Outline("", (), zeros, zeros, zeros), vectors)
    assert len(graphs.link_source) < 16 * n
    assert set(graphs.link_target) == set(range(n + len(graphs.segment_sizes) + 1))
