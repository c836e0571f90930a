"""The cross-encoder's turn: which windows it reads, and its verdicts as signals."""

import numpy as np

from longgraph.encoding.reranker import Reranker
from longgraph.hsgm.candidates import Candidates
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.query import Query
from longgraph.hsgm.signals import Signals
from longgraph.hsgm.spreading import evidence_shares
from longgraph.hsgm.terms import terms

ALWAYS_READ = 6
_CHARACTERS = 6000
"""About 1,400 tokens, the question's included each time."""
_UNLIKELY = 0.003
_LOWEST = -12.0
_ENGLISH = ("the", "of", "and", "to", "is", "that", "with", "for", "you", "it")
# These words are a sixth of English prose, and a few thousandths of German or Spanish.
_ENGLISH_SHARE = 0.03


def is_english(query: Query, found: Candidates) -> bool:
    """Say whether the reranker, which knows only English, can read both question and text."""
    words = sum(len(one.term_sentences) for one in found.analyses)
    common = sum(len(one.positions.get(word, ())) for one in found.analyses for word in _ENGLISH)
    letters = [letter for letter in query.text if letter.isalpha()]
    if 2 * sum(letter.isascii() for letter in letters) < len(letters):
        return False
    return common >= _ENGLISH_SHARE * words


def choose_windows(query: Query, found: Candidates, scores: Vectors) -> dict[int, str]:
    """Return the likeliest windows, best first, with the text that the reranker should read."""
    windows = found.windows
    mass = windows.sum(evidence_shares(scores, found.lengths))
    chosen: dict[int, str] = {}
    room = _CHARACTERS
    for window in np.argsort(-mass, kind="stable"):
        first = windows.firsts[window]
        text = found.text(first, windows.lasts[window])
        segment = found.holder(first).segment
        if (set(terms(segment.context)) - set(terms(text))).intersection(query.terms):
            text = segment.with_context(text)
        room -= len(query.text) + len(text)
        if len(chosen) >= ALWAYS_READ and (room < 0 or mass[window] < _UNLIKELY):
            break
        chosen[int(window)] = text
    return chosen


def read_windows(reranker: Reranker, question: str, chosen: dict[int, str]) -> dict[int, float]:
    """Return the reranker's logit for each window."""
    logits = reranker.score(question, list(chosen.values())).clip(min=_LOWEST)
    return dict(zip(chosen, logits.tolist(), strict=True))


def verdict_signals(found: Candidates, verdicts: dict[int, float]) -> Signals:
    """Describe each sentence by the logit of its window and of those near it."""
    windows = found.windows
    read = np.isin(windows.of, list(verdicts))
    logits = np.array(list(verdicts.values()), np.float32)
    by_window = np.full(len(windows.firsts), logits.min() - 1, np.float32)
    by_window[list(verdicts)] = logits
    own, best = by_window[windows.of], logits.max()
    odds = np.exp((own - best) / 2) * read
    return {
        "reranker": own,
        "reranker_read": read.astype(np.float32),
        "reranker_behind": best - own,
        "reranker_odds": odds,
        "reranker_standard": (own - logits.mean()) / (logits.std() + 0.5) * read,
        "reranker_rank": np.log1p((logits > own[:, None]).sum(axis=1, dtype=np.float32)),
        "reranker_best": np.full(len(found), best),
        "reranker_segment": best - found.segments.max(own)[found.segments.of],
        "reranker_paragraph": best - found.paragraphs.max(own)[found.paragraphs.of],
        "reranker_previous": found.beside(odds, -1)[windows.firsts][windows.of],
        "reranker_next": found.beside(odds, 1)[windows.lasts][windows.of],
        "reranker_nearby": np.log1p(found.around(odds * found.lengths, 1500, 1500).clip(0) / 300),
    }
