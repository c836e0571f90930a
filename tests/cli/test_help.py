import re
import shlex

import pytest
import typer

from longgraph.cli.app import app


def commands(command, path=()):
    yield " ".join(path), command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


COMMANDS = dict(commands(typer.main.get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_ends_with_an_example_that_parses(cli, name):
    result = cli(*name.split(), "--help")
    assert result.exit_code == 0
    example = result.stdout.splitlines()[-1]
    assert example.startswith(f"Example: longgraph {name}")
    words = shlex.split(example.partition(" | ")[0])[2:]
    used = max((each for each in COMMANDS if " ".join(words).startswith(each)), key=len)
    COMMANDS[used].make_context(used, words[len(used.split()) :])


@pytest.mark.parametrize("name", COMMANDS)
def test_help_explains_everything_and_shows_no_python_type(cli, name):
    assert all(param.help for param in COMMANDS[name].params)
    assert not re.search(r"<\w|[{]\w|\.{4}|Default: None", cli(*name.split(), "-h").stdout)


def test_help_shows_arguments_choices_and_defaults(cli):
    text = " ".join(cli("ask", "--help").stdout.split())
    assert "ask [OPTIONS] INDEX [QUESTION]" in text
    assert "--answer sentence|span|generate" in text
    assert re.search(r"--top N [^-]* Default: 5\.", text)
