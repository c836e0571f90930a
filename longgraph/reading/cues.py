"""What a paragraph's wording alone says about it, in any format."""

import re

from longgraph.reading.characters import UNSPACED

_BULLETS = "•◦▪▫■□●○◆◇►▶▸‣⁃∙·➡➔➢➤✓✔❖\ue000-\uf8ff"
BULLET = re.compile(rf"[{_BULLETS}]\s*|[*+–—-]\s+")
ENUMERATOR = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+(?!\s+[a-z%])|\[\d{1,4}\]"
    r"|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})\)|(?:[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})\.)\s+"
)
SECTION_NUMBER = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[A-Z](?:\.\d{1,2})+\.?|[IVX]{1,5}(?:\.[IVX]+)+|[IVX]{1,5}\.|[A-Z]\.)\s+(?:\|\s+)?(?=[^\W\d])"
)
DIVISION = re.compile(
    r"(?:chapter|part|book|section|article|appendix|annex|schedule|exhibit|letter|act|volume"
    r"|chapitre|kapitel|capítulo|artículo)\s+(?:\d[\d.-]*|[IVXLC]+|[A-Z]"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)(?!\w)"
    r"|第\s*[\d一二三四五六七八九十百]+\s*[章节節条條]",
    re.IGNORECASE,
)
CAPTION = re.compile(
    r"(?:(?:supplementary|supplemental|extended data|appendix|online)\s+)?"
    r"(?:(?P<table>tab(?:le|leau|elle|la|ela|ella)?|표|表)"
    r"|fig(?:ure|ura)?|abb(?:ildung)?|chart|scheme|plate|listing|algorithm|그림|图|図)"
    r"\.?\s*(?:[A-Z]?[.-]?\d+(?:[.–-]\d+)*[A-Za-z]?|(?-i:[IVX]+|[A-Z]))(?!\w)\s*(?P<mark>[.:|–—-]|$)?",
    re.IGNORECASE,
)
LEADERS = re.compile(r"(?:[.·_…] ?){5}\s*(?:[A-Z]?-?\d[\d-]*|[ivxlc]+)(?:\s|$)")
_SENTENCE_END = re.compile(
    r"[.!?…。！？؟।][\"'”’»)\]」』）]*(?: ?\[[\d, –-]+\]|\d{1,3}|[*†‡⁰¹²³⁴-⁹]+)?\s*$"
)
_ABBREVIATION_END = re.compile(r"(?:\b(?:et al|e\.g|i\.e|vs?|cf|Figs?|Eqs?|No|Dr|Mrs?|[A-Z]))\.$")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PLAIN_WORD = re.compile(r"(?<!\S)[(“‘\"]?([^\W\d_]{2,}(?:[’'-][^\W\d_]+)*|a)[.,;:!?)”’\"]*(?!\S)")


def ends_sentence(text: str) -> bool:
    tail = text[-40:]
    return bool(_SENTENCE_END.search(tail)) and not _ABBREVIATION_END.search(tail)


def word_count(text: str) -> int:
    """Count words, taking two characters for one in scripts without spaces."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def plain_words(text: str) -> int:
    """Count the words that are not names, numbers or symbols: most of prose, little else."""
    count = sum(not word[0].isupper() for word in _PLAIN_WORD.findall(text))
    return count + (0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def is_prose(text: str, words: int) -> bool:
    """Whether the text has at least so many words and reads like sentences."""
    count = word_count(text)
    return count >= words and plain_words(text.lower() if text.isupper() else text) >= 0.45 * count


def could_be_heading(text: str) -> bool:
    """Whether the text is short and does not read like a sentence or the start of one."""
    if len(text) > 160 or word_count(text) > 20 or not any(map(str.isalpha, text)):
        return False
    if text[-1] in ",;，；、。" or text[0] in "\\$<{*" or BULLET.match(text) or "://" in text:
        return False
    first = text.split()[0]
    return not (first.islower() and first.isalpha())
