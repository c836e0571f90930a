"""Plain text. Offsets index the file itself, so blocks are found as ranges of it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from longgraph.document import Block, Document, Kind, Sentence
from longgraph.reading import cues
from longgraph.reading.assemble import Part, sentence_spans, with_sections
from longgraph.reading.characters import UNSPACED, spell_ligatures
from longgraph.reading.decoding import decode
from longgraph.reading.hyphens import Mender
from longgraph.reading.sections import label_sections, role
from longgraph.reading.source import Source, check_length

_CHUNK = re.compile(r"\S[^\n]*+(?:\n[^\S\n]*+\S[^\n]*+)*+")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_VISIBLE = re.compile(r"[^\s\xad]")
_RULE = re.compile(r"[-=_*~#][-=_*~# ]{2,}")
_MARKED_HEADING = re.compile(r"#{1,6} \S|(={1,6}) ?[^=]+\1$")
_INNER_STOP = re.compile(r"\w[.!?][”\"’)]?\s+\S|[。！？]")
# A speaker's turn, a header's field or an address.
_FIELD = re.compile(r"[^\W\d][\w.'’ -]{0,39}(?: \([^:]{1,80}\))?: ?\S")
_WIDE = re.compile(f"[{UNSPACED}\uac00-\ud7a3]")
_DANGLING = re.compile(r"(?:,|\w-|\b(?:the|a|an|of|to|and|or|in|that|with|for|by|is|was))$")
# Editors wrap text between these widths. Longer lines are whole paragraphs.
_WIDTHS = range(30, 135)

_Range = tuple[int, int]


def read(source: Source) -> Document:
    text = decode(source.data, source.name)
    check_length(source.name, len(text))
    mender = Mender(text.split("\n")) if re.search(r"\w[-‐\xad] *\n", text) else Mender(())

    def tidy(start: int, end: int) -> str:
        lines = spell_ligatures(text[start:end]).split("\n")
        return mender.join(" ".join(line.split()) for line in lines).replace("\xad", "").strip()

    ranges = [span for span in _paragraphs(text) if _VISIBLE.search(text, *span)]
    texts = [tidy(*span) for span in ranges]
    parts = label_sections(list(map(Part, _kinds(texts), texts)))
    blocks: list[Block] = []
    sentences = []
    for (start, end), (part, section) in zip(ranges, with_sections(parts), strict=True):
        for first, last in sentence_spans(part.kind, text[start:end]):
            span = start + first, start + last
            if words := tidy(*span):
                sentences.append(Sentence(words, *span, len(blocks), None, section))
        blocks.append(Block(part.kind, part.text, None, start, end))
    title = next((block.text.strip("#= ") for block in blocks if block.kind == "title"), None)
    return Document(source.name, title, text, tuple(blocks), tuple(sentences))


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_WIDE.findall(line))


def _paragraphs(text: str) -> Iterator[_Range]:
    """Cut the text at empty lines, and at each line end that is not a hard wrap."""
    for chunk in _CHUNK.finditer(text):
        lines = list(_LINE.finditer(text, *chunk.span()))
        wraps = _wraps([line[0] for line in lines]) if len(lines) > 1 else []
        start = lines[0].start()
        for (line, following), wrap in zip(pairwise(lines), wraps, strict=True):
            if not wrap:
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _wraps(lines: list[str]) -> list[bool]:
    """Say of each line end whether the paragraph goes on after it."""
    widths = [_width(line) for line in lines]
    # A long address may stick out past the margin.
    margin = sorted(widths)[len(widths) * 19 // 20]
    needed = [
        width + 1 + (2 if _WIDE.match(following) else len(following.split(None, 1)[0]))
        for width, following in zip(widths, lines[1:], strict=False)
    ]
    full = [margin in _WIDTHS and need > 0.82 * margin for need in needed]
    capitals = sum(line[0].isupper() and not line.isupper() for line in lines[1:]) / len(needed)
    ended = cues.ends_sentence(lines[-1]) or lines[-1].endswith(":")
    if not ended and not any(
        cues.ends_sentence(line) or _INNER_STOP.search(line) for line in lines
    ):
        # Without a full stop anywhere, these are notes, unless every line is filled to the margin.
        filled = sum(need > margin for need in needed) >= 0.85 * len(needed)
        if not (filled and margin >= 55 and capitals < 0.5):
            full = [False] * len(full)
    elif capitals > 0.8 and len(lines) > 3 and not any(map(_INNER_STOP.search, lines)):
        full = [False] * len(full)
    return [
        _runs_on(line, following, is_full, ended)
        for (line, following), is_full in zip(pairwise(lines), full, strict=True)
    ]


def _runs_on(line: str, following: str, full: bool, ended: bool) -> bool:
    if _RULE.fullmatch(line) or _RULE.fullmatch(following) or _MARKED_HEADING.match(line):
        return False
    closed = cues.ends_sentence(line)
    if cues.BULLET.match(following) and not (full and following[0] in "–—"):
        return False
    if cues.ENUMERATOR.match(following) and (
        closed or not full or line[-1] in ":;" or cues.ENUMERATOR.match(line)
    ):
        return False
    if full:
        return True
    if closed or len(line) > _WIDTHS.stop:
        return False
    return bool(_DANGLING.search(line[-8:])) or (ended and following[0].islower())


def _kinds(texts: list[str]) -> list[Kind]:
    kinds: list[Kind] = ["body"] * len(texts)
    # How many headings stand between here and the next prose: a longer run is a list.
    above_prose = 9
    for index in reversed(range(len(texts))):
        text = texts[index]
        if _RULE.fullmatch(text):
            kinds[index] = "other"
            continue
        underlined = kinds[index + 1 : index + 2] == ["other"] and texts[index + 1][0] in "=-~"
        is_field = index and _FIELD.match(text) and not (underlined or cues.DIVISION.match(text))
        if not is_field and _is_heading(text, underlined, above_prose):
            kinds[index] = "heading"
            above_prose += 1
        else:
            is_prose = cues.word_count(text) > 5 and (cues.ends_sentence(text) or len(text) > 150)
            above_prose = 0 if is_prose else 9
    first = next((index for index, kind in enumerate(kinds) if kind != "other"), None)
    if first is not None and (kinds[first] == "heading" or _opens_article(texts[first:])):
        text = texts[first]
        if not (role(text) or cues.DIVISION.match(text) or cues.SECTION_NUMBER.match(text)):
            kinds[first] = "title"
    return kinds if "body" in kinds else ["body"] * len(texts)


def _opens_article(texts: list[str]) -> bool:
    """Whether the first line is a title that authors, dates or addresses part from the prose."""
    line, (label, colon, _) = texts[0], texts[0].partition(":")
    return (
        cues.could_be_heading(line)
        and (line[-1].isalnum() or line[-1] == ")")
        and any(len(text) > 300 for text in texts[1:12])
        and not (colon and any(text.startswith(label + colon) for text in texts[1:]))
    )


def _is_heading(text: str, underlined: bool, above_prose: int) -> bool:
    if len(text) > 160:
        return False
    if _MARKED_HEADING.match(text) or (role(text) and not text.endswith(".")):
        return True
    if not cues.could_be_heading(text) or text[0] in "“\"‘'([_":
        return False
    words = cues.word_count(text)
    if division := cues.DIVISION.match(text):
        rest = text[division.end() :].strip(" .:")
        if not rest or (words < 12 and not rest[0].islower() and not text.endswith(".")):
            return True
    has_clauses = re.search(r"[,，、]|\w\. \w+ \w+ \w+ \w", text[6:]) and cues.plain_words(text) > 3
    if has_clauses or text[-1] in '.!:…—-”"’！？':
        return False
    if text.endswith("?") and not (underlined or cues.SECTION_NUMBER.match(text)):
        return False
    if not text.isascii() and _width(text) > len(text) + 16:
        return False
    return underlined or (above_prose < 2 and words <= 12 and _width(text) <= 90)
