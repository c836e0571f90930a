"""The fast engine: a Hugging Face model as ONNX, with fused attention and 8-bit weights."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from longgraph.encoding.compiled import CompileError, compiled_session, export_module, load_session
from longgraph.encoding.hub import Pretrained
from longgraph.encoding.runtime import core_count
from longgraph.encoding.tokens import Head, Tokens, load_tokenizer, longest_input

_RECIPE = "fused-int8-2"
"""Part of the cache key: change it with what `_compile` does."""
_FUSABLE = ("bert", "roberta", "xlm-roberta", "distilbert", "electra")
_PROBES = (
    ("Who pays?", "The tenant pays for water."),
    ("What did the survey find?", "Of 412 wells sampled in May, a third held too much nitrate."),
    ("When is it due?", "Either party may end this agreement by giving thirty days' notice."),
)
# Relative errors against torch on the probes. MiniLM's token states in int8 are at about 0.08.
_INT8_ERROR = 0.25
_FLOAT_ERROR = 0.01


class OnnxEngine:
    """Runs one input a call, a thread for each core.

    Nothing is padded, and since dynamic int8 scales each call's activations together, an input's
    result never depends on what else is encoded. Batching short inputs gains only a tenth.
    """

    def __init__(self, pretrained: Pretrained, head: Head, layers: int | None) -> None:
        self.session = compiled_session(
            pretrained.name,
            [_RECIPE, pretrained.fingerprint(), head, str(layers)],
            partial(_compile, pretrained, head, layers),
        )

    def run(self, inputs: Sequence[Tokens]) -> list[NDArray[np.float32]]:
        threads = min(core_count(), len(inputs))
        if threads <= 1:
            return [_run(self.session, tokens) for tokens in inputs]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(partial(_run, self.session), inputs))


def _feed(session: InferenceSession, tokens: Tokens) -> dict[str, NDArray[np.int64]]:
    ids = np.array([tokens.ids], dtype=np.int64)
    feed = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.array([tokens.type_ids], dtype=np.int64),
    }
    return {node.name: feed[node.name] for node in session.get_inputs()}


def _run(session: InferenceSession, tokens: Tokens) -> NDArray[np.float32]:
    # A copy, since ONNX Runtime's own array holds on to a block of its arena.
    return np.array(session.run(None, _feed(session, tokens))[0][0], dtype=np.float32)


def _compile(pretrained: Pretrained, head: Head, layers: int | None, path: Path) -> None:
    """Write the fastest form of the model that agrees with torch."""
    from onnxruntime.transformers.optimizer import optimize_model

    from longgraph.encoding.int8 import quantize
    from longgraph.encoding.torch_engine import Network, TorchEngine

    network = Network(pretrained, head, layers, attn_implementation="eager")
    tokenizer = load_tokenizer(pretrained)
    tokenizer.enable_truncation(longest_input(pretrained))
    traced, *probes = tokenizer.encode_batch(list(_PROBES))
    expected = np.concatenate(TorchEngine(network, "cpu").run(probes))

    def agrees(candidate: Path, tolerance: float) -> bool:
        session = load_session(candidate)
        found = np.concatenate([_run(session, probe) for probe in probes])
        return bool(np.linalg.norm(found - expected) <= tolerance * np.linalg.norm(expected))

    best, fused, small = (path.with_stem(stem) for stem in ("plain", "fused", "int8"))
    export_module(network, network.pad([traced]), ["output"], best)
    if not agrees(best, _FLOAT_ERROR):
        raise CompileError(f"{pretrained.name} gives other results when compiled")
    config = network.model.config
    if config.model_type in _FUSABLE:
        optimized = optimize_model(
            str(best), "bert", config.num_attention_heads, config.hidden_size, opt_level=0
        )
        optimized.save_model_to_file(str(fused))
        best = fused if agrees(fused, _FLOAT_ERROR) else best
    session = load_session(best)
    quantize(best, [_feed(session, tokens) for tokens in (traced, *probes)], small)
    shutil.move(small if agrees(small, _INT8_ERROR) else best, path)
