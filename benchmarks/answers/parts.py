"""What each part adds, how settings matter, and how training carries over to an unseen genre.

All on dev questions and without the reranker, which would hide what the other parts do.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from common import CPU, TRAINED, cache_outputs, header, margin, options, pair, recalls, row

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER
from longgraph.evaluation.answers_metrics import PASSAGES
from longgraph.hsgm.answerer import Answerer
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.passages import choose_passages
from longgraph.hsgm.weights import Weights
from longgraph.training import memory as training
from longgraph.training.memory_data import load_set
from longgraph.training.memory_graph import HeldGraph

SIGNALS = {
    "local graphs": ("token", "_state", "like_"),
    "BM25 and all keyword signals": ("word", "bm25", "pairs", "known_terms", "completes"),
    "global edges": ("global_edge", "similar_node"),
    "any hop": ("link_",),
}


class NoKeywords(HeldGraph):
    def matches(self, terms, count):
        return []


class NoEdges(HeldGraph):
    def edges(self, segment, count):
        return []


class NoHops(NoEdges):
    def openings(self, terms, count):
        return []

    def matches(self, terms, count):
        # The first search asks for dozens of hits, and a hop for a handful.
        return super().matches(terms, count) if count > 10 else []


def measure(memory, genres, graph_type=HeldGraph):
    """Return each genre's recalls on its dev questions."""
    answerer, results = Answerer(memory), []
    for genre in genres:
        questions = sorted(genre.dev, key=lambda question: question.within or "")
        graphs, passages = {}, []
        for question in questions:
            if (within := question.within) not in graphs:
                scope = {within: genre.encoded[within]} if within else genre.encoded
                graphs[within] = graph_type(memory, scope)
            search = answerer.search(graphs[within], question.text, 0, rerank=False)
            runs = choose_passages(search.found, search.scores, PASSAGES)
            spans = [search.found.span(run.first, run.last, 0) for run in runs]
            passages.append([(span.source, span.start, span.end) for span in spans])
        results.append(recalls(questions, passages))
    return results


def changed(memory, drop=(), zero=(), **config):
    """Return `memory` with some tensors dropped or zeroed, or with other settings."""
    tensors = {
        name: tensor * (not name.startswith(zero))
        for name, tensor in memory.weights.tensors.items()
        if not name.startswith(drop)
    }
    return Memory(memory.encoder, Weights(replace(memory.config, **config), tensors), CPU)


def with_rankers(memory, examples, without=()):
    """Train the two rounds that need no reranker, leaving `examples` as they are."""
    copies = [
        replace(e, search=replace(e.search, signals=dict(e.search.signals))) for e in examples
    ]
    return training.with_rankers(memory, copies, None, without=without)


def report(name, results, base):
    gaps = [ours - theirs for ours, theirs in zip(results, base, strict=True)]
    mean, gap = (np.mean([rows.mean(0) for rows in each], 0) for each in (results, gaps))
    change = "" if results is base else f"{pair(gap, '+')} (± {pair(margin(gaps))})"
    row(name, *(pair(rows.mean(0)) for rows in results), pair(mean), change)


def ablation(blank, genres, examples, full, base):
    header("Without", *TRAINED, "mean", "Change")
    report("nothing", base, base)
    graphs = {
        "BM25 and all keyword signals": NoKeywords,
        "global edges": NoEdges,
        "any hop": NoHops,
    }
    for part, marks in SIGNALS.items():
        memory = with_rankers(full, examples, marks)
        report(part, measure(memory, genres, graphs.get(part, HeldGraph)), base)
    for part, memory in {
        "cross-attention": changed(full, zero=("summary.value", "summary.carry")),
        "contrastive training": changed(full, drop=("summary.", "reasoner.")),
    }.items():
        report(part, measure(memory, genres), base)


def transfer(blank, genres, examples, full, base):
    header("Trained on", *TRAINED, "mean", "Change")
    report("all six", base, base)
    results = []
    for genre in genres:
        memory = training.with_layers(blank, [g for g in genres if g is not genre], 0, 1)
        others = [example for example in examples if example.genre != genre.name]
        results += measure(with_rankers(memory, others), [genre])
    report("the other five", results, base)


def sensitivity(sets, questions):
    memory = Memory.create(None, CPU)

    def encoded(memory):
        only_dev = [
            replace(data, questions=tuple(q for q in data.questions if q.split == "dev"))
            for data in sets
        ]
        return [training.encode_genre(memory, data, questions) for data in only_dev]

    genres = encoded(memory)
    base = measure(memory, genres)
    header("Setting", *(genre.name for genre in genres), "mean", "Change")
    report("shipped", base, base)
    for size in (64, 128):
        other = changed(memory, segment_tokens=size)
        report(f"segments of {size} tokens", measure(other, encoded(other)), base)
    for top_k in (2, 5, 32):
        report(f"K = {top_k}", measure(changed(memory, top_k=top_k), genres), base)
    for beta in (-1, 2):
        report(f"local threshold: β = {beta}", measure(changed(memory, beta=beta), genres), base)
    for percentile in (50, 99):
        graph_type = partial(HeldGraph, percentile=percentile)
        report(f"global threshold: {percentile}%", measure(memory, genres, graph_type), base)


def main():
    parser = options(__doc__, 250)
    parser.add_argument("experiments", nargs="+", choices=["ablation", "transfer", "sensitivity"])
    arguments = parser.parse_args()
    cache_outputs()
    sets = [load_set(arguments.data / name) for name in TRAINED]
    if "sensitivity" in arguments.experiments:
        # Other segment sizes mean encoding again, so the two large corpora are left out.
        sensitivity([s for s in sets if s.name not in ("hotpotqa", "qmsum")], arguments.count)
    if wanted := [run for run in (ablation, transfer) if run.__name__ in arguments.experiments]:
        blank = training.blank_memory(Encoder(ENCODER, CPU), sets, arguments.count, CPU)
        genres = [training.encode_genre(blank, data, arguments.count) for data in sets]
        examples = training.unseen_examples(blank, genres)
        full = with_rankers(training.with_layers(blank, genres, 0, 1), examples)
        base = measure(full, genres)
        for run in wanted:
            run(blank, genres, examples, full, base)


if __name__ == "__main__":
    main()
