"""Lines become running text. The document's own spelling tells which hyphens are real."""

import re
from collections.abc import Iterable
from itertools import pairwise

from longgraph.reading.characters import UNSPACED

_HYPHENS = "-‐‑\xad"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.|doi\.org|10\.\d{4,5}/)\S*$")
_ADDRESS_REST = re.compile(r"[a-z\d/]\S*[/._=\d-]\S*\w|//|(?:org|com|edu|gov|net|html|pdf)\b")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_ENDINGS = {"은", "는", "을", "를", "에", "의", "가", "로", "고", "다.", "다"}
_SUSPENDED = {"and", "or", "und", "oder", "et", "ou"}
# English words that take a hyphen before, or after, almost any other.
_FIRST_HALVES = {"self", "well", "non", "cross", "half", "quasi", "third", "ill"}
_SECOND_HALVES = {"based", "specific", "related", "dependent", "induced", "driven", "called"}
_LINKS = {"of", "the", "to", "by", "and", "in", "on", "a", "for", "as", "up", "off", "out"}
# Words in their own right that are more often part of a longer one.
_AFFIXES = frozenset(
    """
    able less ness ship ment ing ful some ward wise age ally man men out over under with there
    where pre pro con per sub inter for not can the her his car par
    """.split()  # noqa: SIM905
)


class Mender:
    """Joins the lines of one document."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        breaks: list[tuple[str, str]] = []
        broken = None
        for line in lines:
            words = _WORD.findall(line.lower())
            if broken and words:
                breaks.append((broken, words.pop(0)))
            broken = words.pop() if words and line.rstrip()[-1] in _HYPHENS else None
            self._words.update(words)
        for pieces in [word.split("-") for word in self._words if "-" in word]:
            self._words.update(pieces, map("-".join, pairwise(pieces)))
        self._syllables = {
            word[max(start, 0) : start + 3]
            for word in self._words
            if _HANGUL.match(word)
            for start in range(-1, len(word))
        }
        closed = sum(left + right in self._words for left, right in breaks)
        kept = sum(f"{left}-{right}" in self._words for left, right in breaks)
        # Word processors break a line only at hyphens that are already there.
        self._hyphenates = kept < 3 or closed * 4 >= kept

    def seam(self, before: str, after: str) -> tuple[int, str]:
        """Return how many characters to cut from the end of a line, and what to put there."""
        last, first = before[-80:].rsplit(" ", 1)[-1], after[:80].split(" ", 1)[0]
        if not last or not first:
            return 0, ""
        if last[-1] == "\xad":
            return 1, ""
        if _UNSPACED.match(last[-1]) or _UNSPACED.match(first[0]):
            return 0, ""
        if _HANGUL.match(last[-1]) and _HANGUL.match(first[0]):
            # Korean has spaces, but breaks its lines anywhere and without a hyphen.
            return 0, "" if last[-2:] + first[0] in self._syllables or first in _ENDINGS else " "
        if _OPEN_ADDRESS.search(last) and (last[-1] in "-_=" or _ADDRESS_REST.match(first)):
            return 0, ""
        if len(last) == 1 or last[-1] not in _HYPHENS:
            return 0, "" if len(last) > 1 and last[-1] in "—–/" else " "
        left, right = _WORD.match(last[-2::-1]), _WORD.match(first)
        if left is None or right is None:
            return 0, ""
        if first in _SUSPENDED and (left[0][::-1] + first).lower() not in self._words:
            return 0, " "
        return (0 if self._is_real(left[0][::-1], right[0]) else 1), ""

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                cut, glue = self.seam(pieces[-1], line)
                pieces[-1] = pieces[-1][: len(pieces[-1]) - cut] + glue
            pieces.append(line)
        return "".join(pieces)

    def _is_real(self, left: str, right: str) -> bool:
        head, tail = left.lower().rsplit("-", 1)[-1], right.lower().split("-", 1)[0]
        if head + tail in self._words:
            return False
        if f"{head}-{tail}" in self._words or not self._hyphenates:
            return True
        if left[-1].isupper() != right[0].isupper() or len(head) == 1:
            return True
        if head in _FIRST_HALVES or tail in _SECOND_HALVES:
            return True
        if ("-" in left and ("-" in right or head in _LINKS)) or ("-" in right and tail in _LINKS):
            return True
        return all(
            len(word) > 2 and word in self._words and word not in _AFFIXES for word in (head, tail)
        )
