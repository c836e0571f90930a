import numpy as np
import pytest
import torch

from longgraph.encoding.compiled import export_module, load_session
from longgraph.encoding.int8 import quantize


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("inputs", "outputs", "outlier"),
    [(32, 128, np.s_[:, :, 5]), (128, 32, np.s_[:, 0, :])],
    ids=["a channel", "a token"],
)
def test_an_outlier_leaves_the_rest_their_precision(inputs, outputs, outlier, tmp_path):
    torch.manual_seed(0)
    layer = torch.nn.Linear(inputs, outputs, bias=False).requires_grad_(False)
    example, states = torch.rand(2, 1, 12, inputs)
    for tensor in (example, states):
        tensor[outlier] *= 200
    # As in a trained model, a large channel has small weights.
    layer.weight[:, 5] /= 200
    export_module(layer, {"x": example}, ["y"], tmp_path / "exact.onnx")

    quantize(tmp_path / "exact.onnx", [{"x": example.numpy()}], tmp_path / "small.onnx")

    found = load_session(tmp_path / "small.onnx").run(None, {"x": states.numpy()})[0][0, 1:]
    expected = layer(states).numpy()[0, 1:]
    assert 1e-4 < np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.06
