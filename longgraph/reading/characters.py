"""Characters that documents hold but readers should not see."""

import re

# Scripts that put no spaces between words, as the inside of a character class.
UNSPACED = "\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uff65"
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_LIGATURE = re.compile("[ﬀ-ﬆ]")
# Control codes, soft hyphens, zero-width spaces, lone surrogates and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]"
)


def spell_ligatures(text: str) -> str:
    return _LIGATURE.sub(lambda match: _LIGATURES[match[0]], text)


def printable(text: str) -> str:
    """Spell out ligatures and drop what cannot be seen or stored."""
    return _INVISIBLE.sub("", spell_ligatures(text))


def one_line(text: str) -> str:
    """Return printable text with single spaces."""
    return " ".join(printable(text).split())


def fold(text: str) -> str:
    """Return only the letters, in lower case, for comparing labels."""
    return "".join(filter(str.isalpha, text)).lower()
