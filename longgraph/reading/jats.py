"""JATS, the XML in which journals and PubMed Central keep articles."""

from lxml import etree

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.decoding import decode
from longgraph.reading.markup import Element, Role, find_parts, tag
from longgraph.reading.sections import label_sections
from longgraph.reading.source import Source

_TAGS: dict[Role, str] = {
    "skip": "object-id alt-text long-desc annotation graphic inline-graphic institution-id"
    " contrib-id permissions",
    "block": "p sec list list-item def-item disp-quote boxed-text statement verse-line app",
    "caption": "fig table-wrap supplementary-material media",
    "table": "table array",
    "footnote": "fn table-wrap-foot",
    "code": "code preformat",
    "reference": "ref",
    "other": "disp-formula ack glossary notes bio",
    "row": "tr",
    "cell": "td th",
    "break": "break",
    "raised": "sup",
}
_ROLES = {name: role for role, names in _TAGS.items() for name in names.split()}
_FLOATS = ("fig", "fig-group", "table-wrap", "supplementary-material", "boxed-text", "fn", "media")


def read(source: Source) -> Document:
    article = _article(source)
    _lift_floats(article)
    for element in article.xpath(
        ".//label | .//surname | .//element-citation/* | .//name | .//title | .//term"
    ):
        element.tail = element.tail or " "
    parts = []
    for element in article.xpath("front/article-meta/title-group/article-title"):
        parts.append(Part("title", _flat(element)))
    names = article.xpath("front/article-meta/contrib-group/contrib[@contrib-type='author']//name")
    parts.append(
        Part(
            "other",
            ", ".join(
                f"{name.findtext('given-names', '')} {name.findtext('surname', '')}"
                for name in names
            ),
        )
    )
    for element in article.xpath("front/article-meta/abstract"):
        parts += [Part("abstract", part.text) for part in find_parts(element, _role_of)]
    # Reviews and replies, which follow as sub-articles, are not the paper.
    for element in article.xpath("body | back | floats-group"):
        parts += find_parts(element, _role_of)
    return build_document(source.name, label_sections(parts))


def _article(source: Source) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        root = etree.fromstring(decode(source.data, source.name).strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise DocumentError(source.name, f"the XML is damaged ({error.msg}).") from error
    for element in root.iter(etree.Element):
        element.tag = tag(element)
    articles = root.xpath("descendant-or-self::article[front or body]")
    if len(articles) != 1:
        found = f"{len(articles)} articles" if articles else f"<{root.tag}>"
        raise DocumentError(source.name, f"XML must be one JATS article, and this holds {found}.")
    return articles[0]


def _flat(element: Element) -> str:
    return " ".join(part.text for part in find_parts(element, _role_of))


def _lift_floats(article: Element) -> None:
    """Move figures and notes out of the sentences that they are anchored in."""
    for paragraph in list(article.iter("p")):
        for child in reversed([child for child in paragraph if child.tag in _FLOATS]):
            previous = child.getprevious()
            if previous is None:
                paragraph.text = (paragraph.text or "") + (child.tail or "")
            else:
                previous.tail = (previous.tail or "") + (child.tail or "")
            child.tail = None
            paragraph.addnext(child)


def _role_of(element: Element) -> Role:
    name, parent = tag(element), element.getparent()
    within = "" if parent is None else tag(parent)
    if name == "title":
        return "inline" if within == "caption" else "heading"
    if name == "label" and within in ("sec", "app"):
        return "skip"
    if name == "xref" and element.get("ref-type") == "fn":
        return "skip"
    # A formula often comes twice, as MathML and as a whole LaTeX file.
    if name == "tex-math" and parent is not None and parent.find("math") is not None:
        return "skip"
    if name == "sec" and within == "back":
        return "other"
    if name == "p" and within == "caption":
        return "inline"
    return _ROLES.get(name, "inline")
