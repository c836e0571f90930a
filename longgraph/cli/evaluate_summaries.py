"""`longgraph evaluate summaries`."""

from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import DeviceOption, EngineOption, JsonOption
from longgraph.cli.summarize import ModelOption, TopOption, WordsOption, budget_from
from longgraph.views.plain import print_json


def evaluate_summaries(
    files: Annotated[list[Path], typer.Argument(help="JSONL of documents with summaries.")],
    split: Annotated[str, typer.Option(help="Score this split, and records without one.")] = "test",
    limit: Annotated[
        int | None, typer.Option(min=1, help="Score the first N records of each file.")
    ] = None,
    top: TopOption = None,
    words: WordsOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Print ROUGE against reference summaries, beside Lead, LexRank and the oracle."""
    from longgraph.encoding.vector_cache import VectorCache
    from longgraph.evaluation import summaries
    from longgraph.summaries import Summarizer
    from longgraph.views.rouge import rouge_table
    from longgraph.views.terminal import console

    budget = budget_from(top, words)
    summarizer = Summarizer(model, device, engine)
    summarizer.model.embed = VectorCache(summarizer.model.encoder).embed
    for file in files:
        scores = summaries.evaluate_summaries(file, summarizer, budget, split.lower(), limit)
        if as_json:
            for row in scores:
                print_json(row)
        else:
            console().print(rouge_table(scores))
