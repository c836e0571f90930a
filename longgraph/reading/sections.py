"""The sections that are not a document's own argument: abstract, references and boilerplate."""

import re
from dataclasses import replace
from itertools import pairwise

from longgraph.document import Kind
from longgraph.reading import cues
from longgraph.reading.assemble import Part
from longgraph.reading.characters import fold, one_line

_ABSTRACT = "abstract|résumé|resumen|resumo|zusammenfassung|samenvatting|аннотация|摘要|要旨|초록"
# Each pattern matches a heading's letters, in lower case and without its number.
_ROLES = {
    "abstract": _ABSTRACT,
    "introduction": "introduction|introducción|introdução|einleitung|引言|はじめに|서론",
    "argument": "(?:materialsand)?methods?|results(?:anddiscussion)?|discussion|conclusions?",
    "references": "references?(?:cited|andnotes|list)?"
    "|(?:selected)?bibliograph(?:y|ie)|bibliograf[ií]a"
    "|(?:literature|works)cited|citedliterature|notesandreferences|références(?:bibliographiques)?"
    "|refer[eê]ncias|literatur(?:verzeichnis)?|списоклитературы|литература|参考文献|參考文獻|참고문헌",
    "contents": "(?:tableof)?contents|listof(?:figures|tables)|tableofauthorities|tabledesmatières"
    "|sommaire|inhalt(?:sverzeichnis)?|índice|目录|目次|목차",
    "thanks": "acknowledge?ments?(?:and[a-z]+)?|remerciements|danksagung|agradecimientos|致谢|謝辞",
    "declaration": "funding(?:information|sources?|statement)?|financial(?:support|disclosures?)"
    "|(?:declarationof)?(?:competing|conflicts?of|conflicting)(?:financial)?interests?"
    "(?:statement|disclosures?)?|(?:credit)?authors?(?:hip)?contributions?(?:statement)?"
    "|(?:data|code|dataandcode)(?:availability|accessibility|sharing)(?:statement)?"
    "|availabilityofdata(?:andmaterials?)?|disclosures?(?:statement)?|declarations?|publishersnote"
    "|author(?:information|details|affiliations)|additionalinformation(?:anddeclarations)?"
    "|prepublicationhistory|ethic(?:s|al)approval[a-z]*|consentforpublication|grantdisclosures|generativeaistatement|orcid|abbreviations"
    "|supplementary(?:materials?|data)|supportinginformation|supplementalinformation",
}
_ROLE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _ROLES.items()))
_ABSTRACT_LABEL = re.compile(
    "(?:background|context|importance|objectives?|aims?|purpose|motivation|design|setting"
    "|participants|patients|materials|methods?|methodology|interventions?|measurements|main[a-z]+"
    "|results?|principal|findings|discussion|interpretation|conclusions?|significance|relevance"
    "|trialregistration|and)+"
)
RUN_IN_ABSTRACT = re.compile(
    rf"(?i:{_ABSTRACT})\s?[.:：—–-]+\s*(?=\S)|(?:Abstract|ABSTRACT) (?=[A-Z])"
)
KEYWORDS = re.compile(
    r"(?:(?:additional )?key ?words?(?: and phrases)?|index terms|ccs concepts|mots[- ]cl[ée]s"
    r"|palabras clave|schlüsselwörter|关键词|jel (?:codes?|classification)|pacs(?: numbers)?"
    r"|acm reference format|subjects)(?:\s?[:：.—–-]|$| (?-i:[A-Z•]))",
    re.IGNORECASE,
)
CITATION = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b")
_NOTICE = re.compile(
    r"^(?:©|copyright:? (?:©|\(c\)|\d{4})|(?:received|accepted|published):? (?:\w{3,9} )?\d\d?\b"
    r"|citation:|how to cite|cite this|doi:|https?://\S+$|e-?mail(?: address(?:es)?)?:"
    r"|\W{0,2}(?:correspond(?:ence|ing authors?)(?::|\.| to| should)|to whom correspondence))"
    r"|all rights reserved\W*$|open[- ]access article|permission to make digital or hard copies"
    r"|(?:this (?:article|work|paper) is|article) (?:distributed|licensed) under",
    re.IGNORECASE,
)
_RUN_IN_LABEL = re.compile(r"[^:.]{5,45}(?=[:.] )")
_NUMBERED_ENTRY = re.compile(r"\[\d{1,3}\] ?\S|\d{1,3}\.? ?[A-Z]\w*[.,]? ?[A-Z]")
_CONTENTS_ENTRY = re.compile(r"\D(?:\d{1,4}(?:-\d+)?|[ivx]+)$")


