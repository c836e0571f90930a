"""Real processes that are killed, interrupted, short of disk, or in each other's way."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from longgraph import Index


@pytest.fixture
def before_and_after(index, write, contents):
    """Leave an index of four files that have since changed. Return its old and its due contents."""
    for name in "abcd":
        write(f"corpus/{name}.txt", 4)
    index.update("corpus")
    index.ask("cat")
    before = contents()
    write("corpus/a.txt", 7)
    write("corpus/b.txt", "The tenant pays rent.")
    Path("corpus/c.txt").rename("corpus/moved.txt")
    Path("corpus/d.txt").unlink()
    for name in "efg":
        write(f"corpus/{name}.txt", 6)
    shutil.copy("index.hsgm", "before.hsgm")
    index.update("corpus")
    after = contents()
    shutil.copy("before.hsgm", "index.hsgm")
    return before, after


@pytest.fixture
def recovers(before_and_after, index, contents):
    """Check that every document is whole, old or new, and that the next run finishes the work."""
    before, after = before_and_after

    def recovers(finished=0):
        found = contents()
        for source, segments in found.items():
            assert segments in (before.get(source), after.get(source))
        assert {"corpus/a.txt", "corpus/b.txt"} <= found.keys()
        new = [s for s in found if found[s] != before.get(s) and s != "corpus/moved.txt"]
        assert len(new) >= finished
        assert index.ask("cat").passages
        report = index.update("corpus")
        assert report.unchanged >= len(new)
        assert contents() == after
        assert sorted(path.name for path in Path().glob("*index.hsgm*")) == ["index.hsgm"]
        shutil.copy("before.hsgm", "index.hsgm")
        return len(new)

    return recovers


def committed(process):
    return process.printed("stderr").rpartition("begin")[0].count("document")


def test_kill_at_seeded_moments(start, recovers):
    whole = start("index", "corpus", traced=True)
    statements = whole.hear()
    assert (whole.wait(), recovers()) == (0, 5)
    chance, step, survivors = random.Random(0), statements // 14, set()
    for first in range(1, 13 * step, step):
        process = start("index", "corpus", traced=True, kill_at=first + chance.randrange(step))
        assert process.wait() == -signal.SIGKILL
        survivors.add(recovers(committed(process)))
    assert len(survivors) >= 4


@pytest.mark.parametrize("die", [False, True], ids=["write fails", "killed mid-write"])
def test_full_disk(start, recovers, die):
    survivors = []
    for limit in (9_000, 150_000, 330_000):
        process = start("index", "corpus", disk=limit, die=die)
        assert process.wait() == (-signal.SIGXFSZ if die else 2)
        assert die or "disk is full" in process.printed("stderr")
        assert "Traceback" not in process.printed("stderr")
        survivors.append(recovers())
    assert survivors[0] == 0 < survivors[-1]


def test_ctrl_c_keeps_finished_documents_and_leaves_one_file(start, recovers, write):
    write("corpus/z.txt", "SCANNED")
    write("corpus/zz.txt", "HANG")
    process = start("index", "corpus", pipes=["stderr"])
    with process.files["stderr"].open() as stderr:
        assert "corpus/z.txt" in stderr.readline()
        os.kill(process.process.pid, signal.SIGINT)
        assert (process.wait(), stderr.read()) == (130, "")
    assert [path.name for path in Path().glob("*index.hsgm*")] == ["index.hsgm"]
    Path("corpus/zz.txt").unlink()
    Index("index.hsgm").remove("corpus/z.txt")
    Path("corpus/z.txt").unlink()
    assert recovers() == 5


def test_readers_go_on_and_a_second_writer_waits(start, index, before_and_after, contents):
    first = start("index", "corpus", traced=True, pause_on="INSERT INTO nodes")
    assert first.hear() == "paused"
    assert contents()["corpus/a.txt"] == before_and_after[0]["corpus/a.txt"]
    assert index.ask("cat").passages
    second = start("index", "corpus", "--json", pipes=["stderr"])
    with second.files["stderr"].open() as stderr:
        assert "another longgraph is writing" in stderr.readline()
        first.pipe.send("go on")
        assert (first.wait(), second.wait()) == (0, 0)
    assert json.loads(second.printed("stdout"))["unchanged"] == 6
    assert contents() == before_and_after[1]


def test_a_new_index_ignores_the_log_of_a_deleted_one(
    start, index, before_and_after, contents, tiny_encoder
):
    assert start("index", "corpus", traced=True, kill_on="corpus/g.txt',").wait() == -signal.SIGKILL
    assert Path("index.hsgm-wal").stat().st_size
    Path("index.hsgm").unlink()
    assert index.update("corpus", encoder=str(tiny_encoder)).added == 6
    assert contents() == before_and_after[1]


def test_the_next_run_finishes_an_interrupted_removal(start, index, write):
    write("corpus/a.txt")
    write("secret.txt", "The zyzzyva pays rent.")
    index.update(["corpus", "secret.txt"])
    process = start("remove", "index.hsgm", "secret.txt", traced=True, kill_on="optimize")
    assert process.wait() == -signal.SIGKILL
    assert index.update("corpus").unchanged == 1
    assert b"zyzzyva" not in index.path.read_bytes()


AS_ANOTHER_USER = """
import os, sys, longgraph
with longgraph.Index("index.hsgm") as index:
    # Imports and models come first: the other user may not be able to reach them.
    index.ask("Who pays rent?"), index.status(check=True), index.update("corpus")
    if os.getuid() == 0:
        os.setgid(65534), os.setuid(65534)
    for path in sys.argv[1:]:
        index.path = longgraph.Index(path).path
        assert index.status(check=True).documents == 1
        print(index.ask("Who pays rent?").passages[0].text)
    try:
        index.update(index.path.parent)
    except longgraph.StoreError as error:
        print(error)
