"""`longgraph train`."""

from longgraph.cli.help import App
from longgraph.cli.train_memory import memory
from longgraph.cli.train_summarizer import train_summarizer

app = App(
    help="Train a network on your own data.",
    epilog="Example: longgraph train summarizer papers.jsonl -o my-model",
)
app.command("summarizer", epilog="Example: longgraph train summarizer papers.jsonl -o my-model")(
    train_summarizer
)
app.command(epilog="Example: longgraph train memory contracts/ papers/ -o my-memory")(memory)
