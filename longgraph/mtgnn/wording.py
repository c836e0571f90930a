"""A document's words and pairs of words, as arrays that graphs, labels and selection share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

from longgraph.stop_words import STOP_WORDS

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

# Han and kana are not spaced, so each character stands for a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+")


def words_of(text: str) -> list[str]:
    """Split text at everything but letters and digits."""
    return _WORD.findall(text)


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Fold a word as ROUGE does: lower case, and Porter's stem beyond three letters."""
    word = word.lower()
    stemmed: str = Stemmer.Stemmer("porter", 0).stemWord(word) if len(word) > 3 else word
    return stemmed


@dataclass(frozen=True, slots=True)
class Wording:
    """Tokens in reading order. A word is a stem, and a pair is two words that stand together.

    `token_pair` is the pair that a token begins. A sentence's last token begins pair 0, which
    stands for none.
    """

    sentences: int
    stems: dict[str, int]
    forms: list[str]
    is_content: NDArray[np.bool_]
    pair_keys: Ints
    token_word: Ints
    token_pair: Ints
    token_sentence: Ints
    token_capitals: Ints

    def find(self, text: str) -> tuple[Floats, Floats]:
        """Count how often `text` holds each of the document's words, and each of its pairs."""
        ids = np.array([self.stems.get(stem(word), -1) for word in words_of(text)], dtype=np.int64)
        keys = (ids[:-1] * len(self.stems) + ids[1:])[(ids[:-1] >= 0) & (ids[1:] >= 0)]
        pairs = np.searchsorted(self.pair_keys, keys[np.isin(keys, self.pair_keys)])
        return tally(ids[ids >= 0], len(self.stems)), tally(pairs, len(self.pair_keys))

    def lengths(self) -> Floats:
        """Count each sentence's tokens."""
        return tally(self.token_sentence, self.sentences)


def tally(groups: Ints, size: int, weights: NDArray[np.generic] | None = None) -> Floats:
    """Count the members of each of `size` groups, or sum their weights."""
    return np.bincount(groups, weights, size).astype(np.float32)


def occurrence(items: Ints, sentence: Ints) -> Ints:
    """Say for each token whether it is its item's first in the sentence (1), second (2)..."""
    keys = sentence * (int(items.max()) + 1) + items
    order = np.argsort(keys, kind="stable")
    ranks = np.empty_like(keys)
    ranks[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order]) + 1
    return ranks


def wording_of(texts: Sequence[str]) -> Wording:
    """Tokenize sentences. One without letters or digits is a single token."""
    tokens = [words_of(text) or [text] for text in texts]
    flat = [word for sentence in tokens for word in sentence]
    stems: dict[str, int] = {}
    spellings = {word: stems.setdefault(stem(word), len(stems)) for word in dict.fromkeys(flat)}
    forms = {number: word.lower() for word, number in reversed(spellings.items())}
    capitals = {word: sum(map(str.isupper, word)) for word in spellings}
    word = np.array([spellings[token] for token in flat], dtype=np.int64)
    sentence = np.repeat(np.arange(len(tokens)), [len(sentence) for sentence in tokens])
    continues = np.append(sentence[1:] == sentence[:-1], False)
    keys = np.where(continues, word * len(stems) + np.roll(word, -1), -1)
    pair_keys, pair = np.unique(keys, return_inverse=True)
    return Wording(
        sentences=len(texts),
        stems=stems,
        forms=[forms[number] for number in range(len(stems))],
        is_content=np.array([forms[number] not in STOP_WORDS for number in range(len(stems))]),
        pair_keys=pair_keys,
        token_word=word,
        token_pair=pair,
        token_sentence=sentence,
        token_capitals=np.array([capitals[token] for token in flat], dtype=np.int64),
    )
