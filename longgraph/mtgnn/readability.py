"""How badly a sentence reads when lifted out of its document, which ROUGE cannot see."""

import re
from collections.abc import Sequence

import numpy as np

from longgraph.mtgnn.wording import Floats

UNFIT = 8.0
"""The cost of what is chosen only when nothing else is left. Costs are in words of a summary."""
_SHORTEST = 6
_COMFORTABLE, _TIRING = 55, 70
_CLOSED = re.compile(r"[.!?。！？؟।…]\W{0,4}(?:\[[^\]]{1,20}\]|[\d,–-]{1,12})?$")
_OPENS_MIDWAY = re.compile(r"[a-z]+[ ,]|[,;:)\]]")
_CAPTION = re.compile(r"(?:fig(?:ure|\.)?|table|scheme|exhibit) ?\w?\d+\w? ?[.:|] ", re.IGNORECASE)
_POINTS_AWAY = re.compile(
    r"\b(?:fig(?:ures?|s?\.)|tables?|appendix|eq(?:uations?|s?\.)) ?\(?(?:[A-Z][.-]?)?\d"
    # "Section 10 of the Act" is a thing in the world, and no signpost.
    r"|\b(?:sections?|sec\.) ?\d[\d.()a-z]*+(?! of )|^[\"“][^\"”]{1,60}[\"”] (?:means|shall mean)"
    r"|https?://|\bas follows\b",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SYMBOLS = re.compile(r"[=<>|\\{}^_∈∑≤≥→±×]")
_DANGLING = re.compile(
    r"\W?\((?:\d\d?|[a-z]|[ivx]+)\) |"
    r"\W*(?:(?:this|these|that|those|such)\b(?! (?:paper|article|study|work|report|review|essay"
    r"|document|chapter|book|proposal|survey|case|appeal|results|findings|data|agreement)\b)"
    r"|(?:it|its|they|their|he|she|his|her|but|and|so|then|also|however|instead|otherwise|second"
    r"|third|secondly|thirdly|the (?:former|latter)|for (?:example|instance)|in (?:contrast|turn"
    r"|other words)|at (?:best|most|least),|finally|next|lastly|on the other hand"
    r"|to (?:this end|do (?:so|this))|similarly|likewise)\b)",
    re.IGNORECASE,
)

DANGLING = 2.0


def flaws(texts: Sequence[str], lengths: Floats) -> Floats:
    """Return each sentence's cost for being a fragment, a caption, a formula or a signpost."""
    closed = np.array([_CLOSED.search(text[-40:]) is not None for text in texts])
    midway = np.array([_OPENS_MIDWAY.match(text) is not None for text in texts])
    unbalanced = np.array([text.count("(") < text.count(")") - 1 for text in texts])
    # Notes and transcripts have no full stops or capitals to go by.
    fragment = (~closed & (closed.mean() > 0.5)) | (midway & (midway.mean() < 0.5)) | unbalanced
    caption = np.array([_CAPTION.match(text) is not None for text in texts])
    # "(Fig. 2)" can be read past; "Figure 2 shows" cannot.
    signpost = np.array(
        [_POINTS_AWAY.search(_BRACKETS.sub("", text)) is not None for text in texts]
    )
    symbols = np.array([len(_SYMBOLS.findall(text)) for text in texts])
    cost: Floats = (
        UNFIT * (caption | (lengths < _SHORTEST))
        + 4.0 * fragment
        + 3.0 * signpost
        + 0.3 * symbols.clip(max=10)
        + 0.1 * (lengths - _COMFORTABLE).clip(min=0)
        + 0.2 * (lengths - _TIRING).clip(min=0)
    )
    return cost.astype(np.float32)


def dangling(texts: Sequence[str]) -> Floats:
    """Return each sentence's cost if the one before it, which it leans on, is not chosen."""
    return np.array([DANGLING * bool(_DANGLING.match(text)) for text in texts], dtype=np.float32)
