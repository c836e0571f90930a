"""`longgraph prepare` and `longgraph info`."""

import json

import pytest

import longgraph
from longgraph.encoding import compiled, hub


@pytest.fixture
def copies(tmp_path, monkeypatch, tiny_reader):
    """A folder of models in which a tiny reader stands for the real one."""
    (tmp_path / "models" / hub.READER).parent.mkdir(parents=True)
    (tmp_path / "models" / hub.READER).symlink_to(tiny_reader)
    monkeypatch.setenv("LONGGRAPH_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


def test_prepare_loads_all_that_the_commands_need_but_the_generator(
    cli, copies, tmp_path, monkeypatch
):
    loaded, load = [], compiled.load_session
    monkeypatch.setattr(compiled, "load_session", lambda path: loaded.append(path) or load(path))
    assert "generate" not in cli("prepare").stdout
    prepared = set(loaded)
    monkeypatch.setattr(hub, "_download", lambda *model: pytest.fail(f"downloaded {model}"))

    lease, index = tmp_path / "lease.txt", tmp_path / "index.hsgm"
    lease.write_text("The tenant pays the rent each month. The landlord insures the building.")
    for command in (
        ["summarize", lease, "--about", "rent"],
        ["index", lease, "-o", index],
        ["ask", index, "Who pays the rent?", "--answer", "span"],
        ["ask", index, "Who pays the rent?", "--no-rerank"],
    ):
        assert cli(*command).exit_code == 0
    assert len(loaded) > len(prepared)
    assert set(loaded) == prepared


def test_info_reports_what_is_here_and_downloads_nothing(cli, copies, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(hub, "_download", lambda *model: pytest.fail(f"downloaded {model}"))
    monkeypatch.setenv("LONGGRAPH_CACHE", str(tmp_path / "cache"))
    assert json.loads(cli("info", "--json").stdout)["cache_bytes"] == 0
    assert not (tmp_path / "cache").exists()
    (tmp_path / "cache" / "compiled").mkdir(parents=True)
    (tmp_path / "cache" / "compiled" / "a.onnx").write_bytes(bytes(1500))

    found = json.loads(cli("info", "--json", "--device", "cpu").stdout)

    assert found["version"] == longgraph.__version__
    assert (found["device"], found["engine"], found["cache_bytes"]) == ("cpu", "onnx", 1500)
    folders = {model["role"]: model["folder"] for model in found["models"] if model["folder"]}
    assert folders == {"reader": str(copies / hub.READER)}
    text = cli("info").stdout
    assert "1.5 kB" in text
    assert f"{hub.GENERATOR}, not downloaded" in text
