"""`longgraph evaluate`."""

import typer

app = typer.Typer(
    help="Measure summaries or answers against known good ones.",
    epilog="Example: longgraph evaluate summaries papers.jsonl",
    no_args_is_help=True,
)
