import re

from longgraph.document import Document
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.decoding import decode
from longgraph.reading.source import Source


def read(source: Source) -> Document:
    text = decode(source.data, source.name)
    return build_document(source.name, (Part("body", p) for p in re.split(r"\n\s*\n", text)))
