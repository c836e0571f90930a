"""Retrieval data sets: folders of documents, and questions with their evidence marked."""

import json
import lzma
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from longgraph.document import Document
from longgraph.errors import UsageError
from longgraph.reading.decoding import decode
from longgraph.reading.files import read_bytes

_QUESTIONS_A_DOCUMENT = 25
_CHARACTERS_A_QUESTION = 3600


@dataclass(frozen=True, slots=True)
class Question:
    """`within` is the source that is asked, or None for all. Evidence is (source, start, end)."""

    text: str
    split: str
    within: str | None
    answers: tuple[str, ...]
    evidence: tuple[tuple[str, int, int], ...]
    corpus_wording: str | None = None

    def shares(self, extents: Sequence[tuple[str, int, int]]) -> NDArray[np.float32]:
        """Return the share of the evidence that lies in each (source, start, end)."""
        sources, starts, ends = map(np.array, zip(*extents, strict=True))
        held = sum(
            (np.minimum(ends, end) - np.maximum(starts, start)).clip(min=0) * (sources == source)
            for source, start, end in self.evidence
        )
        total = sum(end - start for _, start, end in self.evidence)
        return np.asarray(held / max(total, 1), np.float32)


@dataclass(frozen=True, slots=True)
class RetrievalSet:
    """One genre: texts by source, which is the document's id with `.txt`, and questions."""

    name: str
    texts: dict[str, str]
    questions: tuple[Question, ...]

    def read(self, source: str) -> Document:
        """Read a text as `index` would read its file."""
        return read_bytes(self.texts[source].encode(errors="replace"), source)

    def sample(self, split: str, count: int) -> list[Question]:
        """Draw a fixed sample of a split. A smaller `count` gives the start of the same sample."""
        questions = [question for question in self.questions if question.split == split]
        random.Random(0).shuffle(questions)
        return questions[:count]

    def cheap_sample(self, split: str, count: int) -> list[Question]:
        """Draw up to `count` questions from few documents, since encoding is the main cost."""
        questions = self.sample(split, len(self.questions))
        asked = Counter(question.within for question in questions if question.within)
        sources = sorted(asked)
        random.Random(0).shuffle(sources)
        kept: set[str | None] = {None}
        covered = characters = 0
        for source in sources:
            if covered >= count or characters >= count * _CHARACTERS_A_QUESTION:
                break
            kept.add(source)
            covered += min(asked[source], _QUESTIONS_A_DOCUMENT)
            characters += len(self.texts[source])
        return [question for question in questions if question.within in kept][:count]

    def sources(self, questions: list[Question]) -> list[str]:
        """List the sources that `questions` are asked of."""
        asked = {question.within for question in questions}
        return [source for source in self.texts if source in asked or None in asked]


def load_set(folder: Path) -> RetrievalSet:
    """Read `documents.jsonl` and `questions.jsonl` from a folder; either may end in `.xz`."""
    try:
        texts = {f"{row['id']}.txt": row["text"] for row in _rows(folder / "documents.jsonl")}
        questions = tuple(_question(row) for row in _rows(folder / "questions.jsonl"))
    except KeyError as error:
        raise UsageError(f"{folder}: a line lacks the field {error}") from error
    except (OSError, EOFError, ValueError, TypeError, lzma.LZMAError) as error:
        raise UsageError(f"{folder} is not a retrieval data set: {error}") from error
    for question in questions:
        named = {source for source, _, _ in question.evidence}
        if not named or (named | {question.within}) - {None} - texts.keys():
            raise UsageError(f"{folder}: {question.text!r} has no evidence in a known document")
    return RetrievalSet(folder.name, texts, questions)


def _rows(path: Path) -> Iterator[Any]:
    packed = path.with_suffix(".jsonl.xz")
    data = lzma.decompress(packed.read_bytes()) if packed.is_file() else path.read_bytes()
    return (json.loads(line) for line in decode(data, str(path)).split("\n") if line.strip())


def _question(row: Any) -> Question:
    return Question(
        row["question"],
        row["split"],
        None if row.get("document") is None else f"{row['document']}.txt",
        tuple(row.get("answers") or ()),
        tuple((f"{span['document']}.txt", span["start"], span["end"]) for span in row["evidence"]),
        row.get("corpus_question"),
    )
