"""What the answer benchmarks share: cached models, indexes of data sets, and tables."""

import argparse
import logging
from pathlib import Path

import numpy as np

from longgraph import Index
from longgraph.encoding import encoder, reader, reranker
from longgraph.encoding.runtime import choose_runtime
from longgraph.evaluation.answers_metrics import BUDGETS, PASSAGES, evidence_recall
from longgraph.training.memory_cache import CachedTransformer

TRAINED = ("contractnli", "covidqa", "fairytaleqa", "hotpotqa", "newwiki", "qmsum")
SETS = (*TRAINED, "privacyqa")
CPU = choose_runtime("cpu")


def options(description, count):
    """Return a parser for the data folder, the folder for indexes, and the sample's size."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the retrieval data sets")
    parser.add_argument("--work", type=Path, default=Path("build/answers"), help="for indexes")
    parser.add_argument("--count", type=int, default=count, help="questions from each set")
    return parser


def cache_outputs():
    """Make every model keep its outputs, so that a second run encodes nothing."""
    encoder.Transformer = reranker.Transformer = reader.Transformer = CachedTransformer
    logging.getLogger("bm25s").setLevel(logging.WARNING)


def indexed(data, sources, folder, encoder=None, engine="auto"):
    """Write documents of a data set as text files, index them as a user would, and open that."""
    folder = folder / data.name
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        if not (folder / source).exists():
            (folder / source).write_bytes(data.texts[source].encode())
    index = Index(folder / "index.hsgm", "cpu", engine)
    index.update(folder, encoder=encoder)
    return index


def ask(index, question, **settings):
    return index.ask(question.text, PASSAGES, question.within, **settings)


def extents(reply):
    return [(passage.source, passage.start, passage.end) for passage in reply.passages]


def recalls(questions, passages):
    """Return evidence recall in percent, a row for each question and a column for each budget."""
    return 100 * np.array(
        [
            [evidence_recall(read, question.evidence, budget) for budget in BUDGETS]
            for question, read in zip(questions, passages, strict=True)
        ]
    )


def pair(figures, sign=""):
    return " / ".join(f"{figure:{sign}.1f}" for figure in figures)


def margin(differences):
    """Return half the 95% interval of the mean over sets, from each set's paired differences."""
    return 1.96 * np.sqrt(sum(rows.var(0) / len(rows) for rows in differences)) / len(differences)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
