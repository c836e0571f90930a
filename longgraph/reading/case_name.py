"""A judgment's largest type names its court, but lawyers know it by its parties."""

import re
from collections.abc import Sequence

from longgraph.reading import cues

_COURT = re.compile(r"\bcourt(?: (?:of|for)\b|$)|\btribunal\b", re.IGNORECASE)
# A capital V is an initial or a numeral, unless it stands alone.
_VERSUS = re.compile(r"(?:^|\s)[-–—]?(?:v\.?|(?i:vs\.?|versus))[-–—]?(?:\s|$)|^V\.?$")
_SIDES = re.compile(
    r"(?:[\s,;(/–—-]*\b(?:cross|plaintiff|defendant|appell(?:ant|ee)|petitioner|respondent"
    r"|claimant|applicant)s?\b)+\W*$",
    re.IGNORECASE,
)
_LONGEST_PARTY = 120


def case_name(title: str | None, opening: Sequence[str]) -> str | None:
    """Return "A v. B" if `title` is a court's name and the paragraphs above the prose hold that."""
    if not title or not _COURT.search(title) or _VERSUS.search(title):
        return None
    lines: list[str] = []
    for text in opening[opening.index(title) + 1 :] if title in opening else ():
        if len(text) > 3 * _LONGEST_PARTY or cues.is_prose(text, 25):
            break
        if party := _SIDES.sub("", text).strip():
            lines.append(party)
    for at, line in enumerate(lines):
        if versus := _VERSUS.search(line):
            first = line[: versus.start()] or (lines[at - 1] if at else "")
            second = line[versus.end() :] or "".join(lines[at + 1 : at + 2])
            parties = [_SIDES.sub("", party).strip(" ,;") for party in (first, second)]
            if all(map(_is_name, parties)):
                return " v. ".join(parties)
    return None


def _is_name(text: str) -> bool:
    return text[:1].isupper() and len(text) <= _LONGEST_PARTY and not cues.is_prose(text, 5)
