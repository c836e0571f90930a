"""Evidence recall for passages, and SQuAD's exact match and F1 for short answers."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence

Extent = tuple[str, int, int]
"""A source, and a range of its characters."""

BUDGETS = (1200, 5000)
"""What a person reads, and what a language model is given."""
PASSAGES = 20


def evidence_recall(passages: Iterable[Extent], evidence: Iterable[Extent], budget: int) -> float:
    """Return the share of the evidence in the first `budget` characters of the passages."""
    wanted = {(source, at) for source, start, end in evidence for at in range(start, end)}
    read: set[tuple[str, int]] = set()
    for source, start, end in passages:
        length = min(end - start, budget)
        read.update((source, at) for at in range(start, start + length))
        budget -= length
    return len(wanted & read) / len(wanted)


def exact_match(answer: str, truths: Sequence[str]) -> float:
    """Return 1 if `answer` is one of `truths`, apart from case, punctuation and articles."""
    return float(any(_words(answer) == _words(truth) for truth in truths))


def word_f1(answer: str, truths: Sequence[str]) -> float:
    """Return the best F1 of the words of `answer` against those of a truth."""
    given = Counter(_words(answer))
    return max(
        2 * (given & wanted).total() / max(given.total() + wanted.total(), 1)
        for wanted in (Counter(_words(truth)) for truth in truths)
    )


def _words(text: str) -> list[str]:
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(a|an|the)\b", " ", bare).split()
