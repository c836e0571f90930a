import pypdfium2

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.source import Source


def read(source: Source) -> Document:
    try:
        with pypdfium2.PdfDocument(source.data, password=source.password) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise DocumentError(source.name, "the PDF is damaged.") from error
    parts = (Part("body", text, number) for number, text in enumerate(pages, 1))
    return build_document(source.name, parts)
