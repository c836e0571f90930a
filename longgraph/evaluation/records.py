"""Documents with reference summaries, streamed from JSONL."""

import gzip
import json
import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from longgraph.document import Document, Sentence
from longgraph.errors import DocumentError
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.characters import one_line
from longgraph.reading.sentences import split_sentences

_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open}
_SHAPE = 'a record needs "summary", and "text" or "sections": [{"heading", "text"}]'


@dataclass(frozen=True, slots=True)
class Record:
    """A document as (heading, text) pairs, and its summary.

    Empty lines separate paragraphs. If `presplit`, each line is a sentence.
    """

    id: str
    split: str | None
    title: str
    sections: tuple[tuple[str, str], ...]
    summary: str
    presplit: bool

    def document(self) -> Document:
        """Assemble the record as the readers assemble a file."""
        parts = [Part("title", self.title)]
        for heading, text in self.sections:
            parts.append(Part("heading", heading))
            parts += [Part("body", paragraph) for paragraph in re.split(r"\n\s*\n", text)]
        parts = [part for part in parts if one_line(part.text)]
        document = build_document(self.id, parts)
        if not self.presplit:
            return document
        return replace(document, sentences=tuple(_lines(document, parts)))

    def reference(self) -> list[str]:
        """Return the summary's sentences."""
        if self.presplit:
            return self.summary.splitlines()
        return [self.summary[start:end] for start, end in split_sentences(self.summary)]


def _lines(document: Document, parts: list[Part]) -> Iterator[Sentence]:
    section = None
    for number, (block, part) in enumerate(zip(document.blocks, parts, strict=True)):
        section = block.text if block.kind == "heading" else section
        start = block.start
        for line in filter(None, map(one_line, part.text.split("\n"))):
            yield Sentence(line, start, start + len(line), number, section=section)
            start += len(line) + 1


def set_name(path: Path) -> str:
    """Name a data set after its file."""
    return re.sub(r"(\.(jsonl?|txt|xz|gz))+$", "", path.name, flags=re.IGNORECASE)


def read_records(path: Path) -> Iterator[Record]:
    """Yield the records of a JSONL file, which may be compressed with xz or gzip."""
    number = 0
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, start=1):
                if line.strip():
                    yield _record(json.loads(line), f"{path.name}:{number}")
    except UnicodeDecodeError as error:
        raise DocumentError(str(path), "it is not UTF-8; save it as UTF-8") from error
    except json.JSONDecodeError as error:
        reason = f"line {number} is not JSON ({error.msg}); the file must hold one record a line"
        raise DocumentError(str(path), reason) from error
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise DocumentError(str(path), f"line {number}: {_SHAPE}") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise DocumentError(str(path), getattr(error, "strerror", None) or str(error)) from error


def _record(fields: dict[str, Any], place: str) -> Record:
    if "abstract_text" in fields:
        # The PubMed and arXiv files of Cohan et al. (2018).
        bodies = fields.get("sections") or [fields["article_text"]]
        headings = fields.get("section_names") or [""] * len(bodies)
        sections = [(name, "\n".join(body)) for name, body in zip(headings, bodies, strict=True)]
        summary = "\n".join(re.sub("</?S>", "", line).strip() for line in fields["abstract_text"])
    else:
        given = fields.get("sections") or [{"text": fields["text"]}]
        sections = [(section.get("heading") or "", section["text"]) for section in given]
        summary = fields["summary"]
    lines = [line for _, text in sections for line in text.split("\n") if line]
    # Tokenised text, "like this .", has lost what a sentence splitter goes by.
    tokenised = sum(line.rstrip().endswith(" .") for line in lines) > len(lines) / 2
    return Record(
        id=str(fields.get("id") or fields.get("article_id") or place),
        split=(fields.get("split") or "").strip().lower() or None,
        title=(fields.get("title") or "").strip(),
        sections=tuple((heading.strip(), text) for heading, text in sections),
        summary=summary.strip(),
        presplit="abstract_text" in fields or (tokenised and len(lines) > 1),
    )
