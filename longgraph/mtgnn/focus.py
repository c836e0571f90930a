"""Summaries about a topic, of one document or of many."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from longgraph.document import Document, Sentence
from longgraph.encoding.encoder import Encoder
from longgraph.mtgnn.model import Model
from longgraph.mtgnn.selection import Budget, Shortlist
from longgraph.mtgnn.wording import Floats, stem, wording_of, words_of
from longgraph.stop_words import STOP_WORDS

_DOCUMENTS = 8
_SHORTLIST = 100
_REACH = 8
"""A topic carries about this many sentences past its mention."""
_WEIGHTS = {"words": 2.0, "context": 6.0, "meaning": 8.0, "score": 0.5}
_RELATED = 0.25
"""Below this cosine, a sentence that shares no word with the topic is not about it."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A chosen sentence, the cosine of its meaning to the topic's, and whether it is on topic."""

    document: Document
    sentence: Sentence
    closeness: float
    on_topic: bool


def keyword_scores(topic: str, groups: Sequence[Sequence[str]]) -> list[Floats]:
    """Return BM25 for each text of each group, with all the texts as the collection."""
    words = words_of(topic.lower())
    terms = {stem(word) for word in [w for w in words if w not in STOP_WORDS] or words}
    columns = sorted(terms)
    rows = []
    for texts in groups:
        for text in texts:
            stems = [stem(word) for word in words_of(text)]
            rows.append([len(stems), *map(stems.count, columns)])
    table = np.array(rows, dtype=np.float32)
    lengths, counts = table[:, :1], table[:, 1:]
    holders = (counts > 0).sum(axis=0)
    rarity = np.log1p((len(table) - holders + 0.5) / (holders + 0.5))
    scores = counts / (counts + 1.2 * (0.25 + 0.75 * lengths / max(lengths.mean(), 1))) @ rarity
    return np.split(scores.astype(np.float32), np.cumsum([len(texts) for texts in groups])[:-1])


def _around(values: Floats) -> Floats:
    window = np.exp(-np.abs(np.arange(-3 * _REACH, 3 * _REACH + 1)) / _REACH)
    return np.convolve(values, window)[3 * _REACH : -3 * _REACH].astype(np.float32)


def _to_one(values: Floats) -> Floats:
    return values / max(float(values.max()), 1e-6)


def focus(
    topic: str,
    documents: Iterable[Document],
    candidates: Callable[[Document], list[Sentence]],
    budget: Budget,
    model: Model,
    encoder: Encoder,
) -> list[Choice]:
    """Choose sentences that are near the topic and that the network rates, in reading order.

    Keywords find the documents and the passages; `encoder` then weighs a shortlist's meaning.
    """
    pool = [(document, candidates(document)) for document in documents]
    keywords = keyword_scores(topic, [[s.text for s in sentences] for _, sentences in pool])
    strengths = [np.sort(scores)[-5:].sum() for scores in keywords]
    kept = sorted(np.argsort(np.negative(strengths), kind="stable")[:_DOCUMENTS])
    analyses = [model.analyse(*pool[at]) for at in kept]
    places = [(pool[at][0], sentence) for at in kept for sentence in pool[at][1]]

    words = _to_one(np.concatenate([keywords[at] for at in kept]))
    worth = (
        _WEIGHTS["words"] * words
        + _WEIGHTS["context"] * _to_one(np.concatenate([_around(keywords[at]) for at in kept]))
        + _WEIGHTS["score"] * np.concatenate([each.prediction.sentences for each in analyses])
    )
    # The network's own vectors are shallow, but they find sentences that use other words.
    vectors = np.concatenate([analysis.graphs.vectors for analysis in analyses])
    centred = vectors - vectors.mean(axis=0)
    similar = centred @ (model.embed([topic])[0] - vectors.mean(axis=0))
    size = _SHORTLIST + (budget.words // 10 if budget.words else 2 * budget.sentences)
    short = np.union1d(np.argsort(-worth)[:size], np.argsort(-similar)[: _SHORTLIST // 4])

    texts = [places[at][1].text for at in short]
    closeness = encoder.embed(texts) @ encoder.embed([topic], "query")[0]
    shortlist = Shortlist(texts, wording_of(texts), budget)
    # Relative to the closest sentence, as keywords are: a short topic has low cosines to all.
    meaning = closeness / max(float(closeness.max()), _RELATED)
    worth = worth[short] + _WEIGHTS["meaning"] * meaning
    while (best := shortlist.best(worth)) is not None:
        shortlist.add(best)
    return [
        Choice(
            *places[int(short[at])],
            float(closeness[at]),
            on_topic=bool(words[short[at]] > 0 or closeness[at] >= _RELATED),
        )
        for at in sorted(shortlist.chosen)
    ]
