"""A reference summary's overlap with a document's sentences: quick ROUGE, and the oracle."""

import numpy as np
from numpy.typing import NDArray

from longgraph.mtgnn.wording import Floats, Wording, occurrence, tally, words_of


class Overlap:
    """ROUGE-1 and ROUGE-2 over `Wording`'s stems. Reported figures come from rouge-score."""

    def __init__(self, wording: Wording, summary: str) -> None:
        self.wording = wording
        self.words, self.pairs = wording.find(summary)
        self.length = len(words_of(summary))

    def f1(self, chosen: list[int]) -> tuple[float, float]:
        """Return ROUGE-1 and ROUGE-2 of these sentences together."""
        inside = np.isin(self.wording.token_sentence, chosen)
        total = int(inside.sum()) + self.length
        words = np.minimum(tally(self.wording.token_word[inside], len(self.words)), self.words)
        pairs = np.minimum(tally(self.wording.token_pair[inside], len(self.pairs)), self.pairs)
        return 2 * float(words.sum()) / total, 2 * float(pairs.sum()) / max(total - 2, 1)

    def pair_precision(self) -> Floats:
        """Return the share of each sentence's pairs that the summary holds."""
        wording = self.wording
        found = tally(wording.token_sentence, wording.sentences, self.pairs[wording.token_pair] > 0)
        shares: Floats = found / wording.lengths().clip(min=10)
        return shares

    def oracle(self, most: int | None = None) -> list[int]:
        """Add the sentence that raises ROUGE-1 + ROUGE-2 most, until none does or `most` are in."""
        wording, sentence = self.wording, self.wording.token_sentence
        kinds = [
            (item, wanted.copy(), occurrence(item, sentence))
            for item, wanted in ((wording.token_word, self.words), (wording.token_pair, self.pairs))
        ]
        lengths = wording.lengths()
        chosen: list[int] = []
        matched, total = 0.0, float(self.length)
        while len(chosen) < min(most or wording.sentences, wording.sentences):
            hits: NDArray[np.int64] = np.sum([rank <= left[item] for item, left, rank in kinds], 0)
            gains = tally(sentence, wording.sentences, hits)
            scores = (matched + gains) / (total + lengths)
            scores[chosen] = -1
            best = int(scores.argmax())
            if chosen and scores[best] <= matched / total:
                break
            chosen.append(best)
            matched, total = matched + gains[best], total + lengths[best]
            for item, left, _ in kinds:
                np.subtract.at(left, item[sentence == best], 1)
        return sorted(chosen)
