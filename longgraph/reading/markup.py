"""The walk over an element tree that HTML, Markdown and JATS share."""

import html
from collections.abc import Callable
from typing import Literal, TypeAlias

from lxml import etree

from longgraph.document import Kind
from longgraph.reading.assemble import Part

Element: TypeAlias = etree._Element
# An element opens blocks of a kind, or has one of these parts to play.
Role = Kind | Literal["block", "inline", "skip", "row", "cell", "break", "raised"]


def tag(element: Element) -> str:
    """Return the name without its namespace, and "" for a comment or the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


class _Collector:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.pieces: list[str] = []
        self.kinds: list[Kind] = ["body"]
        self.breaks = 0

    def add(self, text: str | None) -> None:
        if text:
            self.pieces.append(text.replace("\n", " ") if self.kinds[-1] == "table" else text)
            self.breaks = self.breaks if text.isspace() else 0

    def flush(self) -> None:
        text = "".join(self.pieces)
        self.pieces.clear()
        if self.kinds[-1] == "table":
            rows = (" ".join(row.split()).strip("| ") for row in text.split("\n"))
            text = "\n".join(filter(None, rows))
        if text.strip():
            self.parts.append(Part(self.kinds[-1], text))

    def boundary(self) -> None:
        if self.kinds[-1] in ("table", "title", "heading"):
            self.pieces.append(" ")
        elif self.kinds[-1] != "code":
            self.flush()

    def open(self, role: Role) -> bool:
        """Return whether the element changes the kind. Inside a table or code, none does."""
        if role == "break":
            self.breaks += 1
            self.pieces.append(" " if self.kinds[-1] == "table" else "\n")
            if self.breaks > 1:
                self.boundary()
        elif role in ("row", "cell") and self.kinds[-1] == "table":
            self.pieces.append("\n" if role == "row" else " | ")
        elif role == "raised":
            if self.pieces and self.pieces[-1][-1].isdigit():
                self.pieces.append("^")
        elif role == "block" or role == "row" or role == "cell":
            self.boundary()
        elif role != "inline" and role != "skip":
            if self.kinds[-1] in ("table", "code") and role != "caption":
                self.boundary()
                return False
            self.flush()
            self.kinds.append(role)
            return True
        return False


def find_parts(root: Element, role_of: Callable[[Element], Role]) -> list[Part]:
    """Walk without recursion, since unclosed tags nest as deep as a page is long."""
    collector = _Collector()
    stack: list[tuple[Element, Role | None, bool]] = [(root, None, False)]
    while stack:
        element, role, changed_kind = stack.pop()
        if role is None:
            if element.tag is etree.Entity:
                collector.add(html.unescape(element.text or ""))
            role = role_of(element) if tag(element) else "skip"
            stack.append((element, role, collector.open(role)))
            if role != "skip":
                collector.add(element.text)
                stack.extend((child, None, False) for child in reversed(element))
            continue
        if changed_kind:
            collector.flush()
            collector.kinds.pop()
        elif role == "block":
            collector.boundary()
        if element is not root:
            collector.add(element.tail)
    collector.flush()
    return collector.parts
