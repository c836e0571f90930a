"""The tables of docs/benchmarks/summaries.md, from a folder of NAME.jsonl.xz data sets."""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np

from longgraph.encoding.hub import ENCODER
from longgraph.encoding.runtime import choose_runtime
from longgraph.encoding.vector_cache import VectorCache
from longgraph.evaluation.records import read_records
from longgraph.evaluation.summaries import evaluate_summaries, margins, rouge, usable
from longgraph.mtgnn.candidates import candidates
from longgraph.mtgnn.selection import Budget
from longgraph.summaries import Summarizer, summary_of
from longgraph.training.summarizer import CHECKPOINT, Settings, train_summarizer

PAPERS = {
    "cohan_pubmed": Budget(6),
    "cohan_arxiv": Budget(5),
    "elife": Budget(6),
    "neurips2025": Budget(6),
    "elsevier_oa": Budget(6),
    "wikipedia": Budget(6),
}
# Each genre's budget is the mean length of its reference summaries.
GENRES = {
    "uk_supreme_court": Budget(words=1078),
    "ectsum": Budget(words=70),
    "tech_proposals": Budget(words=103),
    "squality": Budget(words=428),
}
COHAN = ("cohan_pubmed", "cohan_arxiv")


def load(model=None, engine="auto"):
    summarizer = Summarizer(model, engine=engine)
    summarizer.model.embed = VectorCache(summarizer.model.encoder).embed
    return summarizer


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def figures(values, form=".1f"):
    return " / ".join(format(value, form) for value in values)


def interval(table, form=".1f"):
    return f"{figures(table.mean(axis=0), form)} ± {figures(margins(table), form.lstrip('+'))}"


def scores(data, name, summarizer, first=None, limit=None, best_scores=False):
    """Return ROUGE for each test document, summarized from its `first` sentences."""
    rows = []
    for record, document in islice(usable(read_records(data / f"{name}.jsonl.xz"), "test"), limit):
        analysis = summarizer.model.analyse(document, candidates(document)[:first])
        if best_scores:
            top = np.argsort(-analysis.prediction.sentences)[: PAPERS[name].sentences]
            chosen = [analysis.sentences[at] for at in sorted(top)]
        else:
            chosen = summary_of(document, analysis, PAPERS[name]).sentences
        rows.append(rouge(record.reference(), [sentence.text for sentence in chosen]))
    return np.array(rows)


def baselines(data, sets):
    summarizer = load()
    row("Set", "Documents", "Lead", "LexRank", "longgraph", "Oracle", "longgraph's 95% interval")
    for name, budget in sets.items():
        found = evaluate_summaries(data / f"{name}.jsonl.xz", summarizer, budget, "test")
        cells = [f"{figures((s.rouge1, s.rouge2, s.rougeLsum))} ({s.words:.0f})" for s in found]
        row(name, found[0].documents, *cells, f"± {figures(found[2].margins)}")


def graphs(data, work):
    """The paper's Table 2: four small runs that differ only in which graphs pass messages."""
    row("Messages", *COHAN, "Change from both, paired")
    files, both = sorted(data.glob("*.jsonl.xz")), None
    for choice in ("both", "sentences", "words", "neither"):
        folder = work / choice
        if not folder.exists() or (folder / CHECKPOINT).exists():
            settings = Settings(ENCODER, 1, False, choice, epochs=1, limit=250, seed=0)
            train_summarizer(files, [], folder, settings, choose_runtime())
        tables = [scores(data, name, load(folder)) for name in COHAN]
        both = np.concatenate(tables) if both is None else both
        row(choice, *map(interval, tables), interval(np.concatenate(tables) - both, "+.1f"))


def lengths(data):
    """The paper's Table 3, and its way of choosing, with the shipped model."""
    summarizer = load()
    row("Sentences read", *COHAN)
    for first in (50, 100, 150, None):
        row(first or "all", *(interval(scores(data, name, summarizer, first)) for name in COHAN))
    plain = [scores(data, name, summarizer, best_scores=True) for name in COHAN]
    row("all, taking the highest scores", *map(interval, plain))


def engines(data):
    """What the fast engine changes, on 25 documents of each set."""
    fast, exact = (
        np.concatenate([scores(data, name, summarizer, limit=25) for name in PAPERS])
        for summarizer in (load(engine="onnx"), load(engine="torch"))
    )
    row("onnx", interval(fast, ".2f"))
    row("torch", interval(exact, ".2f"))
    row("change, paired", interval(fast - exact, "+.2f"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["papers", "genres", "graphs", "lengths", "engines"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/ablations"), help="for models")
    arguments = parser.parse_args()
    {
        "papers": lambda data: baselines(data, PAPERS),
        "genres": lambda data: baselines(data, GENRES),
        "graphs": lambda data: graphs(data, arguments.work),
        "lengths": lengths,
        "engines": engines,
    }[arguments.table](arguments.data)
