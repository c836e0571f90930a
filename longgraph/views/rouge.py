"""ROUGE scores as a table."""

from collections.abc import Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from longgraph.evaluation.summaries import Scores
from longgraph.views.plain import safe


def rouge_table(scores: Sequence[Scores]) -> Table:
    """Return one set's table, with a row for each system."""
    headers = ("ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words")
    table = Table(
        "System",
        *(Column(header, justify="right") for header in headers),
        title=Text(f"{safe(scores[0].name)}: {scores[0].documents} documents, with 95% intervals"),
        title_justify="left",
        box=box.SIMPLE,
    )
    for row in scores:
        means = (row.rouge1, row.rouge2, row.rougeLsum)
        cells = [
            f"{mean:.1f} ± {margin:.1f}" for mean, margin in zip(means, row.margins, strict=True)
        ]
        table.add_row(row.system, *cells, f"{row.words:.0f}")
    return table
