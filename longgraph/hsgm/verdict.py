"""Whether the documents answer a question at all."""

import numpy as np

from longgraph.hsgm.query import Query
from longgraph.hsgm.reranking import ALWAYS_READ
from longgraph.hsgm.signals import Signals

_PEAKS = (
    "words",
    "plain_words",
    "pairs",
    "words_with_context",
    "window_bm25",
    "segment_bm25",
    "raw_tokens",
    "raw_node",
)
_KEYWORDS = 4


def found_signals(query: Query, own: Signals, verdicts: dict[int, float]) -> Signals:
    """Sum a search up in one row: its best matches, and how much text had the chance to match."""
    row = {name: own[name].max() for name in _PEAKS}
    row["known_terms"] = own["known_terms"][0]
    row["known_plain"] = (query.frequencies > 0).sum() / max(len(query.terms), 1)
    row["question_terms"] = own["question_terms"][0]
    row["usual_node"] = own["raw_node"].mean()
    # Past the size of the training corpora, the scorer would only be guessing.
    row["size"] = np.log(min(query.size, 6000))
    if verdicts:
        logits = list(verdicts.values())[:ALWAYS_READ]
        row["reranker_best"], row["reranker_mean"] = max(logits), np.mean(logits)
    return {name: np.array([value], np.float32) for name, value in row.items()}


def keyword_verdict(query: Query, own: Signals) -> bool | None:
    """Settle a query of a few words that needs no judgement, and return None for any other.

    It is found if one segment has all its words, and not if an identifier in it is nowhere.
    """
    if len(query.text.split()) > _KEYWORDS:
        return None
    if own["words_with_context"].max() > 0.999:
        return True
    absent = [term for term, count in zip(query.terms, query.frequencies, strict=True) if not count]
    if not query.terms or any(character.isdigit() for character in "".join(absent)):
        return False
    return None
