"""A real Dask scheduler and worker processes, all on 127.0.0.1."""

import os
import signal
import socket
from pathlib import Path

import pytest
from distributed import Client

from longgraph import UsageError
from longgraph.indexing import cluster, sync


@pytest.fixture
def expected(index, empty_index, write, contents):
    """What one process makes of a corpus with a bad file in it."""
    for number in range(14):
        write(f"corpus/{number}.txt", 1 + number % 4)
    write("corpus/crash.txt", "CRASH")
    report = index.update("corpus")
    result = report, contents(), index.ask("Which bird is by the river?")
    index.path.write_bytes(empty_index)
    return result


def test_workers_give_the_same_index_though_one_is_killed(
    index, expected, contents, encoded, write, monkeypatch
):
    monkeypatch.setattr(cluster, "core_count", lambda: 2)
    # The workers start in an empty folder, so no source leads them to a file.
    Path("../elsewhere").mkdir()
    monkeypatch.chdir("../elsewhere")
    with cluster.local_cluster() as address, Client(address, set_as_default=False) as client:
        monkeypatch.chdir("../work")
        assert all(one.startswith("tcp://127.0.0.1:") for one in (address, *client.nthreads()))
        victims = list(client.run(os.getpid).values())[:1]
        loaded, taken, ahead = [], [], []
        load, take = cluster.load, sync.Sync._take

        def counted_load(job, options):
            loaded.append(job)
            ahead.append(len(loaded) - len(taken))
            return load(job, options)

        def take_and_kill(self, *arguments):
            taken.append(take(self, *arguments))
            if len(taken) == 2:
                os.kill(victims.pop(), signal.SIGKILL)

        monkeypatch.setattr(cluster, "load", counted_load)
        monkeypatch.setattr(sync.Sync, "_take", take_and_kill)
        encoded.clear()
        report = index.update("corpus", cluster=address)
    assert (report, contents(), index.ask("Which bird is by the river?")) == expected
    assert (victims, encoded) == ([], [])
    assert max(ahead) == 8


def test_a_local_cluster_brings_an_index_up_to_date(cli, index, write, contents, monkeypatch):
    monkeypatch.setattr(cluster, "core_count", lambda: 1)
    old = write("corpus/log.txt", 6)
    index.update("corpus")
    write("corpus/log.txt", f"{old}The ship.")
    result = cli("index", "corpus", "--cluster", "local")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "index.hsgm: 1 updated\n", "")
    assert contents()["corpus/log.txt"][-1][0].text.endswith("The ship.")


def test_a_scheduler_that_is_not_there(index, write, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    write("corpus/a.txt")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(UsageError, match=r"no Dask scheduler answers at tcp://127\.0\.0\.1"):
            index.update("corpus", cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
