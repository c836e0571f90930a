"""What programs may rely on. These lists only ever grow."""

import inspect

import pytest
import typer

import longgraph
from longgraph.cli.app import app

RUNTIME = "--device --engine"
READING = "--password --ocr"
FLAGS = {
    "summarize": "--top --words --about --in --with-abstract --highlight --model --json --format "
    f"{READING} {RUNTIME}",
    "index": "--output -o --include --exclude --watch --strict --encoder --cluster --json "
    f"{READING} {RUNTIME}",
    "ask": "--top --in --answer --generator --explain --no-rerank --questions --format --json "
    f"{RUNTIME}",
    "status": "--check --json",
    "remove": "--json",
    "text": f"--json {READING}",
    "graph": f"--output -o --question --in --model {READING} {RUNTIME}",
    "mcp": RUNTIME,
    "prepare": f"--generator {RUNTIME}",
    "info": f"--json {RUNTIME}",
    "train summarizer": "--output -o --dev --encoder --encoder-layers --fine-tune --graphs "
    f"--epochs --limit --seed {RUNTIME}",
    "train memory": f"--output -o --encoder --questions {RUNTIME}",
    "evaluate answers": f"--answer --no-rerank --json {RUNTIME}",
    "evaluate summaries": f"--split --limit --top --words --model --json {RUNTIME}",
}
# Arguments that may be given by position, then those given by name.
ARGUMENTS = {
    longgraph.read: ("path", "password ocr"),
    longgraph.summarize: (
        "path top",
        "words about within with_abstract model password ocr device engine",
    ),
    longgraph.Index: ("path device engine", ""),
    longgraph.Index.update: ("self paths", "encoder include exclude password ocr cluster"),
    longgraph.Index.remove: ("self paths", ""),
    longgraph.Index.ask: ("self question top within", "answer rerank explain generator"),
    longgraph.Index.status: ("self check", ""),
}


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_flags(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    assert set(FLAGS[name].split()) <= {flag for each in command.params for flag in each.opts}


@pytest.mark.parametrize("function", ARGUMENTS, ids=lambda function: function.__qualname__)
def test_a_function_keeps_its_arguments(function):
    positional, named = (names.split() for names in ARGUMENTS[function])
    bound = inspect.signature(function).bind(*positional, **{name: name for name in named})
    assert bound.arguments == {name: name for name in (*positional, *named)}
