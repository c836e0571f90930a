"""The encoder's throughput on one core, as a share of the core's best matrix product."""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

from longgraph.encoding.compiled import load_session
from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER
from longgraph.encoding.runtime import Runtime

TOKENS, WIDTH, LAYERS, SIZE = 202, 384, 6, 1024
# Two operations for each weight of a layer, and for each pair of tokens in attention.
OPERATIONS_A_TOKEN = LAYERS * 2 * (12 * WIDTH**2 + 2 * TOKENS * WIDTH)


def best_seconds(work):
    times = []
    for _ in range(8):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def int8_product():
    weights = numpy_helper.from_array(np.ones((SIZE, SIZE), np.int8), "b")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["c"])],
        "product",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, (SIZE, SIZE))],
        [helper.make_tensor_value_info("c", TensorProto.INT32, (SIZE, SIZE))],
        [weights],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 18)])
    with TemporaryDirectory() as folder:
        Path(folder, "product.onnx").write_bytes(model.SerializeToString())
        session = load_session(Path(folder, "product.onnx"))
    return partial(session.run, None, {"a": np.ones((SIZE, SIZE), np.uint8)})


if __name__ == "__main__":
    square = torch.ones(SIZE, SIZE)
    texts = ["the river rose " * 66 + "again today"] * 8
    print("| Engine | Tokens a second | Operations a second | Matrix product | Share |")
    for engine, product in (("onnx", int8_product()), ("torch", partial(torch.mm, square, square))):
        encoder = Encoder(ENCODER, Runtime("cpu", engine))
        rate = TOKENS * len(texts) / best_seconds(partial(encoder.embed, texts))
        used, peak = rate * OPERATIONS_A_TOKEN, 2 * SIZE**3 / best_seconds(product)
        share = f"{used / 1e9:.0f} G | {peak / 1e9:.0f} G | {used / peak:.0%}"
        print(f"| {engine} | {rate:.0f} | {share} |")
