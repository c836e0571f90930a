import asyncio
import json
import os
import sys

import pytest

mcp = pytest.importorskip("mcp")

QUESTION = "How much notice ends the lease?"


@pytest.fixture(scope="module")
def replies(town_index):
    """What one real server says, over standard input and output, to calls made all at once."""
    calls = {
        "ask": ("ask", {"question": QUESTION, "top": 2}),
        "within": ("ask", {"question": QUESTION, "within": "report*"}),
        "summarize": ("summarize", {"source": "report.txt", "top": 2}),
        "about": ("summarize", {"about": "pets", "top": 1}),
        "status": ("status", {}),
        "empty": ("ask", {"question": " "}),
        "several": ("summarize", {}),
        "relative": ("summarize", {"source": "private.txt"}),
        "absolute": ("summarize", {"source": str(town_index.with_name("private.txt"))}),
        "topic": ("summarize", {"source": "private.txt", "about": "code"}),
    }
    server = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "longgraph", "mcp", town_index.name],
        env=dict(os.environ),
        cwd=town_index.parent,
    )

    async def talk():
        async with mcp.Client(server) as client:
            results = await asyncio.gather(*(client.call_tool(*call) for call in calls.values()))
            return dict(zip(calls, results, strict=True), tools=(await client.list_tools()).tools)

    return asyncio.run(talk())


def test_there_are_three_tools_and_they_only_read(replies):
    assert [tool.name for tool in replies["tools"]] == ["ask", "summarize", "status"]
    assert all(tool.annotations.read_only_hint for tool in replies["tools"])
    assert replies["tools"][0].input_schema["required"] == ["question"]


@pytest.mark.parametrize(
    ("call", "command"),
    [
        ("ask", ["ask", QUESTION, "--top", 2]),
        ("within", ["ask", QUESTION, "--in", "report*"]),
        ("summarize", ["summarize", "--in", "report.txt", "--top", 2]),
        ("about", ["summarize", "--about", "pets", "--top", 1]),
        ("status", ["status"]),
    ],
)
def test_a_tool_returns_what_its_command_prints(
    replies, cli, town_index, monkeypatch, call, command
):
    monkeypatch.chdir(town_index.parent)
    printed = json.loads(cli(command[0], town_index.name, *command[1:], "--json").stdout)
    assert replies[call].structured_content == printed
    assert json.loads(replies[call].content[0].text) == printed


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("empty", "the question is empty"),
        ("several", "several documents"),
        ("relative", "no document matches"),
        ("absolute", "no document matches"),
        ("topic", "no document matches"),
    ],
)
def test_a_bad_call_or_a_file_outside_the_index_is_an_error_with_its_cause(replies, call, cause):
    assert replies[call].is_error
    assert cause in replies[call].content[0].text


def test_a_missing_index_is_reported_at_the_start(cli, tmp_path):
    result = cli("mcp", tmp_path / "missing.hsgm")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no such index" in result.stderr


def test_without_the_extra_the_command_says_how_to_get_it(cli, town_index, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = cli("mcp", town_index)
    assert result.exit_code == 2
    assert "[mcp]" in result.stderr
