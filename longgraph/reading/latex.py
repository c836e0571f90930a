"""LaTeX. pylatexenc parses it and spells out symbols; the structure is read here."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from longgraph.document import Document, Kind
from longgraph.errors import DocumentError
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.latex_source import prepare
from longgraph.reading.sections import label_sections
from longgraph.reading.source import Source

_HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
# Macros whose last argument is a block of its own. Those in _LATER wait for the paragraph's end.
_BLOCKS: dict[str, Kind] = {
    **dict.fromkeys(_HEADINGS, "heading"),
    **dict.fromkeys(("author", "affiliation", "address", "institute", "keywords"), "other"),
    "title": "title",
    "abstract": "abstract",
}
_LATER: dict[str, Kind] = {"footnote": "footnote", "thanks": "footnote", "caption": "caption"}
_ENVIRONMENTS: dict[str, Kind] = {
    **dict.fromkeys(("figure", "table", "wrapfigure", "algorithm", "keywords", "acks"), "other"),
    **dict.fromkeys(("tabular", "tabularx", "longtable"), "table"),
    "abstract": "abstract",
    "thebibliography": "reference",
}
_FORMULAS = ("equation", "align", "gather", "multline", "eqnarray", "displaymath")
_VERBATIM = re.compile(
    r"\\begin\{(lstlisting|minted|Verbatim)\}(?:\[[^\]]*\])?(?:\{\w+\})?(.*?)\\end\{\1\}", re.DOTALL
)
_NESTING = re.compile(
    r"\\begin\{verbatim\}.*?\\end\{verbatim\}|(?P<open>\\begin\b|\{)|(?P<close>\\end\b|\})"
    r"|\\.|(?P<gap>\n\s*\n)",
    re.DOTALL,
)
# A group that is longer than this was never closed.
_MAX_GROUP = 50_000
# Argument patterns of macros that print nothing, and of those that print their last argument.
_SILENT = {
    **dict.fromkeys(("cite", "citep", "parencite", "autocite", "footcite", "nocite"), "*[[{"),
    **dict.fromkeys(("label", "index", "includegraphics", "vspace", "hspace", "color"), "*[{"),
    **dict.fromkeys(("bibliography", "bibliographystyle", "pagestyle", "thispagestyle"), "{"),
    **dict.fromkeys(("date", "email", "orcid", "cline", "usepackage", "documentclass"), "[{"),
    **dict.fromkeys(("setlength", "setcounter", "addtocounter", "rule", "markboth"), "[{{"),
    **dict.fromkeys(("maketitle", "today", "tableofcontents"), ""),
    "addcontentsline": "{{{",
    "definecolor": "{{{",
    "bibitem": "[{",
    "item": "[",
}
_LAST = {
    **dict.fromkeys((*_BLOCKS, *_LATER), "*[{"),
    **dict.fromkeys(("citet", "textcite", "citeauthor"), "*[[{"),
    **dict.fromkeys(("href", "textcolor", "colorbox", "parbox", "scalebox", "raisebox"), "[{{"),
    **dict.fromkeys(("multicolumn", "multirow", "resizebox"), "{{{"),
    **dict.fromkeys(("textbf", "textit", "emph", "texttt", "textsc", "textsf", "mbox", "url"), "{"),
    "hyperref": "[{",
}
_PLACED = {
    "tabular": "[{",
    "tabularx": "{{",
    "longtable": "[{",
    "minipage": "[{",
    "wrapfigure": "[{{",
    "subfigure": "[{",
    "thebibliography": "{",
    "multicols": "{",
    "itemize": "[",
    "enumerate": "[",
}


class _Walk:
    def __init__(self, speller: latex2text.LatexNodes2Text) -> None:
        self.parts: list[Part] = []
        self.later: list[Part] = []
        self.pieces: list[str] = []
        self.speller = speller

    def flush(self, kind: Kind) -> None:
        text = "".join(self.pieces)
        if kind == "table":
            text = "\n".join(" ".join(row.split()) for row in text.split("\n") if row.strip())
        else:
            # A citation leaves behind the space that stood before it.
            text = re.sub(r"(?<=\S)\s+(?=[.,;:)](?:\s|$))", "", text)
        self.parts += [part for part in (Part(kind, text), *self.later) if part.text.strip()]
        self.pieces, self.later = [], []

    def text_of(self, node: Any) -> str:
        inner = _Walk(self.speller)
        inner.visit([node], "body")
        self.later += inner.later
        return " ".join([*(part.text for part in inner.parts), "".join(inner.pieces)])

    def spelled(self, node: Any) -> str:
        try:
            return str(self.speller.node_to_text(node))
        except (AttributeError, IndexError, KeyError, TypeError, ValueError):
            # pylatexenc trips over a macro that lacks the arguments it expects.
            return ""

    def visit(self, nodes: Iterable[Any], kind: Kind) -> None:
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                first, *rest = re.split(r"\n\s*\n", node.chars) if kind != "table" else [node.chars]
                self.pieces.append(first.replace("\n", " "))
                for paragraph in rest:
                    if kind != "reference":
                        self.flush(kind)
                    self.pieces.append(" " + paragraph)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self.visit(node.nodelist, kind)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self.macro(node, kind)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self.environment(node, kind)
            elif getattr(node, "displaytype", None) == "display":
                self.flush(kind)
                self.parts.append(Part("other", self.spelled(node)))
            elif getattr(node, "specials_chars", None) == "&":
                self.pieces.append(" | ")
            else:
                self.pieces.append(self.spelled(node))

    def macro(self, node: Any, kind: Kind) -> None:
        name = node.macroname
        arguments = [one for one in getattr(node.nodeargd, "argnlist", ()) if one is not None]
        if name in _BLOCKS:
            self.flush(kind)
            self.visit(arguments[-1:], _BLOCKS[name])
            self.flush(_BLOCKS[name])
        elif name in _LATER and arguments:
            text = self.text_of(arguments[-1])
            self.later.append(Part(_LATER[name], text))
        elif name in _LAST:
            self.visit(arguments[-1:], kind)
        elif name in ("item", "bibitem", "par"):
            self.flush(kind)
            self.visit(arguments if name == "item" else [], kind)
            self.pieces.append(" ")
        elif name == "\\":
            self.pieces.append("\n")
        elif name == "verb":
            self.pieces.append(getattr(node.nodeargd, "verbatim_text", ""))
        elif name not in _SILENT:
            self.pieces.append(self.spelled(node))
            if "\n\n" in node.macro_post_space:
                self.flush(kind)

    def environment(self, node: Any, kind: Kind) -> None:
        name = node.environmentname.rstrip("*")
        self.flush(kind)
        if name == "verbatim":
            self.parts.append(Part("code", getattr(node.nodeargd, "verbatim_text", "")))
        elif name in _FORMULAS:
            self.parts.append(Part("other", self.spelled(node)))
        elif name not in ("tikzpicture", "picture", "CCSXML"):
            kind = _ENVIRONMENTS.get(name, kind)
            self.visit(node.nodelist, kind)
            self.flush(kind)


def _parse(text: str) -> Iterator[Any]:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "longgraph",
        prepend=True,
        macros=[macrospec.MacroSpec(*pair) for pair in (_SILENT | _LAST).items()],
        environments=[macrospec.EnvironmentSpec(*pair) for pair in _PLACED.items()],
    )
    # Document classes add their own kinds of heading, such as \firstsection.
    text = re.sub(r"\\(?!sub|the)[a-z]+section(?=\{)", r"\\section", text)
    text = _VERBATIM.sub(r"\\begin{verbatim}\2\\end{verbatim}", text)
    for piece in _pieces(text):
        yield from latexwalker.LatexWalker(piece, context).get_latex_nodes()[0]


def _pieces(text: str) -> Iterator[str]:
    """Cut between paragraphs, outside any group, since pylatexenc takes quadratic time."""
    start = depth = 0
    for token in _NESTING.finditer(text):
        if token.lastgroup == "gap" and token.end() - start > (_MAX_GROUP if depth > 0 else 0):
            yield text[start : token.end()]
            start, depth = token.end(), 0
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
    yield text[start:]


def read(source: Source) -> Document:
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    text, warnings = prepare(source)
    preamble, begun, body = text.partition("\\begin{document}")
    walk = _Walk(latex2text.LatexNodes2Text(strict_latex_spaces=True))
    try:
        if begun:
            # Some classes take the title, authors and abstract before the document begins.
            nodes = _parse(preamble)
            walk.visit(
                [node for node in nodes if getattr(node, "macroname", "") in _BLOCKS], "other"
            )
        walk.visit(_parse(body.partition("\\end{document}")[0] if begun else text), "body")
    except (RecursionError, latexwalker.LatexWalkerError) as error:
        reason = "the LaTeX cannot be parsed. Check that its braces and environments are closed."
        raise DocumentError(source.name, reason) from error
    walk.flush("body")
    return replace(
        build_document(source.name, label_sections(walk.parts)), warnings=tuple(warnings)
    )
