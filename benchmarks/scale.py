"""How indexing and asking scale. docs/benchmarks/scale.md has the commands and the results.

Every command keeps its corpora and indexes in the folder WORK, and later ones use them.
"""

import argparse
import json
import lzma
import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from longgraph import Index
from longgraph.encoding.hub import ENCODER, fetch
from longgraph.encoding.runtime import choose_runtime
from longgraph.hsgm.local_graph import unit
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.terms import question_terms
from longgraph.store import catalog, keywords, nodes, segments
from longgraph.store.database import snapshot
from longgraph.store.graph import open_graph
from longgraph.store.schema import POSITION_BITS, id_range
from longgraph.store.scope import scope_of
from longgraph.store.writer import open_writer

GENRES = ("elife", "neurips2025", "wikipedia", "tech_proposals", "scisummnet")
QUESTION_SETS = ("covidqa", "newwiki", "hotpotqa")
SIZES = (1_000, 1_000_000)
TEXT_SEED = "stand-in-5000000.hsgm"
VECTOR_SEED = "default-500000.hsgm"
QUESTIONS = (
    "Which protein controls the growth of axons?",
    "How was the model trained?",
    "What results does the study show for the data used?",
)


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self):
        return f"{self.cpu:.2f} CPU s, {self.wall:.2f} s wall, {self.megabytes:.0f} MB at most"


