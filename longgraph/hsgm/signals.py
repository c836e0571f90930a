"""What the scorers know of each candidate sentence: its match to the question, and its form.

Indexes keep their scorers, which name their inputs. So add signals, but never change one.
"""

import re

import numpy as np

from longgraph.hsgm.analysis import SHAPE
from longgraph.hsgm.candidates import Candidates
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.local_graph import unit
from longgraph.hsgm.query import Query, inverse_frequency, shares
from longgraph.hsgm.terms import terms

Signals = dict[str, Vectors]

_K1, _B = 1.2, 0.75
# Cosines differ by hundredths, so Equation 12's plain softmax would be almost uniform.
_SHARPNESS = 2.0
_REACHES = (300, 1500)
_QUESTION_KINDS = {
    "asks_who": r"\bwho(m|se)?\b",
    "asks_when": r"\bwhen\b|\b(what|which) (year|date|day|century)\b",
    "asks_number": r"\bhow (many|much|long|old|large|far|often)\b|\bpercent",
    "asks_why": r"\bwhy\b|^how (did|does|do|was|were|will)\b",
    "asks_whether": r"^(is|are|was|were|do|does|did|can|could|will|has|have|must|may)\b",
    "asks_overview": r"summar|discuss|\b(think|say|talk|opinion|describe|explain)",
    "asks_sequel": r"\bhappen|\bafter\b|\bbecause\b",
    "asks_both": r"\b(both|or|same|between)\b",
}


def own_signals(query: Query, found: Candidates) -> Signals:
    """Return the signals that need no earlier ranking."""
    return {
        **_keywords(query, found),
        **_titles(query, found),
        **_states(query, found),
        **_form(found),
        **{name: np.full(len(found), value) for name, value in question_form(query).items()},
    }


def standard(values: Vectors) -> Vectors:
    """Return standard scores, which mean the same whatever the range of an encoder's cosines."""
    scores: Vectors = (values - values.mean()) / (values.std() + 1e-6)
    return scores


def held_terms(query: Query, found: Candidates) -> Vectors:
    """Return which of the question's terms each segment has, in its text or its context."""
    rows = [
        [t in one.positions or t in one.title_terms or t in one.section_terms for t in query.terms]
        for one in found.analyses
    ]
    return np.array(rows, np.float32)


def question_form(query: Query) -> dict[str, float]:
    """Describe the question alone."""
    text = query.text.strip().lower()
    return {
        **{name: float(bool(re.search(kind, text))) for name, kind in _QUESTION_KINDS.items()},
        "question_terms": float(np.log1p(len(query.terms))),
        "known_terms": float(query.weights @ (query.frequencies > 0)),
    }


def merge(attention: Vectors, segment_states: Vectors) -> Vectors:
    """Equation 12: weigh each segment's mean state by the softmax of its summary node's score."""
    merged: Vectors = shares(np.exp(attention - attention.max())) @ segment_states
    return merged


def bm25(counts: Vectors, lengths: Vectors, idf: Vectors) -> Vectors:
    """Score rows of term counts, as a share of the most that BM25 could give."""
    damping = _K1 * (1 - _B + _B * lengths / lengths.mean())
    scores: Vectors = counts / (counts + damping[:, None]) @ shares(idf)
    return scores


def _term_counts(query: Query, found: Candidates) -> tuple[Vectors, Vectors]:
    """Count each term in each sentence, and weigh the pairs that stand as in the question."""
    sentences = np.concatenate(
        [
            one.term_sentences + first
            for one, first in zip(found.analyses, found.segments.firsts, strict=True)
        ]
    )
    which = np.full(len(sentences), -1)
    shift = 0
    for one in found.analyses:
        for number, term in enumerate(query.terms):
            for position in one.positions.get(term, ()):
                which[shift + position] = number
        shift += len(one.term_sentences)
    at = np.flatnonzero(which >= 0)
    counts = np.zeros((len(found), len(query.terms)), np.float32)
    np.add.at(counts, (sentences[at], which[at]), 1)
    seconds = at[1:][(np.diff(at) <= 3) & (np.diff(which[at]) == 1)]
    paired = np.zeros_like(counts)
    paired[sentences[seconds], which[seconds]] = 1
    return counts, paired @ query.weights


def _keywords(query: Query, found: Candidates) -> Signals:
    counts, pairs = _term_counts(query, found)
    has = np.minimum(counts, 1)
    # Among the candidates, the words of the topic are common and those of the answer are not.
    sharp = shares(query.weights * inverse_frequency(has.sum(axis=0), len(found)))
    in_segment = held_terms(query, found)[found.segments.of]
    signals = {
        "words": has @ query.weights,
        "sharp_words": has @ sharp,
        "plain_words": has @ shares(np.ones(len(query.terms), np.float32)),
        "rarest_word": (has * sharp).max(axis=1, initial=0) / sharp.max(initial=1e-9),
        "pairs": pairs,
        "segment_pairs": found.segments.max(pairs)[found.segments.of],
        "words_with_previous": np.maximum(has, found.beside(has, -1)) @ query.weights,
        "words_with_next": np.maximum(has, found.beside(has, 1)) @ query.weights,
        "words_with_context": in_segment @ query.weights,
        "bm25": bm25(counts, found.lengths, query.idf),
    }
    for name, groups in (
        ("window", found.windows),
        ("paragraph", found.paragraphs),
        ("segment", found.segments),
    ):
        scores = bm25(groups.sum(counts), groups.sum(found.lengths), query.weights)
        signals[f"{name}_bm25"] = scores[groups.of]
    for name in ("words", "words_with_context", "bm25", "window_bm25", "segment_bm25"):
        signals[f"{name}_of_best"] = signals[name] / (signals[name].max() + 1e-6)
    return signals | _nearby("words", signals["sharp_words"], found)


