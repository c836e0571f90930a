"""`longgraph mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import DeviceOption, EngineOption
from longgraph.errors import UsageError


def mcp(
    index: Annotated[Path, typer.Argument(help="An index that `longgraph index` wrote.")],
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Serve an index to an assistant, by the Model Context Protocol. Needs the mcp extra."""
    if not find_spec("mcp"):
        raise UsageError("this command needs the mcp extra. In the checkout: pip install '.[mcp]'")
    from longgraph.index import Index
    from longgraph.summaries import Summarizer
    from longgraph.views.mcp_server import server_for

    with Index(index, device, engine) as opened:
        # Reports a missing or damaged index now, and not at the assistant's first call.
        opened.status()
        server_for(opened, Summarizer(None, device, engine)).run("stdio")
