"""`longgraph train memory`."""

from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import DeviceOption, EngineOption
from longgraph.encoding.hub import ENCODER
from longgraph.encoding.runtime import choose_runtime
from longgraph.views.plain import safe


def memory(
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER...", help="Data sets, each with documents.jsonl and questions.jsonl."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    encoder: Annotated[str, typer.Option(help="The pretrained encoder, which stays frozen.")] = (
        ENCODER
    ),
    questions: Annotated[
        int, typer.Option(min=4, help="How many training questions to take from each data set.")
    ] = 500,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Train the layers and scorers that answer questions; use them by `index --encoder OUTPUT`."""
    from longgraph.training.memory import train_memory
    from longgraph.views.terminal import console

    runtime = choose_runtime(device, engine)
    # A folder that cannot be written should fail now, not after the training.
    output.mkdir(parents=True, exist_ok=True)
    trained = train_memory(folders, encoder, questions, runtime)
    trained.weights.save(output)
    console().print(
        safe(
            f"Trained on {trained.questions:,} questions and wrote {output}. On dev, it keeps "
            f"{trained.kept:.1%} of answerable questions and refuses {trained.refused:.1%} of "
            "those from the other data sets."
        )
    )
