"""A summary for the terminal, and for notes in Markdown."""

from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from longgraph.summaries import Summary
from longgraph.views.plain import markdown_text, place, safe
from longgraph.views.terminal import citation


def print_summary(out: Console, summary: Summary, folder: Path) -> None:
    """Print the title, then each sentence above the place where it stands."""
    out.print(Text(safe(summary.title or summary.source), style="bold"))
    if summary.title:
        out.print(Text(safe(summary.source), style="dim"))
    for number, span in enumerate(summary.sentences, 1):
        cited = citation(span, folder, source=span.source != summary.source)
        lines = [line for line in (Text(safe(span.text)), cited) if line]
        out.print()
        if out.is_terminal:
            rows = Table.grid(padding=(0, 1))
            rows.add_column(
                style="cyan", justify="right", width=len(str(len(summary.sentences))) + 1
            )
            rows.add_column(overflow="fold")
            rows.add_row(f"{number}.", Text("\n").join(lines))
            out.print(rows)
        else:
            out.print(f"{number}. " + "\n   ".join(line.plain for line in lines))


def summary_markdown(summary: Summary) -> str:
    """Return the title as a heading, and the sentences as a list with their places."""
    lines = [f"## {markdown_text(summary.title or summary.source)}", ""]
    if summary.title:
        lines += [f"*{markdown_text(summary.source)}*", ""]
    for span in summary.sentences:
        where = ", ".join([span.source] * (span.source != summary.source) + place(span))
        lines.append(f"- {markdown_text(span.text)}" + f" ({markdown_text(where)})" * bool(where))
    return "\n".join(lines)
