"""`longgraph evaluate answers`."""

from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.ask import AnswerOption, NoRerankOption
from longgraph.cli.options import DeviceOption, EngineOption, JsonOption
from longgraph.views.plain import print_json

_MEASURES = {
    "recall_1200": "Evidence in the first 1,200 characters",
    "recall_5000": "Evidence in the first 5,000 characters",
    "answer_in_sentence": "The sentence holds the answer",
    "exact_match": "Exact match",
    "f1": "Word F1",
    "found": "Answerable questions found",
    "refused": "Unanswerable questions refused",
}


def answers(
    index: Annotated[Path, typer.Argument(help="An index that `longgraph index` wrote.")],
    questions: Annotated[
        Path,
        typer.Argument(
            help='Lines as for `ask --questions`, with "evidence", "answers" or "answerable".'
        ),
    ],
    answer: AnswerOption = "sentence",
    no_rerank: NoRerankOption = False,
    as_json: JsonOption = False,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Score an index on questions whose evidence or answers you know."""
    from rich.table import Column, Table

    from longgraph.evaluation.answers import evaluate_answers
    from longgraph.evaluation.answers_file import read_questions
    from longgraph.index import Index
    from longgraph.views.terminal import console

    lines = read_questions(questions)
    with Index(index, device, engine) as opened:
        scores = evaluate_answers(opened, lines, answer, not no_rerank)
    if as_json:
        print_json(scores)
        return
    figures = (Column(name, justify="right") for name in ("%", "Questions"))
    table = Table("Measure", *figures, box=None, pad_edge=False)
    for name, words in _MEASURES.items():
        if name in scores:
            table.add_row(words, f"{scores[name].percent:.1f}", f"{scores[name].questions:,}")
    console().print(table)
