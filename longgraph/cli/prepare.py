"""`longgraph prepare`."""

from typing import Annotated

import typer

from longgraph.cli.options import DeviceOption, EngineOption


def prepare(
    generator: Annotated[
        bool,
        typer.Option("--generator", help="Also fetch the 1 GB model of `ask --answer generate`."),
    ] = False,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Fetch and compile the default models now, so that no other command needs the network."""
    from longgraph.encoding.hub import GENERATOR, fetch
    from longgraph.encoding.runtime import choose_runtime
    from longgraph.hsgm.answerer import Answerer
    from longgraph.hsgm.memory import Memory
    from longgraph.summaries import Summarizer

    summarizer = Summarizer(None, device, engine)
    summarizer.model.prepare()
    summarizer.topic_encoder.prepare()
    print("ready: summarize", flush=True)

    memory = Memory.create(None, choose_runtime(device, engine))
    memory.prepare()
    print("ready: index", flush=True)

    answerer = Answerer(memory)
    answerer.prepare()
    print("ready: ask", flush=True)

    answerer.reader.prepare()
    print("ready: ask --answer span", flush=True)

    if generator:
        fetch(GENERATOR)
        print("ready: ask --answer generate")