"""


def test_a_read_only_index_answers_an_ordinary_user(start, index, write):
    write("corpus/a.txt", "The tenant pays rent.")
    index.update("corpus")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [shutil.copy("index.hsgm", folder / f"{n}.hsgm") for n in ("rest", "wal", "killed")]
        db = sqlite3.connect(paths[1])
        db.execute("PRAGMA journal_mode = WAL")
        db.close()
        write("corpus/b.txt")
        start("index", "corpus", "-o", paths[2], traced=True, kill_on="INTO nodes").wait()
        Path("corpus/b.txt").unlink()
        assert (folder / "killed.hsgm-wal").exists()
        for path in folder.iterdir():
            path.chmod(0o444)
        folder.chmod(0o555)
        command = [sys.executable, "-c", AS_ANOTHER_USER, *paths]
        result = subprocess.run(command, capture_output=True, text=True)
        folder.chmod(0o755)
    assert result.stderr == ""
    *answers, refusal = result.stdout.splitlines()
    assert answers == ["The tenant pays rent."] * 3
    assert "cannot write in its folder" in refusal


def test_watch_follows_changes(start, index, write):
    write("corpus/a.txt")
    process = start("index", "corpus", "--watch", "--json", pipes=["stdout"])
    with process.files["stdout"].open() as stdout:
        assert json.loads(stdout.readline())["added"] == 1
        write("b.txt", "The tenant pays rent.")
        Path("b.txt").rename("corpus/b.txt")
        assert json.loads(stdout.readline())["added"] == 1
        assert index.ask("rent", within="*/b.txt").passages[0].text == "The tenant pays rent."
        Path("corpus/a.txt").unlink()
        assert json.loads(stdout.readline())["removed"] == 1
        os.kill(process.process.pid, signal.SIGINT)
        assert process.wait() == 130
    assert index.status(check=True).documents == 1


def test_watch_outlasts_a_named_file_that_is_away_for_a_moment(start, index, write):
    write("notes.txt")
    process = start("index", "notes.txt", "--watch", pipes=["stdout", "stderr"])
    with process.files["stdout"].open() as stdout, process.files["stderr"].open() as stderr:
        assert stdout.readline() == "index.hsgm: 1 added\n"
        Path("notes.txt").unlink()
        assert "notes.txt: no such file" in stderr.readline()
        write("draft.txt", "The tenant pays rent.")
        Path("draft.txt").rename("notes.txt")
        assert stdout.readline() == "index.hsgm: 1 updated\n"
