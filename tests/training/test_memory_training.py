"""`train memory` on the tiny models and two made-up genres."""

import json
import math
import random
import shutil

import numpy as np
import pytest
import torch

from longgraph.encoding.hub import RERANKER
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.transformer import Transformer
from longgraph.hsgm.answerer import Answerer
from longgraph.hsgm.local_graph import WIDTH
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.network import Scorer
from longgraph.training.memory_cache import CachedEncoder
from longgraph.training.memory_data import load_set
from longgraph.training.memory_graph import HeldGraph, encode_documents
from longgraph.training.memory_layers import fit_projection
from longgraph.training.memory_scorers import calibrate, ranking_loss

CPU = Runtime("cpu", "onnx")


def write_set(folder, letters):
    chance, documents, questions = random.Random(0), [], []
    for number in range(5):
        words = ["".join(chance.choices(letters, k=6)) for _ in range(48)]
        sentences = [f"The {a} is with the {b}." for a, b in zip(words, words[24:], strict=False)]
        text = " ".join(sentences)
        documents.append({"id": number, "text": text})
        for at in chance.sample(range(24), 4):
            start = text.index(sentences[at])
            evidence = [{"document": number, "start": start, "end": start + len(sentences[at])}]
            split = "train" if number else "dev"
            asked = {"question": f"What has {words[at]} found?", "answers": [words[24 + at]]}
            questions.append({**asked, "split": split, "document": number, "evidence": evidence})
    folder.mkdir()
    for name, rows in (("documents", documents), ("questions", questions)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def test_training_moves_every_tensor_and_learns_to_rank(
    cli, tiny_encoder, tiny_reranker, tmp_path, monkeypatch
):
    shutil.copytree(tiny_reranker, tmp_path / RERANKER)
    monkeypatch.setenv("LONGGRAPH_MODELS", str(tmp_path))
    monkeypatch.setenv("LONGGRAPH_CACHE", str(tmp_path / "cache"))
    sets = [write_set(tmp_path / letters, letters) for letters in ("bcdfgh", "klmnpr")]
    options = ["--encoder", tiny_encoder, "--questions", 16, "--engine", "torch"]
    result = cli("train", "memory", *sets, "-o", tmp_path / "model", *options)
    assert "Trained on 32 questions" in result.stdout

    memory = Memory.create(str(tmp_path / "model"), Runtime("cpu", "torch"))
    assert [name for name, tensor in memory.weights.tensors.items() if not tensor.any()] == []
    data = load_set(sets[0])
    graph = HeldGraph(memory, encode_documents(memory, [data.read("0.txt")]))
    for question in data.sample("dev", 4):
        best = Answerer(memory).ask(graph, question.text, rerank=False).passages[0].sentence
        assert (best.source, best.start, best.end) == question.evidence[0]


def test_bad_data_sets_are_refused_before_any_work(cli, tmp_path):
    good, bad = write_set(tmp_path / "good", "abc"), write_set(tmp_path / "bad", "def")
    (bad / "questions.jsonl").write_text('{"question": "Why?"}')
    for folders, cause in (([good], "two"), ([good, bad], "split"), ([good, tmp_path], "data set")):
        result = cli("train", "memory", *folders, "-o", tmp_path / "model")
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_cached_output_is_not_computed_again(tiny_encoder, monkeypatch):
    first = CachedEncoder(str(tiny_encoder), CPU).embed(["cat", "dog", "cat"])
    monkeypatch.delattr(Transformer, "run")
    assert (CachedEncoder(str(tiny_encoder), CPU).embed(["dog", "cat"]) == first[1:]).all()


def test_the_loss_spreads_evidence_by_length_and_the_answer_by_sentence():
    lengths = [torch.tensor([10.0, 30.0])]
    loss = ranking_loss(torch.zeros(2, 2), lengths, torch.tensor([[1.0, 1.0], [0.0, 0.0]]))
    assert loss.item() == pytest.approx(math.log(4) + 0.3 * math.log(2))


def test_calibration_puts_zero_between_the_two_kinds():
    scorer = Scorer(1, 1, 1)
    torch.nn.init.ones_(scorer.linear.weight)
    answered, foreign = torch.tensor([[1.0, 4, 5, 6]]).T, torch.tensor([[0.0, 2, 3, 5.5]]).T
    assert calibrate(scorer, answered, foreign) == (0.75, 0.75)
    assert scorer(torch.tensor([[3.5]])).item() == pytest.approx(0, abs=1e-6)


def test_the_projection_drops_what_all_states_share():
    states = (np.random.default_rng(0).standard_normal((600, 300)) + 5).astype(np.float32)
    projected = states @ fit_projection(states)
    assert projected.shape == (600, WIDTH)
    assert np.abs(projected.mean(0)).max() < 0.05 < projected.std(0).min()
