import json
import random

import pytest
import torch
from safetensors.torch import load_file

from longgraph.training import summarizer

NOUNS = [
    "water",
    "river",
    "bridge",
    "tenant",
    "rent",
    "cat",
    "dog",
    "bird",
    "tree",
    "stone",
    "ship",
]


def record(seed):
    """A document whose summary is its one sentence about a study, wherever that stands."""
    chance = random.Random(seed)
    sentences = [f"The {' and '.join(chance.sample(NOUNS, 4))} is in it." for _ in range(11)]
    summary = f"We show study results on {' with '.join(chance.sample(NOUNS, 2))} data."
    sentences.insert(chance.randrange(12), summary)
    return {"text": " ".join(sentences), "summary": summary}


@pytest.fixture
def train(cli, tiny_encoder, tmp_path):
    data = tmp_path / "data.jsonl"
    data.write_text("\n".join(json.dumps(record(seed)) for seed in range(20)))

    def run(name, *options):
        fixed = ("--encoder", tiny_encoder, "--engine", "torch", "--device", "cpu")
        return cli("train", "summarizer", data, "-o", tmp_path / name, *fixed, *options)

    return run


def test_a_trained_model_finds_the_summary_of_new_documents(train, cli, tmp_path):
    assert train("model", "--epochs", 4).exit_code == 0
    assert {path.name for path in (tmp_path / "model").iterdir()} == {
        "config.json",
        "model.safetensors",
    }
    unseen = tmp_path / "unseen.jsonl"
    unseen.write_text("\n".join(json.dumps(record(seed)) for seed in range(100, 105)))
    options = ("--model", tmp_path / "model", "--top", 1, "--engine", "torch")
    result = cli("evaluate", "summaries", unseen, *options, "--json")
    scores = {row["system"]: row["rouge2"] for row in map(json.loads, result.stdout.splitlines())}
    assert scores["longgraph"] == scores["Oracle"] == 100
    assert scores["Lead"] < 50 and scores["LexRank"] < 50
    assert "100.0 ± 0.0" in cli("evaluate", "summaries", unseen, *options).stdout


def test_an_interrupted_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    steps, step = [], summarizer._step

    def interrupting(*arguments):
        steps.append(1)
        if len(steps) == 6:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(summarizer, "_STEPS_A_CHECKPOINT", 2)
    monkeypatch.setattr(summarizer, "_step", interrupting)
    assert train("broken", "--epochs", 1).exit_code == 130
    assert "other data or options" in train("broken", "--epochs", 2).stderr
    assert train("broken", "--epochs", 1).exit_code == 0
    assert len(steps) == 8
    assert train("whole", "--epochs", 1).exit_code == 0
    models = (load_file(tmp_path / name / "model.safetensors") for name in ("broken", "whole"))
    torch.testing.assert_close(*models)


def test_training_stops_early_and_keeps_the_best_epoch(train, monkeypatch):
    scores = iter([1.0, 3.0, 2.0, 2.0, 2.0, 9.0])
    monkeypatch.setattr(summarizer, "dev_score", lambda *arguments: next(scores))
    assert "epoch 2 of 5" in train("model", "--epochs", 9, "--limit", 2).stdout


def test_a_fine_tuned_encoder_travels_with_its_model(train, cli, tiny_encoder, tmp_path):
    assert train("model", "--epochs", 1, "--limit", 6, "--fine-tune").exit_code == 0
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    before, after = (
        load_file(at / "model.safetensors") for at in (tiny_encoder, moved / "encoder")
    )
    assert any(not torch.equal(before[name], after[name]) for name in before)
    options = ("--model", moved, "--engine", "torch", "--json")
    result = cli("summarize", "-", *options, stdin=record(50)["text"])
    assert len(json.loads(result.stdout)["sentences"]) == 6


def test_training_overwrites_nothing(train, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/config.json").write_text("mine")
    result = train("mine")
    assert result.exit_code == 2 and "not empty" in result.stderr
    assert (tmp_path / "mine/config.json").read_text() == "mine"


def test_test_records_are_never_trained_on(train, tmp_path):
    (tmp_path / "data.jsonl").write_text(json.dumps(record(0) | {"split": "Test"}))
    result = train("model")
    assert result.exit_code == 2 and "nothing to train on" in result.stderr
