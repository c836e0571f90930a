"""The sentence in which a court decides, which a lawyer wants before any other.

It is short and shares few words with the rest, so overlap with a summary never favours it.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_COURT = re.compile(r"\b(?:court|judge|appellants?|plaintiffs?|petitioners?)\b", re.IGNORECASE)
_JUDICIAL = 0.05
"""A judgment names a court or a party in at least this share of its sentences."""
_SELF_CONTAINED = 8
_RULING = re.compile(
    r"\b(?:we|I)(?: \w+ly| therefore| thus| now| would| hereby){0,2} "
    r"(?:affirm|reverse|vacate|remand|(?:allow|dismiss) th\w+ appeals?)\b"
    r"|\b(?:judgment|appeal|motion|petition)\b[^;]{0,80} (?:is|must be) (?:hereby |therefore )?"
    r"(?:affirmed|reversed|vacated|allowed|dismissed|granted|denied)\b",
    re.IGNORECASE,
)
_DISSENT = re.compile(
    r"\bI would (?:\w+ )?(?:affirm|reverse|vacate|remand)|\bdissent", re.IGNORECASE
)


def rulings(texts: Sequence[str]) -> NDArray[np.bool_]:
    """Mark the sentence that disposes of a case, if the document is a judgment."""
    marks = np.zeros(len(texts), dtype=bool)
    if sum(_COURT.search(text) is not None for text in texts) >= _JUDICIAL * len(texts):
        found = [
            at
            for at, text in enumerate(texts)
            if _RULING.search(text) and not _DISSENT.search(text)
        ]
        # The first, since later ones may be a dissenter's; but "We affirm." does not say what.
        full = [at for at in found if len(texts[at].split()) >= _SELF_CONTAINED]
        marks[(full or found)[:1]] = True
    return marks
