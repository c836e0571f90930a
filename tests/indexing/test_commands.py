"""`index`, `status` and `remove` as a user meets them."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from longgraph.store.documents import stored_documents


def test_index_status_and_remove(cli, write, tiny_encoder):
    write("corpus/[bold]\x1b[31m.txt")
    write("corpus/b.txt", 2)
    write("corpus/empty.txt", "")
    skipped = [{"source": "corpus/empty.txt", "reason": "the file is empty."}]
    result = cli("index", "corpus", "--encoder", tiny_encoder, "--json")
    assert result.exit_code == 0
    report = {"added": 2, "updated": 0, "removed": 0, "unchanged": 0, "skipped": skipped}
    assert json.loads(result.stdout) == report
    assert result.stderr == "warning: skipped corpus/empty.txt: the file is empty.\n"

    result = cli("index", "corpus", "--strict")
    assert (result.exit_code, result.stdout) == (2, "index.hsgm: 2 unchanged, 1 skipped\n")
    assert "corpus/empty.txt" in result.stderr

    write("corpus/b.txt")
    status = json.loads(cli("status", "index.hsgm", "--json").stdout)
    assert (status["format"], status["encoder"]) == (1, str(tiny_encoder))
    assert (status["documents"], status["segments"]) == (2, 3)
    assert (status["stale"], status["skipped"]) == (["corpus/b.txt"], skipped)
    assert status["bytes"] == Path("index.hsgm").stat().st_size
    shown = cli("status", "index.hsgm", "--check").stdout
    for part in ("2 documents, 3 segments", "no damage", "Stale", "corpus/[bold]\ufffd[31m.txt"):
        assert part in shown

    assert cli("remove", "index.hsgm", "corpus/b.txt").stdout.endswith(
        "1 document removed, 1 left\n"
    )


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return change


def cut(length):
    return lambda path: path.write_bytes(path.read_bytes()[: length(path.stat().st_size)])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cut(lambda size: size // 2), "damaged"),
        (cut(lambda size: size - 5_000), "damaged"),
        (cut(lambda size: 1), "not a longgraph index"),
        (lambda path: path.write_text("My only copy of a letter."), "not a longgraph index"),
        (
            lambda path: path.write_bytes(path.read_bytes().replace(b"TABLE", b"\xffABLE")),
            "damaged",
        ),
        (sql("PRAGMA application_id = 0"), "not a longgraph index"),
        (sql("PRAGMA user_version = 2"), "Upgrade longgraph"),
        (sql("CREATE TRIGGER t AFTER DELETE ON nodes BEGIN SELECT 1; END"), "damaged"),
    ],
)
def test_an_unusable_file_gets_its_cause_and_is_left_alone(cli, index, write, spoil, cause):
    write("corpus/a.txt")
    index.update("corpus")
    write("corpus/b.txt")
    spoil(index.path)
    before = index.path.read_bytes()
    for command in (
        ["index", "corpus"],
        ["status", "index.hsgm"],
        ["ask", "index.hsgm", "Why?"],
        ["remove", "index.hsgm", "corpus"],
    ):
        result = cli(*command)
        assert (result.exit_code, result.stdout) == (2, "")
        assert result.stderr.startswith("error: index.hsgm")
        assert cause in result.stderr
    assert index.path.read_bytes() == before


SCRIPT = """
import sys, longgraph
print("started")
with longgraph.Index("index.hsgm") as index:
    print(index.status().documents, "numpy" in sys.modules)
    print(index.update(["old"]).unchanged, {"onnxruntime", "tokenizers"} & set(sys.modules))
    print(index.update(["corpus"]).added, {"spacy", "torch"} & set(sys.modules))
"""


def test_a_plain_script_loads_only_what_it_needs_and_reads_with_the_real_parser(index, write):
    write("old/a.txt")
    index.update("old")
    write("corpus/lease.md", "# Lease\n\n## Rent\n\nDr. Ruiz pays rent. It is due monthly.\n")
    write("spacy.py", "raise SystemExit")
    write("../script.py", SCRIPT)
    result = subprocess.run([sys.executable, "../script.py"], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("started\n1 False\n1 set()\n1 set()\n", "")
    (document,) = stored_documents("index.hsgm", "*.md")
    last = document.sentences[-1]
    assert (document.title, last.section, last.text) == ("Lease", "Rent", "It is due monthly.")
