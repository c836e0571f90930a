"""The retrieved segments as one run of sentences in reading order, with arrays to index it by."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from longgraph.document import Span
from longgraph.hsgm.analysis import Analysis, Indices
from longgraph.hsgm.global_graph import StoredSegment, Vectors
from longgraph.hsgm.segments import HEADINGS

_BETWEEN_DOCUMENTS = 1 << 32
_BLANK_LINE = 2


class Groups:
    """Runs of consecutive sentences: segments, paragraphs, windows or documents."""

    def __init__(self, begins: NDArray[np.bool_]) -> None:
        self.firsts = np.flatnonzero(begins)
        self.lasts = np.append(self.firsts[1:], len(begins)) - 1
        self.of: Indices = np.cumsum(begins) - 1

    def sum(self, values: np.ndarray) -> Vectors:
        """Add up the rows of each group."""
        return np.add.reduceat(values, self.firsts)

    def max(self, values: np.ndarray) -> Vectors:
        """Take the largest of each group's rows."""
        return np.maximum.reduceat(values, self.firsts)


class Candidates:
    """`stored` and `analyses` follow `segments`; the other arrays have a row for each sentence."""

    def __init__(self, stored: Sequence[StoredSegment], analyses: Sequence[Analysis]) -> None:
        self.stored, self.analyses = stored, analyses
        self.places = [place for one in stored for place in one.segment.sentences]
        counts = [len(one.segment.sentences) for one in stored]
        self.segments = Groups(_changes(np.repeat(np.arange(len(stored)), counts)))
        owner = self.segments.of
        self.documents = Groups(_changes(np.array([one.source for one in stored])[owner]))
        windows = np.concatenate([analysis.windows for analysis in analyses])
        self.windows = Groups(_changes(owner) | _changes(windows))

        offsets, lengths, starts, ends = np.array([place[:4] for place in self.places]).T
        self.lengths: Vectors = np.maximum(ends - starts, 1).astype(np.float32)
        self.middles = (starts + ends) / 2 + self.documents.of * _BETWEEN_DOCUMENTS
        self.is_heading = np.array([place.kind in HEADINGS for place in self.places])

        gaps = starts - np.roll(ends, 1)
        after_blank_line = [
            "\n\n" in stored[segment].segment.text[previous:offset]
            for segment, previous, offset in zip(
                owner, np.roll(offsets + lengths, 1), offsets, strict=True
            )
        ]
        self.paragraphs = Groups(
            _changes(self.documents.of)
            | np.where(_changes(owner), gaps >= _BLANK_LINE, after_blank_line)
        )
        sections = np.array([one.segment.section or "" for one in stored])[owner]
        # Across segments a wider gap holds text that the index does not: a list's marker, say.
        self.follows: NDArray[np.bool_] = ~_changes(owner) | (
            ~_changes(self.documents.of) & ~_changes(sections) & (gaps <= _BLANK_LINE)
        )
        """Whether a passage may run on into a sentence from the one before."""

    def __len__(self) -> int:
        return len(self.places)

    def text(self, first: int, last: int) -> str:
        """Return the words of the sentences `first` to `last`, which follow one another."""
        text = ""
        for segment in range(self.segments.of[first], self.segments.of[last] + 1):
            head = max(first, self.segments.firsts[segment])
            begin, end = self.places[head], self.places[min(last, self.segments.lasts[segment])]
            if text:
                text += ("", " ", "\n\n")[begin.start - self.places[head - 1].end]
            text += self.stored[segment].segment.text[begin.offset : end.offset + end.length]
        return text

    def holder(self, sentence: int) -> StoredSegment:
        """Return the segment that a sentence is in."""
        return self.stored[int(self.segments.of[sentence])]

    def span(self, first: int, last: int, score: float) -> Span:
        """Cite the sentences `first` to `last`."""
        stored, begin = self.holder(first), self.places[first]
        where = (stored.source, begin.page, stored.segment.section)
        return Span(self.text(first, last), *where, begin.start, self.places[last].end, score)

    def around(self, values: Vectors, before: int, after: int) -> Vectors:
        """Sum `values` over the sentences within so many characters of each, itself included."""
        totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
        firsts = np.searchsorted(self.middles, self.middles - before)
        ends = np.searchsorted(self.middles, self.middles + after, side="right")
        sums: Vectors = (totals[ends] - totals[firsts]).astype(np.float32)
        return sums

    def beside(self, values: np.ndarray, step: int, missing: float = 0) -> Vectors:
        """Give each sentence the row of the one before (-1) or after (1) it in the text."""
        shifted = np.roll(values, -step, axis=0).astype(np.float32)
        shifted[~(self.follows if step < 0 else np.roll(self.follows, -1))] = missing
        return shifted


def _changes(values: np.ndarray) -> NDArray[np.bool_]:
    return np.concatenate([[True], values[1:] != values[:-1]])
