"""The paper's equations, against small cases worked out by hand or by plain loops."""

import math

import numpy as np
import pytest
import torch

from longgraph.encoding.encoder import Encoded
from longgraph.encoding.runtime import Runtime
from longgraph.errors import StoreError
from longgraph.graph.messages import Edges
from longgraph.hsgm.global_graph import DEGREE, global_edges, global_threshold
from longgraph.hsgm.layers import earlier_vectors, load_layer, reasoner_inputs, summary_inputs
from longgraph.hsgm.local_graph import WIDTH, LocalGraph, folding, pack, unit, unpack
from longgraph.hsgm.network import LocalReasoner, Scorer, SummaryNode
from longgraph.hsgm.signals import bm25, merge
from longgraph.training.memory_layers import tensors_of


def at_angles(*degrees):
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=1).astype(np.float32)


def random_graph(nodes, seed=0):
    rows = np.random.default_rng(seed).standard_normal((nodes + 1, WIDTH)).astype(np.float32)
    return LocalGraph(unit(rows[0, :8]), unit(rows[1:]), np.arange(nodes))


def shaken(network):
    torch.manual_seed(1)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return network


def run(network, inputs):
    with torch.no_grad():
        return network(*map(torch.tensor, inputs))


def test_equation_1_joins_pairs_above_the_segments_own_threshold():
    # The cosines are 0.5, 0 and 0.866: mean 0.455, deviation 0.355, threshold 0.633.
    graph = LocalGraph(None, at_angles(0, 60, 90), None)
    assert graph.edges().tolist() == [[1, 0, 0], [0, 1, 1], [0, 1, 1]]
    assert graph.edges(beta=0).tolist() == [[1, 1, 0], [1, 1, 1], [0, 1, 1]]


def test_equation_2_by_loops_whatever_the_padding():
    network = shaken(SummaryNode(8))
    w = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    graphs = [random_graph(nodes, seed=nodes) for nodes in (5, 9, 3)]
    vectors = np.array([graph.vector for graph in graphs])
    found = run(network, summary_inputs(graphs, earlier_vectors(vectors)))

    for at, graph in enumerate(graphs):
        attended = np.zeros(8)
        for node in graph.nodes:
            query = w["query.weight"] @ node + w["query.bias"]
            odds = [math.exp(query @ (w["key.weight"] @ earlier)) for earlier in vectors[:at]]
            for odd, earlier in zip(odds, vectors, strict=False):
                attended += odd / sum(odds) * earlier / len(graph.nodes)
        pooled = graph.nodes.mean(0) + graph.nodes.max(0) + w["value.weight"] @ attended
        hidden = w["hidden.weight"] @ pooled + w["hidden.bias"]
        gelu = [x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in hidden]
        expected = graph.vector + w["output.weight"] @ gelu + w["carry"] * attended
        assert found[at] == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)


def test_equation_4_takes_the_85th_percentile_plus_a_margin():
    # Sorted, the cosines are 0, 0.5 and 0.866; 85% of the way is 0.5 + 0.7 * 0.366.
    assert global_threshold(at_angles(0, 60, 90)) == pytest.approx(0.7562 + 0.01, abs=1e-4)
    assert global_threshold(at_angles(0)) == 1


def test_equation_8_keeps_the_strongest_few_edges_and_no_loop():
    nearest = [(0, 1.0), (1, 0.2), *((number, 0.5 + number / 100) for number in range(2, 9))]
    assert [other for other, _ in global_edges(0, nearest, 0.3)] == [8, 7, 6, 5][:DEGREE]
    assert global_edges(0, nearest, 0.575) == [(8, 0.58)]


def test_equation_11_equals_message_passing_over_the_edge_list():
    network, graph = shaken(LocalReasoner()), random_graph(7)
    targets, sources = torch.tensor(graph.edges()).nonzero().T.contiguous()
    edges = Edges(sources, targets, 7, 7)
    equal = edges.softmax(torch.zeros(len(sources), 1))
    states = torch.tensor(graph.nodes)
    with torch.no_grad():
        for down, up in zip(network.down, network.up, strict=True):
            mean = edges.weighted_sum(states[:, None], equal)[:, 0]
            states = states + torch.tanh(mean @ (up.weight @ down.weight).T)
    found, _ = run(network, reasoner_inputs([graph, random_graph(12)], 0.5))
    assert found[0, :7].numpy() == pytest.approx(unit(states.numpy()), abs=1e-5)


