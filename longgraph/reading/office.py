"""Word files, ODT, RTF and EPUB, through anydoc's document model. Nothing leaves the machine."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

import anydoc

from longgraph.document import Document, Kind
from longgraph.errors import DocumentError
from longgraph.reading import cues
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.characters import one_line
from longgraph.reading.sections import label_sections, role, with_title
from longgraph.reading.source import Source

MAX_EXPANDED_BYTES = 500_000_000
_HARD_HYPHEN = re.compile(rb"<w:noBreakHyphen\b[^<>]*/>")


def read(source: Source) -> Document:
    suffix = PurePosixPath(source.name).suffix
    form = anydoc.format_from_bytes(source.data) or anydoc.format_from_extension(suffix)
    try:
        model = anydoc.to_document(_unpacked(source), form)
    except anydoc.EncryptedError as error:
        reason = "the file is encrypted. Save a copy without the password."
        raise DocumentError(source.name, reason) from error
    except anydoc.ResourceLimitError as error:
        reason = f"the file is over a limit on size or nesting ({error}). Split it into parts."
        raise DocumentError(source.name, reason) from error
    except anydoc.ConvertError as error:
        reason = f"the file is damaged, or is not what its name says ({error})."
        raise DocumentError(source.name, reason) from error
    parts = [part for part in _parts(model.blocks, "body") if part.text.strip()]
    if parts and parts[0].kind == "heading" and not cues.SECTION_NUMBER.match(parts[0].text):
        parts = with_title(parts, one_line(parts[0].text))
    notes = [part for note in model.notes for part in _parts(note.blocks, "footnote")]
    return build_document(source.name, label_sections(parts) + notes)


def _unpacked(source: Source) -> bytes:
    """Refuse an archive that expands too far, and keep the hyphens that anydoc would drop."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_EXPANDED_BYTES:
                reason = f"the file unpacks to over the limit of {MAX_EXPANDED_BYTES / 1e6:g} MB."
                raise DocumentError(source.name, reason)
            if "word/document.xml" not in archive.namelist():
                return source.data
            copy = io.BytesIO()
            with zipfile.ZipFile(copy, "w") as mended:
                for name in dict.fromkeys(archive.namelist()):
                    if name.endswith((".xml", ".rels")):
                        mended.writestr(name, _HARD_HYPHEN.sub(b"<w:t>-</w:t>", archive.read(name)))
            return copy.getvalue()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        # RTF is no archive, and anydoc names the fault of a broken one better.
        return source.data


def _runs(inlines: list[anydoc.Inline] | None) -> Iterator[anydoc.Inline]:
    for inline in inlines or ():
        if inline.kind == "link":
            yield from _runs(inline.content)
        elif inline.kind in ("text", "math", "line_break"):
            yield inline


def _is_note_link(inline: anydoc.Inline) -> bool:
    """An EPUB's footnote opens with its number, as a link back to the text."""
    inward = inline.target is not None and inline.target.kind != "external"
    return inward and _text(inline.content).strip("[]. ").isdecimal()


def _text(inlines: list[anydoc.Inline] | None) -> str:
    return "".join(run.text or "\n" for run in _runs(inlines) if run.text != "")


def _parts(blocks: list[anydoc.Block], kind: Kind) -> Iterator[Part]:
    for block in blocks:
        if block.kind in ("heading", "paragraph"):
            content = block.content or []
            text = _text(content)
            found = (
                _kind(content, one_line(text), block.kind == "heading") if kind == "body" else kind
            )
            yield Part(found, text)
        elif block.kind in ("code_block", "math"):
            yield Part("code" if block.kind == "code_block" else "other", block.text or "")
        elif block.list:
            for item in block.list.items:
                parts = list(_parts(item.blocks, kind))
                if parts and item.marker_label and block.list.marker != "bullet":
                    parts[0] = Part(parts[0].kind, f"{item.marker_label} {parts[0].text}")
                yield from parts
        elif block.table:
            yield from _table(block.table, kind)
        else:
            yield from _parts(block.blocks or [], kind)


def _kind(content: list[anydoc.Inline], text: str, styled: bool) -> Kind:
    """Many authors make a heading by bold type, and some give a whole clause a heading style."""
    if not text:
        return "other"
    if (label := cues.CAPTION.match(text)) and label["mark"] is not None:
        return "caption"
    if styled:
        return "body" if cues.word_count(text) > 25 and cues.ends_sentence(text) else "heading"
    first = next((inline for inline in content if inline.kind != "anchor"), None)
    if first and _is_note_link(first) and cues.word_count(text) > 3:
        return "footnote"
    outside = [
        inline for inline in content if not (inline.target and inline.target.kind != "external")
    ]
    if not any(map(str.isalpha, _text(outside))):
        # Only a link into the document: a line of its table of contents.
        return "other" if len(outside) < len(content) or len(text) < 9 else "body"
    if not cues.could_be_heading(text):
        return "body"
    capitals = text.isupper() and cues.SECTION_NUMBER.match(text) and text[-1].isalpha()
    if capitals or role(text) or cues.DIVISION.fullmatch(text.rstrip(".")):
        return "heading"
    runs = [run for run in _runs(content) if any(map(str.isalpha, run.text or ""))]
    bold = all(run.style and run.style.bold for run in runs)
    return "heading" if bold and (text[-1] not in ".!" or cues.word_count(text) < 6) else "body"


def _table(table: anydoc.Table, kind: Kind) -> Iterator[Part]:
    rows = [
        [list(_parts(slot.cell.blocks, kind)) for slot in row if slot.cell] for row in table.grid
    ]
    texts = [[one_line(" ".join(part.text for part in cell)) for cell in row] for row in rows]
    cells = [text for row in texts for text in row if text]
    # A table of paragraphs only lays out prose, such as a contract in two languages.
    prose = sum(len(text) for text in cells if len(text) > 250)
    if table.kind == "layout" or prose > 0.6 * sum(map(len, cells)):
        yield from (part for row in rows for cell in row for part in cell)
    else:
        yield Part("table", "\n".join(" | ".join(row) for row in texts if any(row)))
