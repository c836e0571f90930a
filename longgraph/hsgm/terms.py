"""Text as keyword search sees it. Indexes hold these terms, so they are part of the format."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from longgraph.stop_words import STOP_WORDS

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# Scripts whose words spaces do not separate: Han, kana, Thai, Lao, Myanmar and Khmer, and
# Hangul, which joins particles to the word.
_UNSPACED = (
    f"{_HAN}\u3041-\u3096\u30a1-\u30fa\u30fc\uac00-\ud7a3"
    "\u0e01-\u0eff\u1000-\u1049\u1050-\u109f\u1780-\u17d3"
)
# `\w` leaves out combining marks, which would cut Indic, Hebrew and Arabic words apart.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|\b[A-Za-z](?:\+\+|#)|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
)
_IS_HAN = re.compile(f"[{_HAN}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")


def terms(text: str) -> list[str]:
    """Return the search terms of `text`, in order: stems, and bigrams for unspaced scripts.

    A term holds no space and no ASCII punctuation, so FTS5's `ascii` tokenizer keeps it whole.
    """
    found: list[str] = []
    for match in _WORD.finditer(unicodedata.normalize("NFKC", text)):
        word = match.group()
        if match.lastgroup:
            found += _grams(word)
        elif stem := _stem(word):
            found.append(stem)
    return found


def question_terms(question: str) -> list[str]:
    """Return the distinct terms worth searching for: stop words only if there is nothing else."""
    kept = [
        match.group()
        for match in _WORD.finditer(unicodedata.normalize("NFKC", question))
        if not is_stop_word(match.group())
    ]
    return list(dict.fromkeys(terms(" ".join(kept)) or terms(question)))


def names(text: str) -> list[str]:
    """Return the distinct terms of the words that hold a capital, in order."""
    words = [word for word in re.findall(r"\w+", text) if word != word.lower()]
    return list(dict.fromkeys(terms(" ".join(word for word in words if not is_stop_word(word)))))


def is_stop_word(word: str) -> bool:
    """Say whether `word` is an English function word. "WHO" and "US" are not."""
    return word.lower() in STOP_WORDS and not (len(word) > 1 and word.isupper())


def word_spans(text: str) -> list[tuple[int, int]]:
    """Return where the words of `text` lie. Unspaced scripts count two characters as a word."""
    spans: list[tuple[int, int]] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match.lastgroup:
            spans += [(at, min(at + 2, end)) for at in range(start, end, 2)]
        else:
            spans.append((start, end))
    return spans


def _grams(run: str) -> list[str]:
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    # One Han character is often a whole word.
    return pairs + _IS_HAN.findall(run) if pairs else [run]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    word = word.casefold().replace("++", "plusplus").replace("#", "sharp")
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    # A stemmer must not be shared between threads, and is cheap to make.
    stem: str = Stemmer.Stemmer("english", 0).stemWord(word)
    return stem