def role(heading: str) -> str | None:
    """Return which of the customary sections a heading opens, if any."""
    if len(heading) > 70:
        return None
    number = cues.SECTION_NUMBER.match(heading)
    match = _ROLE.fullmatch(fold(heading[number.end() if number else 0 :]))
    return match.lastgroup if match and not re.search(r"\d\W*$", heading) else None


def is_abstract_label(text: str, within: bool) -> bool:
    """Whether this is a heading of a structured abstract. Only its first can be "Introduction"."""
    key = fold(text[:60])
    if cues.SECTION_NUMBER.match(text):
        return False
    if within and key == "background":
        return False
    return bool(_ABSTRACT_LABEL.fullmatch(key)) or (key == "introduction" and not within)


def is_boilerplate(text: str) -> bool:
    """Whether a paragraph is a licence note, keywords, a publishing history or the like."""
    return len(text) < 900 and bool(KEYWORDS.match(text) or _NOTICE.search(text))


def with_title(parts: list[Part], title: str) -> list[Part]:
    """Make the first heading that reads `title` the title."""
    for index, part in enumerate(parts[:20]):
        if part.kind == "heading" and one_line(part.text) == title and not role(title):
            return [*parts[:index], replace(part, kind="title"), *parts[index + 1 :]]
    return parts


def label_sections(parts: list[Part]) -> list[Part]:
    """Give body parts the kind that their section or their wording calls for."""
    kinds = [part.kind for part in parts]
    headings = [index for index, part in enumerate(parts) if part.kind == "heading"]
    roles = {index: role(parts[index].text.strip()) for index in headings}
    sections = list(pairwise([*headings, len(parts)]))
    if "abstract" not in kinds:
        _label_abstract(parts, kinds, roles)
    for start, end in sections:
        if roles[start] == "references" and "reference" not in kinds[start:end]:
            _label_references(parts, kinds, start + 1, end)
        elif roles[start] == "contents":
            _label_contents(parts, kinds, start + 1)
    _label_numbered_references(parts, kinds)
    is_paper = "abstract" in kinds or "reference" in kinds
    # "Funding" and "Conflicts of interest" are subject matter, except at the end of a paper.
    words_after = 0
    for start, end in reversed(sections):
        inside = [index for index in range(start + 1, end) if kinds[index] == "body"]
        words = sum(cues.word_count(parts[index].text) for index in inside)
        if (
            (roles[start] == "thanks" and words < 1000)
            or (roles[start] == "declaration" and is_paper and max(words, words_after) < 300)
            or (KEYWORDS.match(parts[start].text) and words < 60)
        ):
            for index in inside:
                kinds[index] = "other"
        else:
            words_after = 0 if roles[start] == "references" else words_after + words
    for index, part in enumerate(parts):
        if kinds[index] == "body":
            kinds[index] = _kind_by_wording(part.text.strip(), is_paper)
    if "body" not in kinds and "abstract" not in kinds:
        # Whatever it looks like, it is all that the document has to say.
        kinds = ["body" if kind == "other" else kind for kind in kinds]
    return [p if p.kind == k else replace(p, kind=k) for p, k in zip(parts, kinds, strict=True)]


