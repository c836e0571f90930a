"""Output that can do without Rich, which is slow to import: safe text, Markdown and JSON."""

import dataclasses
import json
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from longgraph.document import Span

READING_WIDTH = 100
"""Prose is wrapped at this many columns at most, since longer lines are hard to follow."""
# Control codes but tab and line feed, bidirectional overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """Replace the characters that a terminal would obey instead of showing."""
    return _UNSAFE.sub("\ufffd", text)


def markdown_text(text: str) -> str:
    """Return `text` on one line, escaped so that Markdown shows it as it is."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$]|^[#+=-]", r"\\\g<0>", " ".join(safe(text).split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def place(span: "Span") -> list[str]:
    """Return the page and the section, where the span has them."""
    return [part for part in (span.page and f"p. {span.page}", span.section) if part]


def print_json(result: Any) -> None:
    """Print a dataclass or a dict as one line of JSON."""
    line = json.dumps(result, default=dataclasses.asdict, ensure_ascii=False)
    # Escapes keep the value, and also keep a line whole for readers that split on U+2028.
    escaped = re.sub(
        f"{_UNSAFE.pattern}|[\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line
    )
    print(escaped, flush=True)
