"""ROUGE of the summarizer beside Lead, LexRank and the oracle, on the same sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from nltk.stem.porter import PorterStemmer
from numpy.typing import NDArray
from rouge_score import rouge_scorer, tokenize

from longgraph.document import Document
from longgraph.errors import UsageError
from longgraph.evaluation.baselines import fill, lexrank
from longgraph.evaluation.overlap import Overlap
from longgraph.evaluation.records import Record, read_records, set_name
from longgraph.mtgnn.selection import Budget, word_count
from longgraph.progress import task
from longgraph.summaries import Summarizer, summary_of

METRICS = ("rouge1", "rouge2", "rougeLsum")
_RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Scores:
    """A system's mean F1 in percent. `margins` are half of each 95% bootstrap interval."""

    name: str
    system: str
    documents: int
    words: float
    rouge1: float
    rouge2: float
    rougeLsum: float  # noqa: N815
    margins: tuple[float, ...]


class _Tokenizer:
    """rouge-score's own tokens and stems, with each word stemmed once."""

    def __init__(self) -> None:
        self.stem = lru_cache(maxsize=1 << 17)(PorterStemmer().stem)

    def tokenize(self, text: str) -> list[str]:
        tokens: list[str] = tokenize.tokenize(text, self)
        return tokens


_TOKENIZER = _Tokenizer()


def rouge(
    reference: Sequence[str], summary: Sequence[str], metrics: Sequence[str] = METRICS
) -> list[float]:
    """Return F1 in percent for each metric. Both sides are lists of sentences."""
    scorer = rouge_scorer.RougeScorer(list(metrics), tokenizer=_TOKENIZER)
    scores = scorer.score("\n".join(reference), "\n".join(summary))
    return [100 * scores[metric].fmeasure for metric in metrics]


def margins(rows: NDArray[np.floating]) -> tuple[float, ...]:
    """Return half the width of the 95% bootstrap interval of each column's mean."""
    chance = np.random.default_rng(0)
    means = [rows[chance.integers(len(rows), size=len(rows))].mean(0) for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5], axis=0)
    return tuple(round(float(width) / 2, 2) for width in high - low)


def usable(records: Iterable[Record], split: str) -> Iterator[tuple[Record, Document]]:
    """Yield the records of a split, and those of none, that have both a text and a summary."""
    for record in records:
        if record.split in (None, split) and record.summary:
            document = record.document()
            if document.sentences:
                yield record, document


def evaluate_summaries(
    path: Path, summarizer: Summarizer, budget: Budget, split: str, limit: int | None = None
) -> list[Scores]:
    """Score each system on the first `limit` records of a file's split."""
    rows: dict[str, list[list[float]]] = {}
    with task(f"Scoring {set_name(path)}", limit) as advance:
        for record, document in islice(usable(read_records(path), split), limit):
            analysis = summarizer.analyse(document)
            texts = [sentence.text for sentence in analysis.sentences]
            most = None if budget.words else budget.sentences
            picks = {
                "Lead": fill(range(len(texts)), texts, budget),
                "LexRank": fill(lexrank(analysis.wording), texts, budget),
                "Oracle": Overlap(analysis.wording, record.summary).oracle(most),
            }
            summaries = {system: [texts[at] for at in chosen] for system, chosen in picks.items()}
            ours = summary_of(document, analysis, budget)
            summaries["longgraph"] = [span.text for span in ours.sentences]
            reference = record.reference()
            for system in ("Lead", "LexRank", "longgraph", "Oracle"):
                length = sum(map(word_count, summaries[system]))
                rows.setdefault(system, []).append([length, *rouge(reference, summaries[system])])
            advance(1)
    if not rows:
        raise UsageError(
            f"{path} has no record of the split {split!r}; choose another with --split"
        )
    return [_scores(set_name(path), system, np.array(table)) for system, table in rows.items()]


def _scores(name: str, system: str, table: NDArray[np.floating]) -> Scores:
    words, first, second, longest = table.mean(axis=0).round(2).tolist()
    return Scores(name, system, len(table), words, first, second, longest, margins(table[:, 1:]))
