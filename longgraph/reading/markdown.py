from markdown_it import MarkdownIt

from longgraph.document import Document
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.decoding import decode
from longgraph.reading.source import Source


def read(source: Source) -> Document:
    tokens = MarkdownIt().parse(decode(source.data, source.name))
    parts = [
        Part("heading" if before.type == "heading_open" else "body", token.content)
        for before, token in zip(tokens, tokens[1:], strict=False)
        if token.type == "inline"
    ]
    return build_document(source.name, parts)
