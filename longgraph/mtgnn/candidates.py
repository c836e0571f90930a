"""The sentences that a summary is drawn from, and where each stands in the document."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from longgraph.document import Document, Sentence
from longgraph.mtgnn.sections import Role, inherited_roles, named_role

_REFERENCE_LIST = 3
"""This many entries in a row make a reference list."""
_MAIN_TEXT = 30
"""This many sentences before the only reference list make what follows it an appendix."""


@dataclass(frozen=True, slots=True)
class Outline:
    """A title and headings, and each sentence's section, paragraph and section's `Role`."""

    title: str
    headings: tuple[str, ...]
    section: NDArray[np.int64]
    paragraph: NDArray[np.int64]
    role: NDArray[np.int64]


def candidates(
    document: Document, with_abstract: bool = False, with_appendices: bool = False
) -> list[Sentence]:
    """Return the main text's sentences or, if there are none, the next best that there are."""
    kinds = [block.kind for block in document.blocks]
    prose = [s for s in document.sentences if kinds[s.block] in ("body", "abstract")]
    body = [s for s in prose if with_abstract or kinds[s.block] == "body"]
    headings = {sentence.section for sentence in body}
    back = {heading for heading in headings if named_role(heading) == Role.BACK_MATTER}
    main = [sentence for sentence in body if sentence.section not in back]
    # If most of the text lies under such a heading, the heading that ends it was not recognised.
    main = main if len(main) > len(body) / 2 else body
    lists = [
        run[0]
        for kind, blocks in groupby(range(len(kinds)), kinds.__getitem__)
        if kind == "reference" and len(run := list(blocks)) >= _REFERENCE_LIST
    ]
    before = [sentence for sentence in main if lists and sentence.block < lists[-1]]
    # Several lists with text between them belong to chapters, none of which is an appendix.
    chapters = sum(sentence.block > lists[0] for sentence in before) >= _MAIN_TEXT
    if len(before) >= _MAIN_TEXT and not chapters and not with_appendices:
        main = before
    rest = [s for s in document.sentences if kinds[s.block] != "reference"]
    return main or prose or rest or list(document.sentences)


def outline_of(document: Document, sentences: list[Sentence]) -> Outline:
    """Number the sections and paragraphs of `sentences` from 0."""
    # Headings with no text of their own count too: "Methods" often stands right above "Mice".
    blocks = [at for at, block in enumerate(document.blocks) if block.kind == "heading"]
    headings = tuple(document.blocks[at].text for at in blocks)
    block = np.array([sentence.block for sentence in sentences], dtype=np.int64)
    above = np.searchsorted(np.array(blocks, dtype=np.int64), block, side="right")
    return Outline(
        title=document.title or "",
        headings=headings,
        section=np.unique(above, return_inverse=True)[1],
        paragraph=np.unique(block, return_inverse=True)[1],
        role=np.array([Role.UNKNOWN, *inherited_roles(headings)], dtype=np.int64)[above],
    )
