"""Evidence recall of longgraph beside BM25, dense, hybrid, and hybrid with a reranker."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from common import (
    CPU,
    SETS,
    ask,
    cache_outputs,
    extents,
    header,
    indexed,
    margin,
    options,
    pair,
    recalls,
    row,
)
from peers import SYSTEMS, peer_passages

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER, RERANKER
from longgraph.encoding.reranker import Reranker
from longgraph.training.memory_data import load_set

FOREIGN = 36


def foreign_questions(own, others):
    """Take the other sets' questions in turn. Two in three are asked of one document."""
    return [
        replace(others[at % len(others)][at], within=own[at].within if at % 3 else None)
        for at in range(min(FOREIGN, len(own), *map(len, others)))
    ]


def main():
    arguments = options(__doc__, 300).parse_args()
    cache_outputs()
    models = Encoder(ENCODER, CPU), Reranker(RERANKER, CPU)
    sets = [load_set(arguments.data / name) for name in SETS]
    samples = {data.name: data.sample("test", arguments.count) for data in sets}
    ours = {"longgraph --no-rerank": False, "longgraph": True}
    recall, verdicts, lengths = defaultdict(list), defaultdict(list), []
    header("Set", "Questions", *SYSTEMS, *ours, "Gain")
    for data in sets:
        questions = samples[data.name]
        found = peer_passages(data, questions, *models)
        for system in SYSTEMS:
            recall[system].append(recalls(questions, [each[system] for each in found]))
        others = [sample for name, sample in samples.items() if name != data.name]
        with indexed(data, data.sources(questions), arguments.work) as index:
            for system, rerank in ours.items():
                replies = [ask(index, question, rerank=rerank) for question in questions]
                recall[system].append(recalls(questions, map(extents, replies)))
                foreign = foreign_questions(questions, others)
                refused = [not ask(index, question, rerank=rerank).found for question in foreign]
                verdicts[system].append([np.mean([r.found for r in replies]), np.mean(refused)])
        lengths += [len(passage.text) for reply in replies for passage in reply.passages[:5]]
        means = {system: rows[-1].mean(0) for system, rows in recall.items()}
        gain = means["longgraph"] - means[SYSTEMS[-1]]
        row(data.name, len(questions), *map(pair, means.values()), pair(gain, "+"))
    gains = [a - b for a, b in zip(recall["longgraph"], recall[SYSTEMS[-1]], strict=True)]
    means = [np.mean([rows.mean(0) for rows in each], 0) for each in (*recall.values(), gains)]
    row("mean", "", *map(pair, means[:-1]), f"{pair(means[-1], '+')} (± {pair(margin(gains))})")

    header("Kept / refused", *SETS, "mean")
    for system, shares in verdicts.items():
        row(system, *(pair(100 * np.array(one)) for one in (*shares, np.mean(shares, 0))))
    print("\nCharacters in the top five passages, quartiles:", np.percentile(lengths, [25, 50, 75]))


if __name__ == "__main__":
    main()
