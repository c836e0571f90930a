"""The cost of `Index.update` after 256 to 512 tokens are appended to a growing document."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from common import CPU, header, options, row

from longgraph import Index
from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER
from longgraph.reading.sentences import split_sentences
from longgraph.training.memory_data import load_set

TOKENS = (1000, 5000, 10000, 20000)


def paragraphs(data):
    """Yield (text, tokens): whole sentences of the data set, 256 to 512 tokens at a time."""
    encoder, held, tokens = Encoder(ENCODER, CPU), [], 0
    for line in "\n".join(data.texts.values()).split("\n"):
        sentences = [line[start:end] for start, end in split_sentences(line)]
        for sentence, count in zip(sentences, encoder.count_tokens(sentences), strict=True):
            held.append(sentence)
            tokens += count
            if tokens >= 350:
                yield " ".join(held) + "\n\n", tokens
                held, tokens = [], 0


def cpu_seconds():
    """Count this process and its parser, which is a child."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def main():
    arguments = options(__doc__, 5).parse_args()
    stream, text, tokens = paragraphs(load_set(arguments.data / "newwiki")), "", 0
    header("Tokens in the document", "CPU ms an append")
    with TemporaryDirectory() as folder, Index(Path(folder, "index.hsgm"), "cpu") as index:
        log = Path(folder, "log.txt")
        for size in TOKENS:
            times = []
            while len(times) <= arguments.count:
                more, count = next(stream)
                text, tokens = text + more, tokens + count
                if tokens >= size:
                    log.write_text(text, encoding="utf-8")
                    start = cpu_seconds()
                    index.update(log)
                    times.append(cpu_seconds() - start)
            # The first update at each size catches up with many paragraphs.
            row(f"{size:,}", f"{1000 * median(times[1:]):.0f}")


if __name__ == "__main__":
    main()
