import shutil

import huggingface_hub
import pytest

from longgraph.encoding import runtime
from longgraph.encoding.hub import fetch
from longgraph.encoding.runtime import Runtime, choose_runtime, core_count
from longgraph.errors import ModelError, UsageError


@pytest.fixture
def offline(monkeypatch, tmp_path):
    def refuse(*arguments, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))


def test_a_failed_download_names_the_model_and_the_way_round(
    offline, tiny_encoder, tmp_path, monkeypatch
):
    with pytest.raises(ModelError, match=r"some/model \(no route\).*LONGGRAPH_MODELS"):
        fetch("some/model")
    shutil.copytree(tiny_encoder, tmp_path / "some/model")
    monkeypatch.setenv("LONGGRAPH_MODELS", str(tmp_path))
    assert fetch("some/model").folder == tmp_path / "some/model"


def test_a_cached_model_needs_no_network_unless_its_weights_are_missing(
    offline, tiny_encoder, tmp_path
):
    repository = tmp_path / "hub/models--some--model"
    folder = shutil.copytree(tiny_encoder, repository / "snapshots/abc")
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("abc")
    assert (fetch("some/model").revision, fetch("some/model", "abc").folder) == ("abc", folder)
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match="could not download"):
        fetch("some/model")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="not a model folder"):
        fetch(str(tmp_path))
    with pytest.raises(ModelError, match="does not exist"):
        fetch(str(tmp_path / "gone"))


@pytest.mark.parametrize(
    ("driver", "usable", "device", "engine", "expected"),
    [
        (False, False, "auto", "auto", Runtime("cpu", "onnx")),
        (False, False, "auto", "torch", Runtime("cpu", "torch")),
        (True, False, "auto", "auto", Runtime("cpu", "onnx")),
        (True, True, "auto", "auto", Runtime("cuda", "torch")),
        (True, True, "auto", "onnx", Runtime("cpu", "onnx")),
        (True, True, "cpu", "auto", Runtime("cpu", "onnx")),
    ],
)
def test_choice_of_runtime(monkeypatch, driver, usable, device, engine, expected):
    monkeypatch.setattr(runtime, "_has_driver", lambda: driver)
    monkeypatch.setattr(runtime, "_torch_sees_gpu", lambda: usable)
    assert choose_runtime(device, engine) == expected


def test_impossible_runtimes_say_why(monkeypatch):
    monkeypatch.setattr(runtime, "_has_driver", lambda: False)
    with pytest.raises(ModelError, match="no NVIDIA GPU"):
        choose_runtime("cuda")
    with pytest.raises(UsageError, match="CPU only"):
        choose_runtime("cuda", "onnx")
    with pytest.raises(UsageError, match="auto, cpu, cuda"):
        choose_runtime("tpu")


def test_the_thread_limit_is_respected(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert core_count() == 1
