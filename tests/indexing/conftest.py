"""Small corpora, an Index with tiny models, and real processes that start quickly."""

import multiprocessing
import os
import random
import runpy
import sys
from pathlib import Path

import pytest

from longgraph import Index
from longgraph.encoding.hub import RERANKER
from longgraph.hsgm.memory import Memory
from longgraph.store.graph import open_graph

HERE = Path(__file__).parent
PATIENCE = 300
NOUNS = "water river bridge tenant rent notice cat dog bird tree stone city ship engine".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def model_copies(tmp_path_factory, tiny_reranker):
    folder = tmp_path_factory.mktemp("models")
    (folder / RERANKER).parent.mkdir()
    (folder / RERANKER).symlink_to(tiny_reranker)
    return folder


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch, model_copies):
    """Work in an empty folder, with the tiny reranker and the stand-in reader."""
    (tmp_path / "work" / "corpus").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("LONGGRAPH_MODELS", str(model_copies))
    monkeypatch.setattr(sys, "path", [str(HERE / "stand_in"), *sys.path])


@pytest.fixture
def write():
    """`write("corpus/a.txt", text)`; a number in place of the text gives so many paragraphs."""

    def write(name, text=1):
        if isinstance(text, int):
            chance = random.Random(name)
            sentences = (f"The {' '.join(chance.choices(NOUNS, k=20))}." for _ in range(7 * text))
            text = "".join(" ".join(group) + "\n\n" for group in zip(*[sentences] * 7, strict=True))
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        return text

    return write


@pytest.fixture(scope="session")
def empty_index(tmp_path_factory, tiny_encoder, model_copies):
    """The bytes of an index that is bound to the tiny encoder and holds nothing."""
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch, Index(folder / "index.hsgm") as index:
        patch.setenv("LONGGRAPH_MODELS", str(model_copies))
        index.update(folder, encoder=str(tiny_encoder))
    return index.path.read_bytes()


@pytest.fixture(scope="session")
def warm_index():
    """One Index for many tests, so that they share its models and its child process."""
    with Index("index.hsgm") as index:
        yield index


@pytest.fixture
def index(warm_index, empty_index):
    warm_index.path = Path("index.hsgm")
    warm_index.path.write_bytes(empty_index)
    return warm_index


@pytest.fixture
def encoded(monkeypatch):
    """The text of each segment that goes through the encoder in this process."""
    texts, real = [], Memory.local_graphs

    def local_graphs(self, segments):
        texts.extend(segment.text for segment in segments)
        return real(self, segments)

    monkeypatch.setattr(Memory, "local_graphs", local_graphs)
    return texts


@pytest.fixture
def contents():
    """`contents(path)` checks an index, and returns the segments of each of its documents."""

    def contents(path="index.hsgm"):
        found = {}
        if Index(path).status(check=True).documents:
            with open_graph(path) as graph:
                for stored in graph.segments(graph.ids()):
                    found.setdefault(stored.source, []).append((stored.segment, stored.local_graph))
        return found

    return contents


class Process:
    """The command line in a process forked from a server that has done the imports."""

    def __init__(self, folder, arguments, order):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["pytest", "longgraph.cli.app", "longgraph.indexing.update", "longgraph.hsgm.answerer"]
        )
        self.files = {stream: folder / stream for stream in ("stdout", "stderr")}
        for stream in order.pop("pipes", ()):
            os.mkfifo(self.files[stream])
        for file in self.files.values():
            file.touch()
        self.pipe, theirs = context.Pipe()
        order = {
            "traced": False,
            **order,
            **self.files,
            "arguments": [str(argument) for argument in arguments],
            "environment": dict(os.environ),
            "folder": Path.cwd(),
            "pipe": theirs,
        }
        # Only the standard library's functions can be named to the server.
        self.process = context.Process(
            target=runpy.run_path, args=(str(HERE / "process.py"), {"ORDER": order})
        )
        self.process.start()
        theirs.close()

    def hear(self):
        assert self.pipe.poll(PATIENCE)
        return self.pipe.recv()

    def wait(self):
        self.process.join(PATIENCE)
        return self.process.exitcode

    def printed(self, stream):
        return self.files[stream].read_text()


@pytest.fixture
def start(tmp_path_factory):
    """`start("index", "corpus", kill_at=40)` returns a running Process. See process.py."""
    started = []

    def start(*arguments, **order):
        started.append(Process(tmp_path_factory.mktemp("process"), arguments, order))
        return started[-1]

    yield start
    for one in started:
        one.process.kill()
        one.process.join()
