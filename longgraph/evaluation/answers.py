"""Scoring an index on questions whose evidence or answers are known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from longgraph.errors import UsageError
from longgraph.evaluation.answers_file import Line
from longgraph.evaluation.answers_metrics import (
    BUDGETS,
    PASSAGES,
    evidence_recall,
    exact_match,
    word_f1,
)
from longgraph.hsgm.results import AnswerKind
from longgraph.index import Index
from longgraph.progress import task


@dataclass(frozen=True, slots=True)
class Score:
    """A mean in percent, over the `questions` that the measure applies to."""

    percent: float
    questions: int


def evaluate_answers(
    index: Index, lines: Sequence[Line], answer: AnswerKind = "sentence", rerank: bool = True
) -> dict[str, Score]:
    """Ask every line, and average each measure over the lines that have what it needs."""
    truths = [(line.evidence(), line.answers()) for line in lines]
    if not any(any(truth) or _is_foreign(line) for line, truth in zip(lines, truths, strict=True)):
        raise UsageError('no line has "evidence", "answers" or "answerable": false to score by')
    scores = defaultdict(list)
    with task("Asking", len(lines)) as advance:
        for line, (evidence, answers) in zip(lines, truths, strict=True):
            reply = index.ask(line.question, PASSAGES, line.within, answer=answer, rerank=rerank)
            if evidence:
                read = [(passage.source, passage.start, passage.end) for passage in reply.passages]
                for budget in BUDGETS:
                    scores[f"recall_{budget}"].append(evidence_recall(read, evidence, budget))
            if answers:
                given = reply.generated or reply.answer
                text = given.text if given else ""
                if answer == "sentence":
                    held = any(truth.casefold() in text.casefold() for truth in answers)
                    scores["answer_in_sentence"].append(held)
                else:
                    scores["exact_match"].append(exact_match(text, answers))
                    scores["f1"].append(word_f1(text, answers))
            if _is_foreign(line):
                scores["refused"].append(not reply.found)
            else:
                scores["found"].append(reply.found)
            advance(1)
    return {name: Score(round(100 * fmean(all_), 1), len(all_)) for name, all_ in scores.items()}


def _is_foreign(line: Line) -> bool:
    return line.fields.get("answerable") is False
