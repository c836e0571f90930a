"""Algorithm 1, and the weights that an index keeps."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from longgraph.encoding.hub import ENCODER
from longgraph.encoding.shipped import shipped_model
from longgraph.errors import ModelError
from longgraph.hsgm.layers import WINDOW
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.network import SummaryNode
from longgraph.hsgm.segments import Place, Segment
from longgraph.hsgm.weights import load_weights
from longgraph.training.memory import extended
from longgraph.training.memory_layers import tensors_of


def segment(text, title=None):
    return Segment(title, None, text, (Place(0, len(text), 0, len(text), None, "body"),))


def test_a_local_graph_depends_on_its_segment_and_context_alone(memory):
    cat, dog = segment("The cat found water."), segment("A dog pays rent for the stone bridge.")
    (alone,) = memory.local_graphs([cat])
    assert memory.local_graphs([dog, cat])[1] == alone
    (titled,) = memory.local_graphs([replace(cat, title="River city")])
    assert titled != alone
    assert memory.local_graph(titled).starts.tolist() == [4, 8, 14]


def test_an_encoder_without_trained_layers_gets_the_identity(memory):
    nodes = memory.summary_nodes(memory.local_graphs([segment("cat"), segment("ship engine")]))
    assert nodes == pytest.approx(memory.encoder.embed(["cat", "ship engine"]), abs=0.01)
    assert memory.summary_nodes([]).shape == (0, 32)


def test_an_edit_changes_only_the_summary_nodes_just_after_it(memory):
    torch.manual_seed(0)
    network = SummaryNode(32)
    torch.nn.init.ones_(network.carry)
    attending = extended(memory, tensors_of(network, "summary."))
    cat, dog, ship = memory.local_graphs([segment("cat"), segment("dog"), segment("ship")])
    # Segment 62 is attended to across the boundary between two batches.
    blobs = [cat, dog] * 35
    before = attending.summary_nodes(blobs)
    after = attending.summary_nodes([*blobs[:62], ship, *blobs[63:]])
    changed = np.flatnonzero(np.abs(after - before).max(1) > 1e-5)
    assert changed.tolist() == list(range(62, 63 + WINDOW))
    assert attending.summary_nodes(blobs[:20]) == pytest.approx(before[:20], abs=1e-6)


def test_weights_come_back_from_bytes_and_from_a_folder(memory, tmp_path):
    memory.weights.save(tmp_path)
    restored = Memory.restore(memory.to_bytes(), memory.runtime)
    assert restored.to_bytes() == Memory.create(str(tmp_path), memory.runtime).to_bytes()
    assert restored.config == memory.config
    assert restored.local_graphs([segment("cat")]) == memory.local_graphs([segment("cat")])


def test_damaged_or_newer_weights_are_reported(memory):
    newer = replace(memory.weights, config=replace(memory.config, format=99))
    for data, cause in ((memory.to_bytes()[:-9], "damaged"), (newer.to_bytes(), "newer")):
        with pytest.raises(ModelError, match=cause):
            Memory.restore(data, memory.runtime)


def test_every_shipped_layer_was_trained():
    weights = load_weights(shipped_model("memory"))
    assert weights.config.encoder == ENCODER
    assert [name for name, tensor in weights.tensors.items() if not tensor.any()] == []
    assert len(weights.to_bytes()) < 1_000_000
