"""Summarizers to compare with. Each ranks all sentences, best first."""

from collections.abc import Iterable, Sequence

import numpy as np

from longgraph.mtgnn.selection import Budget, word_count
from longgraph.mtgnn.wording import Wording

_THRESHOLD = 0.1
_TOLERANCE = 0.1


def lexrank(wording: Wording) -> list[int]:
    """LexRank (Erkan and Radev, 2004) with sumy's settings; sumy takes a second a paper."""
    counts = np.zeros((wording.sentences, len(wording.stems)), dtype=np.float32)
    np.add.at(counts, (wording.token_sentence, wording.token_word), 1)
    counts = counts[:, wording.is_content]
    weights = counts * np.log(wording.sentences / (1 + (counts > 0).sum(axis=0, dtype=np.float32)))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True).clip(min=1e-9)
    links = (weights @ weights.T > _THRESHOLD).astype(np.float32)
    moves = links / links.sum(axis=1, keepdims=True).clip(min=1)
    scores = np.full(wording.sentences, 1 / wording.sentences)
    for _ in range(100):
        previous, scores = scores, moves.T @ scores
        scores /= max(np.linalg.norm(scores), 1e-9)
        if np.linalg.norm(scores - previous) <= _TOLERANCE:
            break
    return [int(at) for at in np.argsort(-scores, kind="stable")]


def fill(ranking: Iterable[int], texts: Sequence[str], budget: Budget) -> list[int]:
    """Take sentences in the order of `ranking` as far as they fit; return them in reading order."""
    if budget.words is None:
        return sorted(list(ranking)[: budget.sentences])
    chosen, room = [], budget.words
    for at in ranking:
        if (size := word_count(texts[at])) <= room:
            chosen.append(at)
            room -= size
    return sorted(chosen)
