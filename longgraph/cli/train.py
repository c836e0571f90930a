"""`longgraph train`."""

import typer

app = typer.Typer(
    help="Train a network on your own data.",
    epilog="Example: longgraph train summarizer papers.jsonl -o my-model",
    no_args_is_help=True,
)