def run(*arguments):
    """Run the command line. CPU time and memory are those of all its processes together."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "longgraph", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    sizes, ended = [], threading.Event()

    def sample():
        while not ended.wait(0.5):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes.append(sum(member.memory_info().rss for member in family))

    threading.Thread(target=sample).start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    finally:
        ended.set()
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {command}")
    peak = max([*sizes, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)])
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak / 1e6)


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def records(path):
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_corpus(data, folder, words):
    """Write Markdown files, from each genre in turn, until they hold so many words."""
    folder.mkdir(parents=True, exist_ok=True)
    genres = [records(data / "summarization" / f"{genre}.jsonl.xz") for genre in GENRES]
    mixed = (record for group in zip(*genres, strict=False) for record in group)
    for number, record in enumerate(mixed):
        if words <= 0:
            return
        parts = [f"# {record['title']}"]
        for section in record["sections"]:
            parts += [f"## {section['heading']}"] * bool(section["heading"]) + [section["text"]]
        text = "\n\n".join(parts)
        (folder / f"{number:05}.md").write_text(text, encoding="utf-8")
        words -= len(text.split())


def stand_in(work):
    """Return the default encoder cut to its embeddings: as wide, and nearly free."""
    folder = work / "stand-in"
    if not folder.exists():
        from transformers import AutoModel, logging

        logging.set_verbosity_error()
        original = fetch(ENCODER).folder
        shutil.copytree(original, folder)
        AutoModel.from_pretrained(original, num_hidden_layers=0).save_pretrained(folder)
    return folder


def fresh(index, encoder):
    """Make an empty index, with its models compiled."""
    index.unlink(missing_ok=True)
    (nothing := index.parent / "nothing").mkdir(exist_ok=True)
    run("index", nothing, "-o", index, "--encoder", encoder)
    return index


def stream(options):
    """Index real text, then run again with nothing to do."""
    corpus = options.work / f"corpus-{options.words}"
    write_corpus(options.data, corpus, options.words)
    encoder = stand_in(options.work) if options.encoder == "stand-in" else ENCODER
    index = fresh(options.work / f"{options.encoder}-{options.words}.hsgm", encoder)
    print("index:", run("index", corpus, "-o", index))
    status = Index(index).status()
    print(
        f"{status.documents} documents, {status.segments} segments, {len(status.skipped)} skipped"
    )
    print(f"{status.bytes / 1e6:.1f} MB, {status.bytes / status.characters:.2f} times the text")
    print("nothing to do:", median([run("index", corpus, "-o", index) for _ in range(5)]))
    print("status:", median([run("status", index) for _ in range(5)]))
    print("--help:", median([run("--help") for _ in range(5)]))


def writer(options):
    """Measure what stays with the writer when workers read and encode."""
    index = fresh(options.work / "cluster.hsgm", stand_in(options.work))
    started = time.process_time()
    with Index(index) as opened:
        opened.update(options.work / "corpus-500000", cluster="local")
        spent = time.process_time() - started
        print(f"writer and scheduler: {spent:.1f} CPU s for {opened.status().segments} segments")


class Vectors:
    """Draws documents of summary nodes with the mean and covariance of real ones.

    Nodes gather around their document's centre as much as real ones do. The centres have no
    topics to gather around, which makes search harder than on real text.
    """

    def __init__(self, index):
        with snapshot(index) as db:
            ids, real = nodes.in_scope(db, scope_of(db, None))
        self._mean = real.mean(axis=0)
        _, spread, axes = np.linalg.svd(real - self._mean, full_matrices=False)
        self._shape = spread[:, None] * axes / np.sqrt(len(real), dtype=np.float32)
        documents = ids >> POSITION_BITS
        inner = [real[documents == one] for one in np.unique(documents)]
        within = sum(((part - part.mean(axis=0)) ** 2).sum() for part in inner)
        self._within = float(within / (spread**2).sum())
        self._chance = np.random.default_rng(0)

    def document(self, length):
        noise = self._chance.standard_normal((length + 1, len(self._shape)), np.float32)
        mixed = (1 - self._within) ** 0.5 * noise[:1] + self._within**0.5 * noise[1:]
        return unit(self._mean + mixed @ self._shape)


def copy_documents(db, seeds, first, vectors):
    """Add stored documents again under new names, with synthetic summary nodes."""
    for number, (entry, rows, title) in enumerate(seeds, first):
        origin = entry.origin._replace(source=f"synthetic/{number:06}.md", root="synthetic")
        values = (number, *origin, "", entry.title, len(rows), entry.characters)
        db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        start = id_range(number)[0]
        db.executemany(
            "INSERT INTO titles (rowid, terms) VALUES (?, ?)", [(start, *t) for t in title]
        )
        db.executemany(
            "INSERT INTO segments VALUES (?, randomblob(16), ?, ?, ?)",
            ((at, *row[:3]) for at, row in enumerate(rows, start)),
        )
        db.executemany(
            "INSERT INTO keywords (rowid, terms) VALUES (?, ?)",
            ((at, row[3]) for at, row in enumerate(rows, start)),
        )
        nodes.insert(db, start, vectors.document(len(rows)))


def count_terms(db, total):
    db.execute("CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab (main, keywords, row)")
    db.execute("INSERT INTO terms SELECT term, doc FROM vocabulary")
    catalog.set_settings(db, segments=total)


def build(options):
    """Make the thousand- and million-segment indexes, by repeating real segments."""
    seeds = []
    with snapshot(options.work / TEXT_SEED) as db:
        for entry in catalog.entries(db).values():
            ids = id_range(entry.id)
            query = "SELECT checksum, content, local_graph FROM segments WHERE id BETWEEN ? AND ?"
            rows = [(*row, segments.inflate(row[1])[-1]) for row in db.execute(query, ids)]
            title = db.execute("SELECT terms FROM titles WHERE rowid = ?", ids[:1]).fetchall()
            seeds.append((entry, rows, title))
    for size in SIZES:
        chosen, total = [], 0
        while total < size:
            chosen.append(seeds[len(chosen) % len(seeds)])
            total += len(chosen[-1][1])
        vectors = Vectors(options.work / VECTOR_SEED)
        with open_writer(fresh(options.work / f"segments-{size}.hsgm", ENCODER)) as store:
            # Nobody reads the index yet, and a log would write each of its gigabytes twice.
            store.db.execute("PRAGMA cache_size = -200000")
            with store.db:
                store.db.execute("BEGIN")
                copy_documents(store.db, chosen, 1, vectors)
            store.commit([partial(count_terms, total=total)])
            started = time.process_time()
            store.tidy()
            print(f"{total} segments; drawing cells took {time.process_time() - started:.1f} CPU s")


def recall(options):
    """Compare the million-segment index's searches with exact ones, on real questions."""
    index = options.work / f"segments-{SIZES[-1]}.hsgm"
    questions = [
        record["question"]
        for name in QUESTION_SETS
        for record in islice(records(options.data / "retrieval" / name / "questions.jsonl.xz"), 40)
    ]
    with open_graph(index) as graph, snapshot(index) as db:
        memory = Memory.restore(graph.weights(), choose_runtime("cpu"))
        asked = unit(memory.encoder.embed(questions, "query"))
        ids, vectors = nodes.in_scope(db, scope_of(db, None))
        picked = np.random.default_rng(0).choice(len(ids), len(questions))
        for name, queries, count, search in (
            ("questions", asked, 10, lambda at: graph.nearest(asked[at], 10)),
            ("edges", vectors[picked], 5, lambda at: graph.edges(int(ids[picked[at]]), 4)),
        ):
            exact = ids[np.argpartition(-(queries @ vectors.T), count)[:, :count]]
            started = time.process_time()
            found = [dict(search(at)) for at in range(len(queries))]
            each = (time.process_time() - started) / len(queries)
            shared = [len(hits.keys() & set(best)) for hits, best in zip(found, exact, strict=True)]
            # A node is the nearest to itself, and no edge.
            share = np.mean(shared) / (count - (name == "edges"))
            print(f"{name}: recall {share:.3f}, {each * 1000:.0f} CPU ms each")
        keyword_recall(graph, [question_terms(question) for question in questions[::3]])


