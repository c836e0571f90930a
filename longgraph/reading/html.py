"""HTML. The markup gives the blocks, and trafilatura says which of them are the main text."""

import logging
import re
from dataclasses import replace

from lxml import etree
from lxml.html import HTMLParser

from longgraph.document import Document
from longgraph.reading import cues
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.characters import fold, one_line
from longgraph.reading.decoding import decode
from longgraph.reading.markup import Element, Role, find_parts, tag
from longgraph.reading.sections import label_sections, with_title
from longgraph.reading.source import Source, check_length

_TAGS: dict[Role, str] = {
    "skip": "head script style template noscript svg iframe object canvas select button textarea"
    " annotation annotation-xml rt rp del",
    "block": "p div section article main header footer aside nav blockquote ul ol li dl dt dd hr"
    " figure details summary address form fieldset center body",
    "heading": "h1 h2 h3 h4 h5 h6",
    "caption": "figcaption caption",
    "code": "pre",
    "row": "tr",
    "cell": "td th",
    "break": "br",
    "raised": "sup",
}
_ROLES = {name: role for role, names in _TAGS.items() for name in names.split()}
_CLASSES: dict[str, Role] = {
    "abstract": "abstract",
    "footnote": "footnote",
    "footnotes": "footnote",
    "endnotes": "footnote",
    "references": "reference",
    "bibliography": "reference",
    "sdfootnote": "footnote",
    "caption": "caption",
    "thumbcaption": "caption",
    "hatnote": "other",
    "toc": "other",
}
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_NOTE_MARK = re.compile(r"\s*(?:\[[^\]]{1,20}\]|\W{0,2}\d{0,3}\W{0,2}|\W?edit\W?)\s*")
_ANCHOR_SIGNS = ("¶", "#", "§", "↩", "↩\ufe0e", "^", "🔗")
_SHINGLE = 20
# A longer file is a book or a statute, with no menus to speak of, and trafilatura is not linear.
_MAX_WEB_PAGE = 1_000_000


def parse(text: str) -> Element:
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    return parser.makeelement("html") if root is None else root


def role_of(element: Element) -> Role:
    name = tag(element)
    role = _ROLES.get(name, "inline")
    if (
        role == "skip"
        or element.get("hidden") is not None
        or _HIDDEN.search(element.get("style", ""))
    ):
        return "skip"
    if name == "table":
        return "block" if _is_layout(element) else "table"
    if name in ("sup", "a", "span") and _is_note_mark(element):
        return "skip"
    if role == "block" and name != "body":
        names = " ".join(element.get(key, "") for key in ("class", "id", "role")).lower()
        for word in names.split():
            prefix, _, last = word.rstrip("0123456789").replace("_", "-").rpartition("-")
            # "has-toc" on a wrapper says nothing about its text.
            if last in _CLASSES and prefix in ("", "doc", "ltx", "article", "paper"):
                return _CLASSES[last]
        if name == "p" and _is_bold_line(element):
            return "heading"
    if name == "li":
        return _item_role(element)
    return role


def _item_role(item: Element) -> Role:
    """An item that is only a link into the page is a line of its table of contents."""
    if len(item) and not (item.text or "").strip():
        link = item[0]
        alone = not (link.tail or "").strip() and all(
            tag(rest) in ("ul", "ol") for rest in item[1:]
        )
        if tag(link) == "a" and alone and link.get("href", "").startswith("#"):
            return "other"
    return "block"


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _is_layout(table: Element) -> bool:
    """Older pages put their whole text in a table."""
    if table.get("role") == "presentation" or next(table.iter("h1", "h2", "h3"), None) is not None:
        return True
    if next(table.iter("th"), None) is not None:
        return False
    return any(len(_text(cell)) > 600 for cell in table.iter("td"))


def _is_note_mark(element: Element) -> bool:
    """Whether this links to a footnote, back from one, or to a heading's own anchor or editor."""
    if len(element) > 3 or len(element.text or "") > 24:
        return False
    if tag(element) == "a":
        return element.get("href", "").startswith("#") and _text(element).strip() in _ANCHOR_SIGNS
    if element.find(".//a") is None:
        return False
    text = _text(element)
    return bool(_NOTE_MARK.fullmatch(text)) and (tag(element) == "sup" or "edit" in text)


def _is_bold_line(paragraph: Element) -> bool:
    """Word processors export their headings as paragraphs in bold type."""
    bold = next(paragraph.iter("b", "strong"), None)
    text = "" if bold is None else one_line(_text(bold))
    alone = bool(text) and text == one_line(_text(paragraph))
    return alone and cues.could_be_heading(text) and text[-1] not in ".!"


def read(source: Source) -> Document:
    text = decode(source.data, source.name)
    root = parse(text)
    stated = one_line(root.findtext("head/title") or "")
    top = [one_line(_text(heading)) for heading in root.iter("h1")]
    named = [heading for heading in top if fold(heading) and fold(heading) in fold(stated)]
    title = max(named, key=len) if named else top[0] if len(top) == 1 else stated
    for chrome in root.xpath("//nav | //body/footer | //*[@role='navigation']"):
        chrome.clear(keep_tail=True)
    parts = find_parts(root, role_of)
    length = sum(len(part.text) for part in parts)
    check_length(source.name, length)
    if length < _MAX_WEB_PAGE:
        parts = _main_text(parts, text, title) or parts
    parts = [
        replace(part, kind="heading")
        if part.kind == "abstract" and fold(part.text) == "abstract"
        else part
        for part in parts
    ]
    return build_document(source.name, label_sections(with_title(parts, title)), title or None)


def _main_text(parts: list[Part], page: str, title: str) -> list[Part]:
    """Keep all from the first block of main text to the last, so that none between is lost."""
    import trafilatura

    logging.getLogger("trafilatura").propagate = False
    main = fold(trafilatura.extract(parse(page), include_comments=False) or "")
    shingles = {main[i : i + _SHINGLE] for i in range(len(main))}
    found = []
    for index, part in enumerate(parts):
        letters = fold(part.text)
        samples = [letters[i : i + _SHINGLE] for i in range(0, len(letters) - _SHINGLE, 10)]
        if len(samples) > 1 and sum(sample in shingles for sample in samples) > 0.6 * len(samples):
            found.append(index)
    if not found:
        return []

    def belongs(index: int) -> bool:
        letters = fold(parts[index].text)
        return parts[index].kind in ("code", "table", "reference") or (
            letters != "" and letters in main
        )

    first, last = found[0], found[-1]
    while first > 0 and (parts[first - 1].kind == "heading" or belongs(first - 1)):
        first -= 1
    while last + 1 < len(parts) and belongs(last + 1):
        last += 1
    above = [
        part for part in parts[:first] if part.kind == "heading" and one_line(part.text) == title
    ]
    return above[-1:] + parts[first : last + 1]