def _label_contents(parts: list[Part], kinds: list[Kind], start: int) -> None:
    """Entries can be set like headings. Those just above the first prose are real ones."""
    end = start
    while end < len(parts):
        text = parts[end].text.strip()
        prose = cues.is_prose(text, 40) or (cues.is_prose(text, 4) and cues.ends_sentence(text))
        if prose and not _CONTENTS_ENTRY.search(text[-12:]):
            break
        end += 1
    real = max((index for index in range(start, end) if kinds[index] == "heading"), default=end)
    while real > start and end - real < 3 and kinds[real - 1] == "heading":
        real -= 1
    for index in range(start, real if end < len(parts) or real == end else start):
        if kinds[index] in ("body", "heading", "table"):
            kinds[index] = "other"


def _kind_by_wording(text: str, is_paper: bool) -> Kind:
    if (caption := cues.CAPTION.match(text)) and caption["mark"] == ":":
        return "caption"
    label = _RUN_IN_LABEL.match(text) if is_paper else None
    if label and role(label[0]) in ("thanks", "declaration"):
        return "other"
    listed = len(text) < 300 and cues.LEADERS.search(text)
    return "other" if listed or is_boilerplate(text) else "body"


def _label_abstract(parts: list[Part], kinds: list[Kind], roles: dict[int, str | None]) -> None:
    for start, part in enumerate(parts[:60]):
        if part.kind == "body" and RUN_IN_ABSTRACT.match(part.text) and start < 15:
            kinds[start] = "abstract"
            break
        if roles.get(start) == "abstract":
            inside = _abstract_after(parts, start)
            for index in inside:
                kinds[index] = "abstract"
            break
    else:
        return
    for index in range(start):
        if kinds[index] == "body" and not cues.is_prose(parts[index].text, 25):
            kinds[index] = "other"


def _abstract_after(parts: list[Part], start: int) -> list[int]:
    inside: list[int] = []
    labels: set[str] = set()
    words = 0
    for index in range(start + 1, len(parts)):
        part = parts[index]
        if part.kind == "heading":
            structured = (labels or not inside) and fold(part.text) not in labels
            if not structured or not is_abstract_label(part.text, bool(labels)):
                return inside
            labels.add(fold(part.text))
        elif KEYWORDS.match(part.text):
            return inside
        if part.kind in ("body", "heading"):
            inside.append(index)
            words += cues.word_count(part.text)
        if words > 700:
            break
    # No heading closes it, so the text goes straight on after the first paragraph.
    return inside[:1]


def _label_references(parts: list[Part], kinds: list[Kind], start: int, end: int) -> None:
    """A manual's "References" may be about references, and an appendix may lack a heading."""
    for index in range(start, end):
        text = parts[index].text
        words, plain = cues.word_count(text), cues.plain_words(text)
        cited = CITATION.search(text) or cues.ENUMERATOR.match(text)
        if plain > 0.7 * words and words > (70 if cited else 12 if index == start else 30):
            return
        if kinds[index] in ("body", "other"):
            kinds[index] = "reference"


def _label_numbered_references(parts: list[Part], kinds: list[Kind]) -> None:
    """Some journals print their numbered list without a heading."""
    run: list[int] = []
    for index, part in enumerate([*parts, Part("heading", "")]):
        if part.kind in ("body", "other") and _NUMBERED_ENTRY.match(part.text):
            run.append(index)
        elif part.kind == "heading" or cues.word_count(part.text) > 30:
            entries = [parts[member].text for member in run]
            cited = sum(
                bool(CITATION.search(e)) and e.count(",") > 1 and not cues.is_prose(e, 1)
                for e in entries
            )
            if cited >= max(3, 0.6 * len(entries)):
                for member in range(run[0], run[-1] + 1):
                    if kinds[member] in ("body", "other"):
                        kinds[member] = "reference"
            run = []
