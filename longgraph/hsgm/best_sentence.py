"""Which sentence of the passages states the answer."""

from collections.abc import Sequence

import numpy as np

from longgraph.document import Span
from longgraph.encoding.reranker import Reranker
from longgraph.hsgm.passages import Run
from longgraph.hsgm.ranking import Search

LEADING_PASSAGES = 3
"""The answer is taken from these."""
_FINALISTS = 4
_RERANKER_WEIGHT = 0.25
_PROSE = ("body", "abstract")
_ASIDE = 1.0
"""What a caption, a table's row or a footnote loses, in log odds, as the answer."""


def reread_finalists(reranker: Reranker, search: Search, runs: Sequence[Run]) -> None:
    """Have the cross-encoder read the likeliest sentences alone: windows do not tell them apart."""
    rows = _ranked(search, runs)[:_FINALISTS]
    logits = reranker.score(search.query.text, [search.found.text(at, at) for at in rows])
    before = search.answers[rows]
    after = before + _RERANKER_WEIGHT * logits
    # Together they stay as likely as they were.
    search.answers[rows] = after + np.logaddexp.reduce(before) - np.logaddexp.reduce(after)


def best_sentence(search: Search, runs: Sequence[Run]) -> Span:
    """Return the sentence that most likely states the answer, scored by that chance."""
    best = _ranked(search, runs)[0]
    return search.found.span(best, best, round(float(search.chances()[best]), 6))


def _ranked(search: Search, runs: Sequence[Run]) -> list[int]:
    """List the leading passages' sentences, likeliest first. A heading counts only by itself."""
    found = search.found
    rows = [at for run in runs[:LEADING_PASSAGES] for at in range(run.first, run.last + 1)]
    return sorted(
        [at for at in rows if not found.is_heading[at]] or rows,
        key=lambda at: _ASIDE * (found.places[at].kind not in _PROSE) - search.answers[at],
    )