def test_equation_12_is_a_softmax_weighted_sum():
    assert merge(np.log([1.0, 3.0]), np.array([[4.0, 0], [0, 8]])) == pytest.approx([1, 6])


def test_bm25_by_hand():
    # Lengths 1 and 3 against a mean of 2 give dampings of 0.75 and 1.65.
    scores = bm25(np.array([[1.0, 0], [2, 1]]), np.array([1.0, 3]), np.array([3.0, 1]))
    assert scores == pytest.approx([0.75 / 1.75, 0.75 * 2 / 3.65 + 0.25 / 2.65])


def test_untrained_layers_are_the_identity():
    graphs = [random_graph(4), random_graph(4, seed=1)]
    vectors = np.array([graph.vector for graph in graphs])
    nodes = run(SummaryNode(8), summary_inputs(graphs, earlier_vectors(vectors)))
    states, salience = run(LocalReasoner(), reasoner_inputs(graphs, 0.5))
    assert nodes.numpy() == pytest.approx(vectors, abs=1e-6)
    assert states[1].numpy() == pytest.approx(graphs[1].nodes, abs=1e-6)
    assert not salience.any()


@pytest.mark.parametrize("name", ["summary", "reasoner", "alone"])
def test_the_engines_agree_on_shapes_that_were_not_traced(name):
    graphs = [random_graph(nodes, seed=nodes) for nodes in (6, 0, 11)]
    earlier = earlier_vectors(np.array([graph.vector for graph in graphs]))
    network, inputs = {
        "summary": (SummaryNode(8), summary_inputs(graphs, earlier)),
        "reasoner": (LocalReasoner(), reasoner_inputs(graphs, 0.5)),
        "alone": (Scorer(WIDTH, 4, 2), [graphs[2].nodes]),
    }[name]
    tensors = tensors_of(shaken(network))
    fast, reference = (load_layer(name, tensors, Runtime("cpu", e)) for e in ("onnx", "torch"))
    for ours, theirs in zip(fast(*inputs), reference(*inputs), strict=True):
        assert np.isfinite(ours).all()
        assert ours == pytest.approx(theirs, abs=1e-4)


def encoded_words(text):
    """One token a word, with states that share a large common part as an encoder's do."""
    random, words = np.random.default_rng(0), text.split()
    ends = np.cumsum([len(word) + 1 for word in words]) - 1
    states = (random.standard_normal((len(words), 384)) + random.standard_normal(384)).astype("f")
    offsets = np.stack([ends - [len(word) for word in words], ends], axis=1)
    return Encoded(unit(states.mean(0)), states, offsets)


def test_a_stored_graph_keeps_its_content_words_and_their_directions():
    text = "The tenant pays for water and the landlord repairs it"
    encoded, projection = encoded_words(text), folding(384)
    graph = unpack(pack(text, encoded, 0, projection), projection)
    words = [text[start:].split()[0] for start in graph.starts]
    assert words == ["tenant", "pays", "water", "landlord", "repairs"]
    assert graph.vector @ encoded.vector > 0.9999
    exact = unit(encoded.states[[1, 2, 4, 7, 8]] @ projection)
    assert (graph.nodes * exact).sum(1).min() > 0.85


def test_a_table_of_short_numbers_stays_near_five_times_its_text():
    text = " ".join(str(number % 10) for number in range(500))
    assert len(pack(text, encoded_words(text), 0, folding(384))) < 5.6 * len(text)


def test_a_cut_local_graph_is_reported():
    blob = pack("red fox", encoded_words("red fox"), 0, folding(384))
    for cut in (b"", blob[:-1]):
        with pytest.raises(StoreError, match="damaged"):
            unpack(cut, folding(384))
