"""An ONNX transformer's matrix products in 8 bits, with its outliers evened out first.

ONNX Runtime rounds a product's whole input on one scale. A transformer has a few channels and a
few tokens that are many times larger than the rest, and these leave the rest only a few levels.
Both rewrites here change nothing in exact arithmetic, and together halve MiniLM's error.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from longgraph.encoding.compiled import load_session

_PRODUCTS = ["MatMul", "Attention"]
Feed = Mapping[str, NDArray[Any]]


def quantize(source: Path, examples: Sequence[Feed], target: Path) -> None:
    """Write the model at `source` in int8. `examples` show which channels are large."""
    model = onnx.load(source)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    products = [n for n in graph.node if n.op_type in _PRODUCTS and n.input[1] in weights]
    peaks = _peaks(model, [node.input[0] for node in products], examples, target)
    readers = [name for node in graph.node for name in node.input]
    for node in products:
        weight = weights[node.input[1]]
        inputs, outputs = weight.dims
        if node.op_type == "MatMul" and inputs > outputs:
            _even_tokens(graph, node)
        elif inputs < outputs and readers.count(weight.name) == 1:
            _even_channels(graph, node, weight, peaks[node.input[0]])
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=_PRODUCTS,
        per_channel=True,
        # Seven-bit weights: eight overflow the multiply-add of processors without VNNI.
        reduce_range=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def _peaks(
    model: onnx.ModelProto, names: list[str], examples: Sequence[Feed], scratch: Path
) -> dict[str, NDArray[np.float32]]:
    """Return each channel's largest magnitude, for the tensors with these names."""
    own = len(model.graph.output)
    names = list(dict.fromkeys(names))
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    onnx.save(model, scratch)
    del model.graph.output[own:]
    session = load_session(scratch)
    runs = [session.run(names, feed) for feed in examples]
    return {
        name: np.abs(np.concatenate([one.reshape(-1, one.shape[-1]) for one in seen])).max(axis=0)
        for name, *seen in zip(names, *runs, strict=True)
    }


def _even_channels(
    graph: onnx.GraphProto,
    product: onnx.NodeProto,
    weight: onnx.TensorProto,
    peaks: NDArray[np.float32],
) -> None:
    """Move the root of each channel's excess into the weights (SmoothQuant, Xiao et al., 2023)."""
    scales = np.sqrt((peaks / (np.median(peaks) + 1e-6)).clip(min=1), dtype=np.float32)
    scaled = numpy_helper.to_array(weight) * scales[:, None]
    weight.CopyFrom(numpy_helper.from_array(scaled, weight.name))
    factors = _constant(graph, product, "factors", 1 / scales)
    product.input[0] = _before(graph, product, "Mul", product.input[0], factors)


def _even_tokens(graph: onnx.GraphProto, product: onnx.NodeProto) -> None:
    """Divide each token by its peak before the product, and multiply by that after it."""
    last_axis = _constant(graph, product, "axis", np.array([-1], np.int64))
    floor = _constant(graph, product, "floor", np.array(0.2, np.float32))
    peak = _before(graph, product, "ReduceMax", product.input[0], last_axis)
    peak = _before(graph, product, "Max", peak, floor)
    product.input[0] = _before(graph, product, "Div", product.input[0], peak)
    result, product.output[0] = product.output[0], f"{product.output[0]}.even"
    restore = helper.make_node("Mul", [product.output[0], peak], [result])
    graph.node.insert(list(graph.node).index(product) + 1, restore)


def _constant(
    graph: onnx.GraphProto, owner: onnx.NodeProto, label: str, value: NDArray[Any]
) -> str:
    name = f"{owner.output[0]}.{label}"
    graph.initializer.append(numpy_helper.from_array(value, name))
    return name


def _before(graph: onnx.GraphProto, owner: onnx.NodeProto, operator: str, *inputs: str) -> str:
    """Insert a node ahead of `owner`, and return the name of its result."""
    name = f"{owner.output[0]}.{operator}"
    graph.node.insert(list(graph.node).index(owner), helper.make_node(operator, inputs, [name]))
    return name
