"""Sentence boundaries, from a spaCy tokenizer and rules over its stop tokens.

The tokenizer keeps abbreviations whole and makes a token of every other stop. spaCy's own
sentencizer would end a sentence at each of those, and give an opening quote to the sentence before
it, so the rules here decide instead.
"""

import re
from collections.abc import Iterator
from functools import cache

from longgraph.reading import abbreviations
from longgraph.reading.spacy_import import import_spacy

MAX_SENTENCE = 1000
MAX_UNPUNCTUATED = 400
_PIECE = 100_000
# spaCy remembers every word that it has seen, which a long-running process cannot afford.
_MAX_VOCABULARY = 500_000

_SPACED_STOPS = ".!?…؟۔।॥։።။‼‽⁇⁈⁉"
_UNSPACED_STOPS = "。！？｡．"
_OPENERS = "\"'“‘«„‹([{¿¡「『（"
_CLOSERS = "\"'”’»›)\\]}*」』）】》"
_CITATION = r"(?:\[[\w ,–-]{1,20}\]){1,8}|[⁰¹²³⁴-⁹†‡][⁰¹²³⁴-⁹,⁻–-]{0,20}"
# A superscript that lost its height, as in "shown before.12,13 We".
_FLAT_CITATION = r"(?<=[a-z)\]][a-z)\]]\.)\d{1,3}(?:[,–-]\d{1,3}){0,8}(?=\s+[A-Z])"
_TAIL = rf"(?:\s»|[{_CLOSERS}]){{0,4}}(?:{_CITATION}|{_FLAT_CITATION})?"
_STOP = re.compile(
    rf"[{_SPACED_STOPS}](?={_TAIL}\s)"
    rf"|[{_UNSPACED_STOPS}](?![{_UNSPACED_STOPS}])(?!(?<=\d．)\d)"
    r"|(?<=[\u3040-\u9fff])[!?](?=[\u3040-\u9fff])"
)
# The tokenizer sees one word at a time, so its end stands for the space after it.
_STOP_IN_WORD = re.compile(
    rf"[{_SPACED_STOPS}](?=[{_CLOSERS}]{{0,4}}(?:$|[\[\d⁰¹²³⁴-⁹†‡\u3040-\u9fff]))"
    rf"|[{_UNSPACED_STOPS}]"
)
_AFTER_STOP = re.compile(_TAIL)
_WORD_BEFORE = re.compile(r"[\w.'’&]*")
_WORD_AFTER = re.compile(rf"\s*[{re.escape(_OPENERS)}\s]{{0,4}}(\w{{0,30}})(.?)", re.DOTALL)
_COUNT = re.compile(r"\s+\d[\d,.]*%? [a-z]")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")
_ENUMERATOR = re.compile(r"\s*\(?(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVX]{1,5}|[ivx]{1,5})")
_LIST_MARK = re.compile(r"\s+(?:\((?:[a-z]|[ivx]{2,4})\)|[a-uw-z][.)])\s+[A-Z][a-z’']* [A-Za-z]")
_RUN_IN_ITEM = re.compile(r"[:;](?: and| or)?\s+(?:[a-h]|i{1,3}|iv)$")
_UNIT = re.compile(r"(?:[°º˚◦] ?|\d )[CFKMVW]$|[°º˚◦/]\w$")
_PUNCTUATED = re.compile(rf"[{_SPACED_STOPS}{_UNSPACED_STOPS}:;]{_TAIL}$")
# Where to cut an overlong sentence, best first, and how far to look for each.
_PAUSES = (
    (re.compile(r"[;:]\s|[；：]"), 600),
    (re.compile(r",\s|[，、]"), 400),
    (re.compile(r"\s(?=(?:so|but|now|okay|and then|because)\s)", re.IGNORECASE), 300),
    (re.compile(r"\s"), 250),
)
_SHORTEST_PIECE = 100
# Words that begin sentences and never names, besides spaCy's stop words.
_STARTERS = {"finally", "furthermore", "additionally", "similarly", "yes", "id", "ibid"}
_LOWER_CASED_STARTERS = {"the", "this", "these", "we", "it", "however", "although", "thus"}


