"""`longgraph evaluate`."""

import typer

from longgraph.cli.evaluate_answers import answers
from longgraph.cli.evaluate_summaries import evaluate_summaries

app = typer.Typer(
    help="Measure summaries or answers against known good ones.",
    epilog="Example: longgraph evaluate summaries papers.jsonl",
    no_args_is_help=True,
)
app.command(epilog="Example: longgraph evaluate answers index.hsgm questions.jsonl")(answers)
app.command("summaries", epilog="Example: longgraph evaluate summaries papers.jsonl --top 5")(
    evaluate_summaries
)
