import math
from importlib.util import find_spec

import pytest
import torch

from longgraph.graph.messages import Edges


@pytest.mark.parametrize("use_dgl", [True, False])
def test_a_small_case_worked_by_hand(use_dgl):
    edges = Edges(torch.tensor([0, 1, 1]), torch.tensor([0, 0, 2]), 2, 3, use_dgl)
    weights = edges.softmax(torch.tensor([[0.0], [math.log(3)], [-500.0]]))
    assert weights[:, 0].tolist() == pytest.approx([0.25, 0.75, 1])
    sums = edges.weighted_sum(torch.tensor([[[4.0]], [[8.0]]]), weights)
    assert sums.flatten().tolist() == pytest.approx([7, 0, 8])


@pytest.mark.skipif(find_spec("dgl") is None, reason="DGL has no wheel for this Python")
@pytest.mark.parametrize("seed", range(5))
def test_torch_equals_dgl_forwards_and_backwards(seed):
    torch.manual_seed(seed)
    source, target = torch.randint(9, (40,)), torch.randint(14, (40,))
    scores = (30 * torch.randn(40, 3)).requires_grad_()
    values = torch.randn(9, 3, 5, requires_grad=True)
    results = []
    for use_dgl in (True, False):
        edges = Edges(source, target, 9, 15, use_dgl)
        assert (edges._graph is not None) == use_dgl
        sums = edges.weighted_sum(values, edges.softmax(scores))
        results.append((sums, *torch.autograd.grad(sums.square().sum(), (scores, values))))
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
