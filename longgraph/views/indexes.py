"""How `index`, `remove` and `status` show their results.

Typer styles them: Rich's console is slow to start, and takes seconds over a large index's lines.
"""

import logging
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.filesize import decimal
from typer import echo, style

from longgraph.indexing.results import Listing, Report, Skipped, Status
from longgraph.views.plain import print_json, safe

_LISTED = 20
"""A terminal shows this many files of a kind. Piped output and JSON have them all."""


def print_report(report: Report, earlier: Report | None, index: Path, json: bool) -> None:
    """Warn of each file skipped since `earlier`, one line a reason, and print the counts."""
    newly = set(report.skipped).difference(earlier.skipped if earlier else ())
    for line in _skip_lines(newly, sys.stderr.isatty()):
        logging.getLogger("longgraph").warning("skipped %s", line)
    if json:
        print_json(report)
        return
    counts = {
        "added": report.added,
        "updated": report.updated,
        "removed": report.removed,
        "unchanged": report.unchanged,
        "skipped": len(report.skipped),
    }
    summary = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    echo(f"{style(safe(str(index)), bold=True)}: {summary or 'no documents found'}")


def print_removal(report: Report, index: Path, json: bool) -> None:
    if json:
        print_json(report)
        return
    summary = f": {_count(report.removed, 'document')} removed, {report.unchanged:,} left"
    echo(style(safe(str(index)), bold=True) + summary)


def print_status(status: Status, index: Path, checked: bool, json: bool) -> None:
    if json:
        print_json(status)
        return
    facts = {
        "index": f"{index}, {decimal(status.bytes)}, format {status.format}",
        "holds": f"{_count(status.documents, 'document')}, {_count(status.segments, 'segment')}, "
        f"{_count(status.characters, 'character')}",
        "encoder": f"{status.encoder}, revision {status.revision[:7]}",
        "weights": f"{status.weights[:7]}, kept in the index",
    }
    if checked:
        facts["check"] = "no damage found"
    lines = [style(f"{name:9}", dim=True) + safe(fact) for name, fact in facts.items()]
    alert = None if os.environ.get("NO_COLOR") else "yellow"
    lines += _section("Documents", None, [_listing(document) for document in status.contents])
    lines += _section("Stale: changed or gone since they were indexed", alert, status.stale)
    partly = [f"{d.source}: {warning}" for d in status.contents for warning in d.warnings]
    lines += _section("Read in part", alert, partly)
    lines += _section("Skipped", alert, _skip_lines(status.skipped, sys.stdout.isatty()))
    echo("\n".join(lines))


def _section(heading: str, colour: str | None, items: Sequence[str]) -> list[str]:
    shown = [f"  {safe(item)}" for item in _some(items, sys.stdout.isatty())]
    return ["", style(heading, colour, bold=True), *shown] if items else []


def _listing(document: Listing) -> str:
    title = document.title or ""
    shortened = title if len(title) <= 50 else f"{title[:49].rstrip()}…"
    return " · ".join(filter(None, (document.source, shortened)))


def _skip_lines(skipped: Iterable[Skipped], shorten: bool) -> list[str]:
    groups = defaultdict(list)
    for file in sorted(skipped, key=lambda file: file.source):
        groups[file.reason].append(file.source)
    return [f"{', '.join(_some(names, shorten))}: {reason}" for reason, names in groups.items()]


def _some(items: Sequence[str], shorten: bool) -> Sequence[str]:
    if not shorten or len(items) <= _LISTED + 1:
        return items
    return [*items[:_LISTED], f"and {len(items) - _LISTED:,} more (--json lists all)"]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
