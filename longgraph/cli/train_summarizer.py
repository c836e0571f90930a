"""`longgraph train summarizer`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from longgraph.cli.options import DeviceOption, EngineOption


def train_summarizer(
    files: Annotated[
        list[Path], typer.Argument(help="JSONL of documents with summaries, one file a genre.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the model.")],
    dev: Annotated[
        list[Path] | None, typer.Option(help='Records to stop early on, if none has split "dev".')
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            help="A Hugging Face encoder or a folder.", show_default="MiniLM's first layer"
        ),
    ] = None,
    encoder_layers: Annotated[
        int | None, typer.Option(min=1, help="Use only the encoder's first layers.")
    ] = None,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="Train the encoder too; wants a GPU.")
    ] = False,
    graphs: Annotated[
        Literal["both", "sentences", "words", "neither"],
        typer.Option(help="Which graphs pass messages, for ablations."),
    ] = "both",
    epochs: Annotated[int, typer.Option(min=1, help="Stop after this many at the latest.")] = 3,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Train on the first N records of each file.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides the first weights and the order.")] = 0,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Train a summarizer. Run the same command again to resume after an interruption."""
    from longgraph.encoding.hub import ENCODER
    from longgraph.encoding.runtime import choose_runtime
    from longgraph.training import summarizer
    from longgraph.views.plain import safe

    layers = encoder_layers or (None if encoder else 1)
    settings = summarizer.Settings(
        encoder or ENCODER, layers, fine_tune, graphs, epochs, limit, seed
    )
    runtime = choose_runtime(device, engine)
    scores = summarizer.train_summarizer(files, dev or [], output, settings, runtime)
    print(
        f"Wrote {safe(str(output))}: epoch {scores.index(max(scores)) + 1} of {len(scores)}, "
        f"dev ROUGE-1 + ROUGE-2 {max(scores):.2f}"
    )