def keyword_recall(graph, questions):
    """Compare scores and not segments, since each text occurs many times."""
    started = time.process_time()
    found = [graph.matches(terms, 48) for terms in questions]
    each = (time.process_time() - started) / len(questions)
    keywords.POSTINGS = sys.maxsize
    started = time.process_time()
    exact = [graph.matches(terms, 48) for terms in questions]
    slow = (time.process_time() - started) / len(questions)
    reached = [
        np.mean([score >= best[-1][1] - 1e-6 for _, score in hits])
        for hits, best in zip(found, exact, strict=True)
        if best
    ]
    print(f"keywords: recall@48 {np.mean(reached):.3f}, {each * 1000:.0f} CPU ms each", end="")
    print(f" (exact: {slow * 1000:.0f})")


def ask(options):
    """Time a cold `ask` on both indexes, in turns."""
    costs = {size: [] for size in SIZES}
    for question in (QUESTIONS[0], *QUESTIONS * 3):
        for size in SIZES:
            costs[size].append(run("ask", options.work / f"segments-{size}.hsgm", question))
    for size in SIZES:
        print(f"{size} segments:", median(costs[size][1:]))


def add(options):
    """Time adding the same documents to an empty index and to the million-segment one."""
    large = options.work / f"segments-{SIZES[-1]}.hsgm"
    held = {
        Path(one.source).name for one in Index(large).status().contents if "corpus" in one.source
    }
    files = [f for f in sorted((options.work / "corpus-500000").iterdir()) if f.name not in held]
    empty = fresh(options.work / "empty.hsgm", ENCODER)
    blank = empty.read_bytes()
    for index in (empty, large):
        print(f"{index.name}, whole process:", run("index", files[0], "-o", index))
        with Index(index) as opened:
            opened.update(files[1])
            spent = 0
            for file in files[2:5]:
                empty.write_bytes(blank)
                started = time.process_time()
                opened.update(file)
                spent += time.process_time() - started
        print(f"{index.name}, models loaded: {spent / 3:.2f} CPU s a document")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for command in (stream, writer, build, recall, ask, add):
        arguments = commands.add_parser(command.__name__, help=command.__doc__)
        arguments.set_defaults(command=command)
        arguments.add_argument("work", type=Path)
        if command in (stream, recall):
            arguments.add_argument("data", type=Path, help="holds summarization/ and retrieval/")
        if command is stream:
            arguments.add_argument("--words", type=int, default=500_000)
            arguments.add_argument("--encoder", choices=["default", "stand-in"], default="default")
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