class _Splitter:
    def __init__(self) -> None:
        # Importing spaCy takes seconds, which commands that read no document must not pay.
        import_spacy()
        from spacy.lang.en.stop_words import STOP_WORDS
        from spacy.tokenizer import Tokenizer
        from spacy.vocab import Vocab

        forms = {
            f"{form}."
            for word in abbreviations.LEADING
            for form in (word, word.capitalize() if len(word) > 2 or "." in word else word)
        } | {f"{word}." for word in (*abbreviations.TITLES, "Mr", "Dr", "Eq", "Cf", "FIG", "MR")}
        self.vocab = Vocab()
        self.tokenizer = Tokenizer(
            self.vocab,
            rules={form: [{"ORTH": form}] for form in sorted(forms)},
            prefix_search=re.compile(rf"^[{re.escape(_OPENERS)}]+").search,
            infix_finditer=_STOP_IN_WORD.finditer,
            max_cache_size=_MAX_VOCABULARY,
        )
        self.stop_ids = {self.vocab.strings.add(s) for s in _SPACED_STOPS + _UNSPACED_STOPS}
        self.starters = STOP_WORDS | _STARTERS

    def stops(self, text: str) -> Iterator[int]:
        """Yield the offset of each stop that is a token of its own."""
        start = 0
        while start < len(text):
            space = text.rfind(" ", start + _PIECE // 2, start + _PIECE)
            end = space if space > 0 and start + _PIECE < len(text) else start + _PIECE
            tokens = self.tokenizer(text[start:end]).to_array(["ORTH", "IDX"])
            for orth, offset in zip(tokens[:, 0].tolist(), tokens[:, 1].tolist(), strict=True):
                if orth in self.stop_ids:
                    yield start + offset
            start = end

    def ends(self, text: str) -> Iterator[int]:
        """Yield the end of each sentence but the last."""
        lower_cased = text.islower()
        start = 0
        for stop in self.stops(text):
            if stop < start or not _STOP.match(text, stop):
                continue
            tail = _AFTER_STOP.match(text, stop + 1)
            end = tail.end() if tail else stop + 1
            if not _in_brackets(text, start, end) and (
                text[stop] in _UNSPACED_STOPS or self._ends_at(text, start, stop, end, lower_cased)
            ):
                yield end
                start = end

    def _ends_at(self, text: str, start: int, stop: int, end: int, lower_cased: bool) -> bool:
        after = _WORD_AFTER.match(text, end)
        before = _WORD_BEFORE.match(text[max(start, stop - 30) : stop][::-1])
        if after is None or before is None:
            return False
        word, (following, mark) = before[0][::-1].lstrip("'’"), after.groups()
        if lower_cased and text.endswith("et al ", 0, stop):
            word = "al"
        if not following and mark in ".,;:)]":
            return False
        # Tokenised text writes a decimal as "2 . 5".
        if following[:1].isdigit() and re.fullmatch(r"\d ", text[stop - 2 : stop]):
            return False
        if not lower_cased and len(word) > 3 and _LIST_MARK.match(text, end):
            return True
        # "mRNA", "p53" and "β-actin" begin sentences in lower case.
        runs_on = following.isalpha() and following.islower() and not "α" <= following[0] <= "ω"
        if runs_on and not lower_cased:
            return False
        if text[stop] != "." or word.endswith("."):
            return not (runs_on and (end > stop + 1 or text[stop] in ".…"))
        if stop - start < 20 and _ENUMERATOR.fullmatch(text, start, stop):
            return False
        if not lower_cased and _RUN_IN_ITEM.search(text, max(start, stop - 20), stop):
            return False
        if end > stop + 1 and text[stop + 1] not in ")]":
            return True
        folded = word.lower()
        if folded in abbreviations.BEFORE_NUMBERS and re.match(r"[A-Z]?\d|[IVX]+$", following):
            return False
        is_unit = _UNIT.search(text[max(start, stop - 3) : stop]) is not None
        initial = len(word) == 1 and word.isalpha() and not is_unit
        if initial and word.islower() and not lower_cased:
            # A variable or a unit, unless it is "p. 12" or "s. 3".
            return following[:1].isupper()
        if initial or folded in abbreviations.TRAILING or _DOTTED.fullmatch(word):
            if lower_cased:
                return following in _LOWER_CASED_STARTERS
            is_initial = len(following) == 1 and mark == "."
            return following.istitle() and following.lower() in self.starters and not is_initial
        if word.istitle() and word.isalpha() and len(word) <= 5:
            # Citations chain short words: "Cal. App. 4th", "Proc. Natl. Acad. Sci. 12".
            chained = following.istitle() and len(following) <= 5 and mark == "."
            chained = chained and following.lower() not in self.starters
            chained = chained and following.lower() not in abbreviations.LEADING
            chained = chained and following not in abbreviations.TITLES
            cited = following[:1].isdigit() and not _COUNT.match(text, end)
            return not (chained or cited or mark == "§")
        return True


@cache
def _splitter() -> _Splitter:
    return _Splitter()


def _in_brackets(text: str, start: int, end: int) -> bool:
    """Whether `end` lies in a short aside, such as "(5th Cir. 1994)"."""
    before, after = text[max(start, end - 120) : end], text[end : end + 120]
    return any(
        before.rfind(opener) > before.rfind(closer)
        and closer in after
        and opener not in after[: after.index(closer)]
        for opener, closer in ("()", "[]", "（）", "「」")
    )


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if stripped := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(stripped)


def bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield `text[start:end]` without its outer white space, cut at pauses if it is overlong."""
    for first, last in _trimmed(text, start, end):
        punctuated = last - first <= MAX_UNPUNCTUATED or _PUNCTUATED.search(text, last - 40, last)
        if last - first > (MAX_SENTENCE if punctuated else MAX_UNPUNCTUATED):
            while last - first > MAX_UNPUNCTUATED:
                cut = _pause(text, first, last)
                yield from _trimmed(text, first, cut)
                first = cut
        yield from _trimmed(text, first, last)


def _pause(text: str, start: int, end: int) -> int:
    for pattern, reach in _PAUSES:
        limit = min(start + reach, end - _SHORTEST_PIECE // 2)
        if pauses := list(pattern.finditer(text, start + _SHORTEST_PIECE, limit)):
            return pauses[-1].end()
    return start + 2 * _SHORTEST_PIECE


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Return the (start, end) of each sentence of a paragraph. Line ends count as spaces."""
    ends: list[int] = []
    if _STOP.search(text):
        if len(_splitter().vocab) > _MAX_VOCABULARY:
            _splitter.cache_clear()
        ends = list(_splitter().ends(text))
    return [
        span
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
        for span in bounded(text, start, end)
    ]
