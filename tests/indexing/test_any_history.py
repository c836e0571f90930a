"""Any sequence of adds, edits, renames and deletes gives the index that a fresh build gives."""

import shutil
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    precondition,
    rule,
    run_state_machine_as_test,
)

from longgraph.store.graph import open_graph

NAMES = st.sampled_from(["a.txt", "b.txt", "c.txt", "sub/a.txt", "sub/deep/d.txt"])
PICK = st.integers(0, 4)


def test_any_history_equals_a_fresh_build(index, empty_index, write, contents):
    # Few paragraphs, so that documents often share segments or are copies of each other.
    paragraphs = write("pool.txt", 8).split("\n\n")[:8]
    texts = st.lists(st.sampled_from(paragraphs), max_size=5).map("\n\n".join)

    def files():
        return sorted(Path("corpus").rglob("*.txt"))

    def pick(number):
        return files()[number % len(files())]

    def observed(name):
        index.path = Path(name)
        skipped = index.update("corpus").skipped
        if not (segments := contents(name)):
            return skipped
        with open_graph(name) as graph:
            ids = graph.ids()
            place = {one.id: (one.source, one.position) for one in graph.segments(ids)}
            edges = {place[one]: [place[to] for to, _ in graph.edges(one, 4)] for one in ids}
        top = index.ask("Which bird is by the river?", rerank=False).passages[0]
        return skipped, segments, edges, (top.source, top.start, top.text)

    class History(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            shutil.rmtree("corpus")
            Path("corpus/sub/deep").mkdir(parents=True)
            Path("index.hsgm").write_bytes(empty_index)

        @rule(name=NAMES, text=texts)
        def add_or_replace(self, name, text):
            write(f"corpus/{name}", text)

        @precondition(lambda self: files())
        @rule(number=PICK, text=texts, at_end=st.booleans())
        def extend(self, number, text, at_end):
            old = pick(number).read_text()
            write(pick(number), f"{old}\n\n{text}" if at_end else f"{text}\n\n{old}")

        @precondition(lambda self: files())
        @rule(number=PICK, name=NAMES)
        def rename(self, number, name):
            pick(number).replace(f"corpus/{name}")

        @precondition(lambda self: files())
        @rule(number=PICK)
        def delete(self, number):
            pick(number).unlink()

        @rule(path=st.sampled_from(["corpus", "corpus/sub"]))
        def update(self, path):
            index.path = Path("index.hsgm")
            index.update(path)

        def teardown(self):
            Path("fresh.hsgm").write_bytes(empty_index)
            assert observed("index.hsgm") == observed("fresh.hsgm")

    run_state_machine_as_test(History, settings=settings(max_examples=25, stateful_step_count=25))
