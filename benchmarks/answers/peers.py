"""What a careful user builds today: BM25, dense vectors, their hybrid, and a cross-encoder on top.

Chunks are whole sentences, up to 170 words. The hybrid sums standard scores, and the cross-encoder
reorders its best 12. The models run on longgraph's engine, so both sides see the same numbers.
"""

import re

import bm25s
import numpy as np
import Stemmer

from longgraph.reading.sentences import split_sentences

CHUNK_WORDS = 170
RERANKED = 12
SYSTEMS = ("BM25", "dense", "hybrid", "hybrid + reranker")


def chunks(source, text):
    """Yield (source, start, end). Two Chinese characters count as a word."""
    first = last = None
    words = 0
    for line in re.finditer(r"[^\n]+", text):
        for start, end in split_sentences(line.group()):
            size = len(re.findall("[\u4e00-\u9fff]{1,2}|[^\\s\u4e00-\u9fff]+", line[0][start:end]))
            if first is not None and words + size > CHUNK_WORDS:
                yield source, first, last
                first, words = None, 0
            first = line.start() + start if first is None else first
            last, words = line.start() + end, words + size
    if first is not None:
        yield source, first, last


class Peer:
    """The four baselines over some texts."""

    def __init__(self, texts, encoder, reranker=None):
        self.chunks = [chunk for source, text in texts.items() for chunk in chunks(source, text)]
        self.texts = [texts[source][start:end] for source, start, end in self.chunks]
        self.encoder, self.reranker = encoder, reranker
        self.vectors = encoder.embed(self.texts)
        self.bm25 = bm25s.BM25()
        self.bm25.index(self.tokenize(self.texts), show_progress=False)

    @staticmethod
    def tokenize(texts):
        # Without this, BM25 would find nothing in Chinese, which has no spaces.
        spaced = [re.sub("([\u4e00-\u9fff])(?=([\u4e00-\u9fff]?))", r" \1\2 ", t) for t in texts]
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(spaced, stemmer=stemmer, return_ids=False, show_progress=False)

    def ask(self, question):
        """Return each system's chunks, best first."""
        words = self.tokenize([question])[0]
        keywords = self.bm25.get_scores(words) if words else np.zeros(len(self.chunks))
        dense = self.vectors @ self.encoder.embed([question], "query")[0]
        hybrid = sum(
            (scores - scores.mean()) / (scores.std() + 1e-9) for scores in (keywords, dense)
        )
        orders = [np.argsort(-scores, kind="stable")[:20] for scores in (keywords, dense, hybrid)]
        if self.reranker:
            best, rest = orders[2][:RERANKED], orders[2][RERANKED:]
            logits = self.reranker.score(question, [self.texts[at] for at in best])
            orders.append([*best[np.argsort(-logits, kind="stable")], *rest])
        return {
            name: [self.chunks[at] for at in order]
            for name, order in zip(SYSTEMS, orders, strict=False)
        }


def peer_passages(data, questions, encoder, reranker=None):
    """Return, for each question, each baseline's chunks."""
    peers = {}
    for within in {question.within for question in questions}:
        texts = {within: data.texts[within]} if within else data.texts
        peers[within] = Peer(texts, encoder, reranker)
    return [peers[question.within].ask(question.text) for question in questions]
