"""`--answer span`: the few words that answer, cut from the best passages by a reading model."""

from collections.abc import Sequence

import numpy as np

from longgraph.document import Span
from longgraph.encoding.reader import Reader
from longgraph.hsgm.best_sentence import LEADING_PASSAGES
from longgraph.hsgm.passages import Run
from longgraph.hsgm.ranking import Search

_UNLIKELY = 0.03


def short_answer(reader: Reader, search: Search, runs: Sequence[Run]) -> Span | None:
    """Return the part of a sentence that the reader and the ranking together find likeliest."""
    found = search.found
    chances = search.chances()
    best: tuple[float, Span] | None = None
    for run in runs[:LEADING_PASSAGES]:
        rows = range(run.first, run.last + 1)
        if best and chances[rows].sum() < _UNLIKELY:
            continue
        sentences = [found.span(row, row, 0) for row in rows]
        guesses = reader.read(search.query.text, [sentence.text for sentence in sentences])
        for row, sentence, guess in zip(rows, sentences, guesses, strict=True):
            if guess and not found.is_heading[row]:
                # The reader was trained on passages that do hold the answer, and trusts each.
                score = guess.logit / 2 + np.log(chances[row] + 1e-9)
                if best is None or score > best[0]:
                    best = score, _part(sentence, guess.start, guess.end, float(chances[row]))
    return best[1] if best else None


def _part(sentence: Span, start: int, end: int, score: float) -> Span:
    """Cite a part of a sentence, or all of its range if its text is not the file's own slice."""
    text = sentence.text[start:end]
    exact = len(sentence.text) == sentence.end - sentence.start
    first, last = (sentence.start + start, sentence.start + end)
    if not exact:
        first, last = sentence.start, sentence.end
    return Span(
        text, sentence.source, sentence.page, sentence.section, first, last, round(score, 6)
    )
