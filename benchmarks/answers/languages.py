"""XQuAD in German, Spanish and Chinese, with a multilingual encoder that has no trained layers."""

import numpy as np
from common import CPU, ask, cache_outputs, extents, header, indexed, options, pair, recalls, row
from peers import SYSTEMS, peer_passages

from longgraph.encoding.encoder import Encoder
from longgraph.training.memory_data import load_set

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main():
    arguments = options(__doc__, 150).parse_args()
    cache_outputs()
    encoder = Encoder(MULTILINGUAL, CPU)
    header("Set", *SYSTEMS[:3], "longgraph --no-rerank", "longgraph", "Found")
    for language in ("de", "es", "zh"):
        data = load_set(arguments.data / f"xquad-{language}")
        questions = data.sample("test", arguments.count)
        found = peer_passages(data, questions, encoder)
        passages = [[each[system] for each in found] for system in SYSTEMS[:3]]
        with indexed(data, data.texts, arguments.work, MULTILINGUAL) as index:
            for rerank in (False, True):
                replies = [ask(index, question, rerank=rerank) for question in questions]
                passages.append(map(extents, replies))
        cells = [pair(recalls(questions, read).mean(0)) for read in passages]
        row(data.name, *cells, f"{100 * np.mean([reply.found for reply in replies]):.1f}")


if __name__ == "__main__":
    main()
