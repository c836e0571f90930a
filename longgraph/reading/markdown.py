"""Markdown, by way of HTML, since it may hold any."""

import re

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from longgraph.document import Document
from longgraph.reading import cues, html
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.characters import one_line
from longgraph.reading.decoding import decode
from longgraph.reading.markup import Element, Role, find_parts, tag
from longgraph.reading.sections import label_sections, with_title
from longgraph.reading.source import Source, check_length

_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n(?P<yaml>[\w\"'][^\n:]*:.{0,20000}?)\n(?:---|\.\.\.)"
    r"|\+\+\+\n.*?\n\+\+\+)[ \t]*(?:\n|$)",
    re.DOTALL,
)
# Text copied from a web page has no-break spaces, which would leave these markers as text.
_MARKER_GAP = re.compile(r"^( *(?:#{1,6}|[-*+]|\d{1,9}[.)]))\xa0", re.MULTILINE)
# An unclosed tag of these, named in a sentence, would swallow the rest of the file.
_RAW_TEXT_TAG = re.compile(
    r"<(script|style|textarea|title|iframe|template|noscript|select|button)\b", re.I
)


def read(source: Source) -> Document:
    text = decode(source.data, source.name)
    check_length(source.name, len(text))
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields, text = _fields(front["yaml"] or ""), text[front.end() :]
    root = html.parse(_render(text))
    for item in list(root.iter("li")):
        _mark_clause_heading(item)
    top = list(root.iter("h1"))
    title = fields.get("title") or ("".join(top[0].itertext()) if len(top) == 1 else "")
    parts = find_parts(root, _role_of)
    if "abstract" in fields:
        parts.insert(0, Part("abstract", fields["abstract"]))
    parts = label_sections(with_title(parts, one_line(title)))
    return build_document(source.name, parts, one_line(fields.get("title", "")) or None)


def _fields(front_matter: str) -> dict[str, str]:
    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key.lower(): value for key, value in pairs if isinstance(value, str)}


def _render(text: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": 60}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(dollarmath_plugin, allow_space=False, allow_digits=False)
    # Inline formulas stay as they are typed, since prices and shell variables look the same.
    parser.disable("math_inline")
    environment: dict[str, object] = {}
    tokens = parser.parse(_MARKER_GAP.sub(r"\1 ", text), environment)
    for token in tokens:
        for child in token.children or ():
            if child.type == "html_inline" and _RAW_TEXT_TAG.match(child.content.replace("/", "")):
                child.type = "text"
        opened = _RAW_TEXT_TAG.search(token.content) if token.type == "html_block" else None
        if opened and f"</{opened[1].lower()}" not in token.content.lower():
            token.content = token.content.replace("<", "&lt;")
    return str(parser.renderer.render(tokens, parser.options, environment))


def _mark_clause_heading(item: Element) -> None:
    """In a contract, a numbered item of a few words heads the numbered clauses below it."""
    if not len(item) or tag(item[-1]) != "ol" or tag(item.getparent()) != "ol":
        return
    lead = list(item[:-1])
    text = one_line(
        (item.text or "") + "".join("".join(e.itertext()) + (e.tail or "") for e in lead)
    )
    if text and text[-1].isalpha() and cues.word_count(text) < 7 and cues.could_be_heading(text):
        heading = item.makeelement("h6")
        heading.text, item.text = text, None
        item[:-1] = [heading]


def _role_of(element: Element) -> Role:
    if element.get("class", "").startswith("math block"):
        return "other"
    return html.role_of(element)