def _titles(query: Query, found: Candidates) -> Signals:
    asked = f" {' '.join(terms(query.text))} "
    rows = [
        (
            query.weights @ [term in one.title_terms for term in query.terms],
            query.weights @ [term in one.section_terms for term in query.terms],
            sum(f" {term} " in asked for term in one.title_name) / max(len(one.title_name), 1),
            bool(one.title_name) and f" {' '.join(one.title_name)} " in asked,
        )
        for one in found.analyses
    ]
    columns = np.array(rows, np.float32)[found.segments.of].T
    # Only a difference between candidates helps: one document's title is in all its segments.
    names = ("title_words", "section_words", "title_share", "title_named")
    return {name: column - column.min() for name, column in zip(names, columns, strict=True)}


def _states(query: Query, found: Candidates) -> Signals:
    """Match the question's words to the GCN's states, and its vector to the summary nodes."""
    segments = found.segments
    owners = np.concatenate(
        [
            one.state_sentences + first
            for one, first in zip(found.analyses, segments.firsts, strict=True)
        ]
    )
    cosines = np.concatenate([one.states @ query.states.T for one in found.analyses])
    best = np.zeros((len(found), len(query.states)), np.float32)
    if len(owners):
        best[:] = cosines.mean(axis=0)
        held, firsts = np.unique(owners, return_index=True)
        best[held] = np.maximum.reduceat(cosines, firsts)
    weights = query.state_weights
    scores = (best - best.mean(axis=0)) / (best.std(axis=0) + 1e-6)
    match = best @ weights

    nodes = np.array([one.node for one in found.stored]) @ query.vector
    vectors = np.array([one.vector for one in found.analyses]) @ query.vector
    sentences = np.concatenate([one.sentence_states for one in found.analyses])
    merged = merge(_SHARPNESS * standard(nodes), unit(segments.sum(sentences)))
    signals = {
        "tokens": match,
        "standard_tokens": scores @ weights,
        "close_tokens": np.maximum(scores - 1, 0) @ weights,
        "window_tokens": (found.windows.max(best) @ weights)[found.windows.of],
        "segment_tokens": (segments.max(best) @ weights)[segments.of],
        "paragraph_tokens": (found.paragraphs.max(best) @ weights)[found.paragraphs.of],
        "sentence_state": sentences @ (weights @ query.states),
        "merged_state": sentences @ merged,
        "summary_node": nodes[segments.of],
        "encoder_vector": vectors[segments.of],
    }
    signals = {name: standard(values) for name, values in signals.items()}
    for name in ("tokens", "segment_tokens", "summary_node"):
        signals[f"{name}_behind"] = signals[name].max() - signals[name]
    signals["like_previous"] = standard((sentences * found.beside(sentences, -1)).sum(axis=1))
    signals["node_nearby"] = _mean_around(signals["summary_node"], found, 2000, 2000)
    # No ranking scorer reads these two, whose range depends on the encoder; `found` does.
    raw = {"raw_tokens": match, "raw_node": nodes[segments.of]}
    return signals | raw | _nearby("tokens", signals["tokens"], found)


def _nearby(name: str, values: Vectors, found: Candidates) -> Signals:
    signals = {
        f"previous_{name}": found.beside(values, -1, values.mean()),
        f"next_{name}": found.beside(values, 1, values.mean()),
    }
    for reach in _REACHES:
        signals[f"{name}_{reach}_before"] = standard(_mean_around(values, found, reach, 0))
        signals[f"{name}_{reach}_after"] = standard(_mean_around(values, found, 0, reach))
    return signals


def _mean_around(values: Vectors, found: Candidates, before: int, after: int) -> Vectors:
    weighted = found.around(values * found.lengths, before, after)
    return weighted / found.around(found.lengths, before, after)


def _form(found: Candidates) -> Signals:
    shape = np.concatenate([one.shape for one in found.analyses])
    signals = dict(zip(SHAPE, shape.T, strict=True))
    paragraphs, rows = found.paragraphs, np.arange(len(found))
    positions = np.array([min(one.position, 8) for one in found.stored], np.float32)
    is_whole = np.array([one.previous is None and one.next is None for one in found.stored])
    signals |= {
        "opens_paragraph": rows == paragraphs.firsts[paragraphs.of],
        "ends_paragraph": rows == paragraphs.lasts[paragraphs.of],
        "paragraph_length": np.log(paragraphs.sum(found.lengths))[paragraphs.of],
        "position": np.log1p(positions)[found.segments.of],
        "is_whole_document": is_whole[found.segments.of],
        "previous_introduces": found.beside(signals["introduces"], -1),
        "previous_asks": found.beside(signals["asks"], -1),
    }
    # The kind of text, which says how far evidence tends to run: speech, story, or exposition.
    for name in ("length", "has_quote", "has_digit", "stop_words", "paragraph_length"):
        signals[f"usual_{name}"] = np.full(len(found), signals[name].mean())
    return signals
