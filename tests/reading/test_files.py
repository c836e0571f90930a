import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from longgraph.errors import DocumentError
from longgraph.reading import source
from longgraph.reading.files import read, read_bytes, read_stream

EXAMPLES = Path(__file__).parents[2] / "examples" / "corpus"


@pytest.mark.parametrize("name", ["🐘.md", "[.md", "my file.md", "NOTES.MD"])
def test_names_are_kept(tmp_path, name):
    (tmp_path / name).write_text("# Tides\n\nThey rise.")
    document = read(tmp_path / name)
    assert (document.source, document.title) == ((tmp_path / name).as_posix(), "Tides")


@pytest.mark.parametrize("name", ["cool-roofs.pdf", "seed-library.md", "mooring-agreement.txt"])
def test_standard_input_is_told_by_its_content(name):
    with (EXAMPLES / name).open("rb") as stream:
        assert read_stream(stream).blocks == read(EXAMPLES / name).blocks


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(source.MAX_FILE_BYTES + 1)
    with pytest.raises(DocumentError, match="limit of 1 GB"):
        read(tmp_path / "huge.txt")
    monkeypatch.setattr(source, "MAX_CHARACTERS", 100)
    for name in ("a.txt", "a.md", "a.html", "a.tex"):
        with pytest.raises(DocumentError, match="limit of 100 characters"):
            read_bytes(b"Words go on. " * 10, name)
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 100)
    with pytest.raises(DocumentError, match="over the limit"):
        read_stream(io.BytesIO(b"a" * 101))


def test_text_prints_what_offsets_index(cli):
    path = EXAMPLES / "cool-roofs.pdf"
    printed = cli("text", path).stdout
    assert all(printed[s.start : s.end] == s.text for s in read(path).sentences)


def test_text_as_json(cli):
    assert json.loads(cli("text", "-", "--json", stdin="# Tides\n\nThey rise.").stdout) == {
        "source": "-",
        "title": "Tides",
        "blocks": [
            {"kind": "title", "text": "Tides", "page": None},
            {"kind": "body", "text": "They rise.", "page": None},
        ],
    }


def test_text_shows_markup_and_disarms_control_codes(cli):
    printed = cli("text", "-", stdin="A [bold] word [/x] and \x1b[2J<script> here.\n").stdout
    assert printed == "A [bold] word [/x] and \ufffd[2J<script> here.\n"


def test_text_names_the_file_and_the_cause(cli, tmp_path):
    (tmp_path / "data.xml").write_text("<prices><a>1</a></prices>")
    for name, cause in [("gone.txt", "no such file"), ("", "folder"), ("data.xml", "JATS")]:
        result = cli("text", tmp_path / name)
        assert (result.exit_code, result.stdout) == (2, "")
        assert cause in result.stderr
        assert str(tmp_path / name) in result.stderr


def test_utf_8_in_the_c_locale(tmp_path):
    text = "Le café ferme à midi\n"
    (tmp_path / "a.txt").write_bytes(text.encode())
    program = "from longgraph.cli.app import main; main()"
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", program, "text", tmp_path / "a.txt"]
    assert subprocess.check_output(command, env=environment).decode() == text
