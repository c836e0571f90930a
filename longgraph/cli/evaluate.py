"""`longgraph evaluate`."""

from longgraph.cli.evaluate_answers import answers
from longgraph.cli.evaluate_summaries import evaluate_summaries
from longgraph.cli.help import App

app = App(
    help="Measure summaries or answers against known good ones.",
    epilog="Example: longgraph evaluate summaries papers.jsonl",
)
app.command(epilog="Example: longgraph evaluate answers index.hsgm questions.jsonl")(answers)
app.command("summaries", epilog="Example: longgraph evaluate summaries papers.jsonl --top 5")(
    evaluate_summaries
)
