"""Choosing sentences one at a time, each in the light of those already chosen.

The paper takes the highest scores, which often say one thing three times. Here a sentence is worth
its score plus the words and pairs that it is expected to add to a good summary, less a price for
each of its words.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from longgraph.mtgnn import readability
from longgraph.mtgnn.model import Prediction
from longgraph.mtgnn.rulings import rulings
from longgraph.mtgnn.wording import UNSPACED, Floats, Ints, Wording, occurrence, tally, words_of

PAIR_DECAY = 3.0
_PAIR_WEIGHT = 2.0
_SCORE_WEIGHT = 1.0
_PRICE = 1.12
_USUAL_SIZE = 6
_COVERED = 0.85
"""About this share of a reference summary's words occur in its document."""
_NEAR_DUPLICATE = 0.7
_ROOM_FOR_RULING = 3
_STRETCH = 500
"""No stretch of at least this many sentences gives more than its share of the summary."""


@dataclass(frozen=True, slots=True)
class Budget:
    """At most this many sentences, or else this many words."""

    sentences: int = _USUAL_SIZE
    words: int | None = None


def word_count(text: str) -> int:
    """Count words as a word processor does: what spaces separate, and each Han or kana sign."""
    return len(re.sub(f"[{UNSPACED}]", " x ", text).split())


def sigmoid(logits: NDArray[np.floating]) -> Floats:
    """Turn logits into probabilities."""
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


class Tally:
    """The expected overlap with a good summary that each sentence would add, in words or pairs."""

    def __init__(self, item: Ints, sentence: Ints, logits: Floats, decay: Floats | float) -> None:
        self.item, self.sentence = item, sentence
        self.logit = logits[item]
        self.decay = np.broadcast_to(decay, logits.shape)[item]
        self.rank = occurrence(item, sentence)
        self.held = np.zeros(len(logits))

    def gains(self) -> Floats:
        chances = sigmoid(self.logit - self.decay * np.log(self.rank + self.held[self.item]))
        return tally(self.sentence, int(self.sentence[-1]) + 1, chances)

    def add(self, sentence: int) -> None:
        np.add.at(self.held, self.item[self.sentence == sentence], 1)


class Shortlist:
    """The sentences chosen so far, and what each of the others would cost beside them."""

    def __init__(self, texts: list[str], wording: Wording, budget: Budget) -> None:
        self.chosen: list[int] = []
        self._budget = budget
        self._sizes = np.array([word_count(text) for text in texts])
        self._open = np.ones(len(texts), dtype=bool)
        self._costs = readability.flaws(texts, wording.lengths())
        self._dangling = readability.dangling(texts)
        first = occurrence(wording.token_word, wording.token_sentence) == 1
        self._words, self._sentences = wording.token_word[first], wording.token_sentence[first]
        self._content = wording.is_content[self._words]
        folded = [" ".join(words_of(text.casefold())) or text for text in texts]
        numbers = {text: number for number, text in enumerate(folded)}
        self._same = np.array([numbers[text] for text in folded])

    def best(self, worth: NDArray[np.floating]) -> int | None:
        """Return the open sentence that is worth most after its costs, if the budget allows."""
        allowed = self._open
        if self._budget.words is not None:
            room = self._budget.words - self._sizes[self.chosen].sum()
            fits = allowed & (self._sizes <= room)
            if self.chosen:
                allowed = fits & (self._costs < readability.UNFIT / 2)
            else:
                # A summary is never empty: if nothing fits, it is one of the shortest.
                allowed = fits if fits.any() else self._sizes == self._sizes.min()
        elif len(self.chosen) >= self._budget.sentences:
            return None
        if not allowed.any():
            return None
        return int(np.where(allowed, worth - self._costs - self._dangling, -np.inf).argmax())

    def add(self, sentence: int) -> None:
        """Choose a sentence. Its copies are then closed, and what nearly repeats it is unfit."""
        self.chosen.append(sentence)
        self._open &= self._same != self._same[sentence]
        self._dangling[sentence + 1 : sentence + 2] = 0
        n = len(self._open)
        shared = np.isin(self._words, self._words[self._sentences == sentence]) & self._content
        sizes = tally(self._sentences, n, self._content)
        likeness = tally(self._sentences, n, shared) / np.sqrt(sizes * sizes[sentence]).clip(min=1)
        self._costs = self._costs + 10 * readability.UNFIT * (likeness >= _NEAR_DUPLICATE)


def select(texts: list[str], wording: Wording, prediction: Prediction, budget: Budget) -> list[int]:
    """Return the positions of the chosen sentences, in document order."""
    words = Tally(
        wording.token_word,
        np.zeros_like(wording.token_word),
        prediction.words,
        prediction.word_decay,
    )
    expected_length = float(words.gains()[0]) / _COVERED
    # F1 is a ratio, and the price of a word that maximises it is half of F1 itself (Dinkelbach's
    # method). A short summary pays a usual one's price, or it would be the longest sentences.
    usual = Budget(max(budget.sentences, _USUAL_SIZE), budget.words)
    chosen, overlap = _greedy(texts, wording, prediction, usual, price=0.3)
    price = _PRICE * overlap / (wording.lengths()[chosen].sum() + expected_length)
    return sorted(_greedy(texts, wording, prediction, budget, price)[0])


def _greedy(
    texts: list[str], wording: Wording, prediction: Prediction, budget: Budget, price: float
) -> tuple[list[int], float]:
    shortlist = Shortlist(texts, wording, budget)
    pair_logits = np.append(np.float32(-np.inf), prediction.pairs[1:])
    words = Tally(
        wording.token_word, wording.token_sentence, prediction.words, prediction.word_decay
    )
    pairs = Tally(wording.token_pair, wording.token_sentence, pair_logits, PAIR_DECAY)
    lengths = wording.lengths()
    own_worth = _SCORE_WEIGHT * prediction.sentences - price * lengths
    size = budget.sentences if budget.words is None else budget.words // int(lengths.mean() + 5)
    if size >= _ROOM_FOR_RULING:
        own_worth += 10 * readability.UNFIT * rulings(texts)
    stretches = max(1, min(size, wording.sentences // _STRETCH))
    stretch = np.arange(wording.sentences) * stretches // wording.sentences
    overlap = 0.0
    while True:
        gains = words.gains() + _PAIR_WEIGHT * pairs.gains()
        crowded = tally(stretch[shortlist.chosen], stretches) >= -(-size // stretches)
        best = shortlist.best(own_worth + gains - 5 * readability.UNFIT * crowded[stretch])
        if best is None:
            return shortlist.chosen, overlap
        overlap += float(gains[best])
        for tracker in (shortlist, words, pairs):
            tracker.add(best)
