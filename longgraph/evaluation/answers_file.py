"""A questions file: one JSON object a line, with what is right for each if it is to be scored."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from longgraph.errors import UsageError
from longgraph.evaluation.answers_metrics import Extent
from longgraph.hsgm.results import check_question
from longgraph.reading.decoding import decode


@dataclass(frozen=True, slots=True)
class Line:
    """A question for the sources that match `within`, and the file's other fields."""

    question: str
    within: str | None
    where: str
    fields: dict[str, Any]

    def answers(self) -> list[str]:
        """Return the right short answers."""
        answers = self.fields.get("answers") or []
        if not isinstance(answers, list) or not all(isinstance(one, str) for one in answers):
            raise UsageError(f'{self.where}: "answers" must be a list of strings')
        return answers

    def evidence(self) -> list[Extent]:
        """Return where the answer is stated."""
        try:
            spans = self.fields.get("evidence") or []
            extents = [(span["source"], span["start"], span["end"]) for span in spans]
            if all(isinstance(source, str) and range(start, end) for source, start, end in extents):
                return extents
        except (KeyError, TypeError):
            pass
        raise UsageError(
            f'{self.where}: "evidence" must be a list of {{"source", "start", "end"}}, '
            "each with start before end"
        )


def read_questions(path: Path) -> list[Line]:
    """Read and check the whole file, so that a bad line stops the run before it starts."""
    lines = []
    for number, text in enumerate(decode(path.read_bytes(), str(path)).split("\n"), 1):
        if text.strip():
            lines.append(_line(text, f"{path}, line {number}"))
    if not lines:
        raise UsageError(f"{path} holds no questions")
    return lines


def _line(text: str, where: str) -> Line:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f'{where} is not JSON ({error}); write {{"question": "..."}}') from error
    if not isinstance(fields, dict) or not isinstance(fields.get("question"), str):
        raise UsageError(f'{where} has no "question" string')
    if not isinstance(fields.get("in"), str | None):
        raise UsageError(f'{where}: "in" must be one glob, as a string')
    try:
        check_question(fields["question"])
    except UsageError as error:
        raise UsageError(f"{where}: {error}") from error
    return Line(fields["question"], fields.get("in"), where, fields)
