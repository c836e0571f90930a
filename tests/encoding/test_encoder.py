import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file
from transformers import AutoModel

from longgraph.encoding import onnx_engine
from longgraph.encoding.compiled import compiled_session, export_module
from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER, RERANKER, fetch
from longgraph.encoding.reranker import Reranker
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.vector_cache import VectorCache
from longgraph.errors import ModelError

TORCH, ONNX = Runtime("cpu", "torch"), Runtime("cpu", "onnx")
TEXTS = ["The tenant pays rent.", "A bird", "Which ship found the stone bridge in the river city?"]


def configured(source, folder, files):
    shutil.copytree(source, folder)
    for name, settings in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(settings))
    return str(folder)


def module(kind):
    return {"type": f"sentence_transformers.models.{kind}", "path": kind}


def states_of(folder, encoder, text):
    with torch.no_grad():
        ids = torch.tensor([encoder.tokenizer.encode(text).ids])
        return AutoModel.from_pretrained(folder)(ids).last_hidden_state[0].numpy()


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_a_plain_encoder_gives_the_mean_state_whatever_the_batch(tiny_encoder):
    encoder = Encoder(str(tiny_encoder), TORCH)
    expected = [unit(states_of(tiny_encoder, encoder, text).mean(axis=0)) for text in TEXTS]
    np.testing.assert_allclose(encoder.embed(TEXTS), expected, atol=1e-5)


def test_pooling_prompts_length_and_dense_layers_are_honoured(tiny_encoder, tmp_path):
    files = {
        "modules.json": [module("Pooling"), module("Dense"), module("Normalize")],
        "Pooling/config.json": {"pooling_mode_cls_token": True},
        "Dense/config.json": {"out_features": 3, "activation_function": "torch.nn.Tanh"},
        "sentence_bert_config.json": {"max_seq_length": 6},
        "config_sentence_transformers.json": {"prompts": {"query": "what: "}},
    }
    name = configured(tiny_encoder, tmp_path / "model", files)
    weight = np.eye(3, 32, dtype=np.float32)
    save_file({"linear.weight": weight}, tmp_path / "model/Dense/model.safetensors")
    encoder = Encoder(name, TORCH)
    [encoded] = encoder.encode(["the cat is a dog"], "query")
    first = states_of(tiny_encoder, encoder, "what: the cat")[0]
    np.testing.assert_allclose(encoded.vector, unit(np.tanh(first[:3])), atol=1e-5)
    assert encoded.offsets.tolist() == [[0, 3], [4, 7]]
    assert encoded.states.shape == (2, encoder.dimension) == (2, 3)


def test_an_unknown_module_is_refused(tiny_encoder, tmp_path):
    name = configured(tiny_encoder, tmp_path / "model", {"modules.json": [module("Router")]})
    with pytest.raises(ModelError, match="Router"):
        Encoder(name, TORCH)


def test_odd_text_stays_text(tiny_encoder):
    encoder = Encoder(str(tiny_encoder), TORCH)
    assert np.isfinite(encoder.embed(["", "\ud800\x00", "x " * 2000])).all()
    assert encoder.count_tokens(["[SEP]"]) == [5]


def test_the_engines_agree_on_the_default_models():
    fast = Encoder(ENCODER, ONNX)
    assert (fast.embed(TEXTS) * Encoder(ENCODER, TORCH).embed(TEXTS)).sum(axis=1).min() > 0.99
    assert np.array_equal(fast.embed(TEXTS)[1], fast.embed(TEXTS[1:2])[0])
    quick, exact = (Reranker(RERANKER, each).score("Who pays?", TEXTS) for each in (ONNX, TORCH))
    np.testing.assert_allclose(quick, exact, atol=0.4)
    assert quick.argmax() == 0


def test_a_model_that_cannot_be_compiled_runs_on_torch(tiny_encoder, tmp_path, monkeypatch, caplog):
    def refuse(*arguments):
        raise RuntimeError("unsupported operator")

    monkeypatch.setenv("LONGGRAPH_CACHE", str(tmp_path))
    monkeypatch.setattr(onnx_engine, "export_module", refuse)
    vectors = Encoder(str(tiny_encoder), ONNX).embed(TEXTS)
    assert np.array_equal(vectors, Encoder(str(tiny_encoder), TORCH).embed(TEXTS))
    assert "runs on torch instead" in caplog.text


@pytest.mark.parametrize("damaged", ["graph.onnx", "graph.weights"])
def test_a_model_is_compiled_once_and_again_if_it_is_damaged(damaged, tmp_path, monkeypatch):
    monkeypatch.setenv("LONGGRAPH_CACHE", str(tmp_path))
    calls = []

    def export(path):
        calls.append(path)
        table = torch.nn.Embedding.from_pretrained(torch.arange(1000.0)[:, None])
        export_module(table, {"x": torch.tensor([1, 2])}, ["y"], path)

    def run(key):
        session = compiled_session("table", [key], export)
        return session.run(None, {"x": np.int64([0, 2, 3])})[0][:, 0].tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, "aaaa")) == [[0, 2, 3]] * 4
    assert len(calls) == 1
    [file] = tmp_path.glob(f"compiled/*/{damaged}")
    file.write_bytes(file.read_bytes()[:20])
    assert run("a") == run("b") == [0, 2, 3]
    assert len(calls) == 3


def test_a_model_for_another_job_is_not_given_random_layers(tiny_encoder):
    with pytest.raises(ModelError, match="not trained for this"):
        Reranker(str(tiny_encoder), TORCH).score("who", ["the cat"])


def test_cached_vectors_are_not_encoded_again(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("LONGGRAPH_CACHE", str(tmp_path))
    encoder = Encoder(str(tiny_encoder), TORCH)
    first = VectorCache(encoder).embed(TEXTS)
    np.testing.assert_allclose(first, encoder.embed(TEXTS), atol=1e-3)
    monkeypatch.setattr(encoder, "embed", None)
    assert np.array_equal(VectorCache(encoder).embed(TEXTS[::-1]), first[::-1])


def test_changed_local_weights_are_noticed(tiny_encoder, tiny_reranker, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "model")
    revision = fetch(str(folder)).revision
    shutil.copy(tiny_reranker / "model.safetensors", folder)
    with pytest.raises(ModelError, match="have changed"):
        fetch(str(folder), revision)
