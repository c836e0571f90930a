"""What may be asked, and what it returns. The field names are those of the JSON."""

from dataclasses import dataclass
from typing import Literal

from longgraph.document import Span
from longgraph.errors import UsageError

AnswerKind = Literal["sentence", "span", "generate"]
LONGEST_QUESTION = 2000


def check_question(question: str) -> None:
    """Refuse a question that is empty or too long."""
    if not question.strip():
        raise UsageError("the question is empty")
    if len(question) > LONGEST_QUESTION:
        raise UsageError(
            f"the question has {len(question):,} characters; the limit is {LONGEST_QUESTION:,}"
        )


@dataclass(frozen=True, slots=True)
class Step:
    """One move of the search: how it arrived at the segment that begins at `start` of `source`.

    `via` is `summary node`, `keywords`, `next to`, `global edge`, `shared words` or `title`.
    """

    via: str
    source: str
    section: str | None
    start: int


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why a passage was returned: its signals by name, and the path from the question to it."""

    signals: dict[str, float]
    path: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Passage(Span):
    """Whole sentences that bear on a question, of which `sentence` answers it best.

    `stale` is true if their file has changed or vanished.
    """

    stale: bool = False
    sentence: Span | None = None
    explanation: Explanation | None = None


@dataclass(frozen=True, slots=True)
class Generated:
    """An answer in a model's words, written from the passages with these indices."""

    text: str
    model: str
    passages: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply to one question. `passages` are the closest, best first, even if not `found`."""

    question: str
    found: bool
    answer: Span | None
    passages: tuple[Passage, ...]
    generated: Generated | None = None
