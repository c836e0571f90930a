"""`summarize --about` on QMSum's queries, beside the unfocused summary and BM25."""

import argparse
import json
import lzma
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np
from tables import interval, load, row

from longgraph.encoding.vector_cache import VectorCache
from longgraph.evaluation.baselines import fill
from longgraph.evaluation.summaries import rouge
from longgraph.mtgnn.candidates import candidates
from longgraph.mtgnn.focus import keyword_scores
from longgraph.mtgnn.selection import Budget
from longgraph.reading.files import read_bytes
from longgraph.reading.sentences import split_sentences

BUDGET = Budget(words=100)


def lines(path):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def measure(folder, split):
    summarizer = load()
    cache = VectorCache(summarizer.topic_encoder)
    meetings = {meeting["id"]: meeting["text"] for meeting in lines(folder / "documents.jsonl.xz")}

    class Cached:
        def embed(self, texts, role="document"):
            return cache.embed(texts)

    summarizer.topic_encoder = Cached()

    @lru_cache(maxsize=1)
    def meeting(name):
        document = read_bytes(meetings[name].encode(), f"{name}.txt")
        return document, summarizer.summarize(document, BUDGET).sentences

    rows = defaultdict(list)
    for query in lines(folder / "questions.jsonl.xz"):
        if query["split"] != split:
            continue
        document, unfocused = meeting(query["document"])
        sentences = candidates(document)
        texts = [sentence.text for sentence in sentences]
        ranking = np.argsort(-keyword_scores(query["question"], [texts])[0], kind="stable")
        systems = {
            "Unfocused": unfocused,
            "BM25": [sentences[at] for at in fill(ranking, texts, BUDGET)],
            "--about": summarizer.about(query["question"], "", [document], BUDGET).sentences,
        }
        answer = query["answers"][0]
        reference = [answer[start:end] for start, end in split_sentences(answer)]
        for system, chosen in systems.items():
            inside = [
                any(span["start"] <= each.start < span["end"] for span in query["evidence"])
                for each in chosen
            ]
            on_topic = 100 * np.average(inside, weights=[len(each.text) for each in chosen])
            rows[system].append([*rouge(reference, [each.text for each in chosen]), on_topic])
    return {system: np.array(table) for system, table in rows.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("qmsum", type=Path, help="the folder of QMSum's documents and questions")
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    row("System", "Queries", "ROUGE-1 / 2 / Lsum", "Share inside the marked passages")
    for system, table in measure(arguments.qmsum, arguments.split).items():
        row(system, len(table), interval(table[:, :3]), interval(table[:, 3:]))
