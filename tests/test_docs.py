"""The README's examples run, and the docs' links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from longgraph.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("models/*/*.md")]
HEAVY = {"torch", "transformers", "dgl", "spacy"}


def imports(folder, *arguments):
    """Run the program in a process of its own; return its output and the packages it loaded."""
    script = (
        "import atexit, sys; from longgraph.cli.app import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    [modules] = done.stderr.splitlines()
    return done.stdout, {name.partition(".")[0] for name in modules.split()}


def test_the_readmes_examples_run_and_start_light(cli, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    summarize, index, ask = (
        shlex.split(line)[1:] for line in re.findall("^longgraph .*", readme, re.MULTILINE)
    )
    results = [cli(*command) for command in (summarize, index, ask)]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert "roof" in results[0].stdout and "p. 1" in results[0].stdout
    assert "sixty days" in results[2].stdout.splitlines()[0]

    [program] = re.findall("```python\n(.*?)```", readme, re.DOTALL)
    exec(program)
    assert "roof" in capsys.readouterr().out

    output, packages = imports(tmp_path, *ask, "--device", "cpu")
    assert "sixty days" in output and not packages & HEAVY
    output, packages = imports(tmp_path, *summarize, "--device", "cpu")
    assert "roof" in output and packages & HEAVY == {"spacy"}


def test_help_imports_no_model_code(tmp_path):
    output, packages = imports(tmp_path, "--help")
    assert "summarize" in output and not packages & {*HEAVY, "numpy", "onnxruntime", "rich"}


def test_every_command_is_in_the_manual():
    usage = (ROOT / "docs/usage.md").read_text(encoding="utf-8")
    assert [name for name in typer.main.get_command(app).commands if f"`{name}" not in usage] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
