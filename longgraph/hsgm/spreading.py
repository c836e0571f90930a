"""Passing one ranking's belief along the text and the global graph, as signals for the next."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from longgraph.hsgm.candidates import Candidates
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.query import Query, shares
from longgraph.hsgm.signals import Signals, held_terms, standard

_REACHES = (200, 700, 2500)
_FLOOR = 1e-4


def evidence_shares(scores: Vectors, lengths: Vectors) -> Vectors:
    """Turn log evidence per character into each sentence's expected share of the evidence."""
    return shares(np.exp(scores - scores.max()) * lengths)


def links(query: Query, found: Candidates, edges: Mapping[tuple[int, int], float]) -> Signals:
    """Return square matrices: how evidence in segment i speaks for segment j."""
    analyses = found.analyses
    documents = found.documents.of[found.segments.firsts]
    apart = documents[:, None] != documents
    names = np.zeros(apart.shape, np.float32)
    echoes = np.zeros(apart.shape, np.float32)
    for document in range(documents[-1] + 1):
        if name := analyses[found.segments.of[found.documents.firsts[document]]].title_name:
            phrase, columns = f" {' '.join(name)} ", documents == document
            names[:, columns] = [[phrase in one.phrase] for one in analyses]
            share = [[sum(map(one.positions.__contains__, name)) / len(name)] for one in analyses]
            echoes[:, columns] = share

    counts = Counter(name for one in analyses for name in one.names)
    common = [name for name, count in counts.items() if count > 1 and name not in query.terms]
    column = {name: number for number, name in enumerate(common)}
    holds = np.zeros((len(analyses), len(common)), np.float32)
    for row, one in zip(holds, analyses, strict=True):
        row[[column[name] for name in one.names if name in column]] = 1

    ids = {one.id: number for number, one in enumerate(found.stored)}
    joined = np.zeros(apart.shape, np.float32)
    for start, end in edges:
        joined[ids[start], ids[end]] = joined[ids[end], ids[start]] = 1
    nodes = np.array([one.node for one in found.stored])
    held = held_terms(query, found)
    return {
        "named_by": names * apart,
        "names": names.T * apart,
        "title_echoed": echoes * apart,
        "shared_names": np.log1p(holds / (holds.sum(axis=0) - 1) ** 2 @ holds.T),
        "global_edge": joined,
        "similar_node": standard(nodes @ nodes.T),
        "completes": (1 - held) * query.weights @ held.T,
    }


def spread(scores: Vectors, found: Candidates, linked: Signals) -> Signals:
    """Describe each sentence by the evidence expected in it, near it, and in linked segments."""
    mass = evidence_shares(scores, found.lengths)

    def level(evidence: Vectors, length: Vectors) -> Vectors:
        logarithm: Vectors = np.log(np.maximum(evidence, 0) / length * 300 + _FLOOR)
        return logarithm

    own = level(mass, found.lengths)
    signals = {
        "belief": own,
        "belief_behind": own.max() - own,
        "belief_previous": found.beside(own, -1, np.log(_FLOOR)),
        "belief_next": found.beside(own, 1, np.log(_FLOOR)),
        "doubt": np.full(len(found), -mass @ own),
    }
    for reach in _REACHES:
        for side, extent in (("before", (reach, 0)), ("after", (0, reach))):
            near = found.around(mass, *extent)
            signals[f"belief_{reach}_{side}"] = level(near, found.around(found.lengths, *extent))
    signals["belief_region"] = np.log(found.around(mass, 3000, 3000).clip(0) + _FLOOR)
    for name, groups in (
        ("window", found.windows),
        ("paragraph", found.paragraphs),
        ("segment", found.segments),
    ):
        signals[f"belief_{name}"] = level(groups.sum(mass), groups.sum(found.lengths))[groups.of]
        signals[f"belief_{name}_peak"] = groups.max(own)[groups.of]
    signals["belief_document"] = np.log(found.documents.sum(mass) + _FLOOR)[found.documents.of]
    states = np.concatenate([one.sentence_states for one in found.analyses])
    signals["like_believed"] = standard(states @ (mass @ states))

    # Column j weighs the other segments, so that a segment never vouches for itself.
    segment_mass = found.segments.sum(mass)
    others = segment_mass[:, None] * (1 - np.eye(len(segment_mass), dtype=np.float32))
    sharpened = others**2 / ((others**2).sum(axis=0) + 1e-12)
    for name, matrix in linked.items():
        signals[f"link_{name}"] = (others * matrix).sum(axis=0)[found.segments.of]
        signals[f"best_link_{name}"] = (sharpened * matrix).sum(axis=0)[found.segments.of]
    ranks = np.argsort(np.argsort(-segment_mass, kind="stable"))
    signals["belief_rank"] = np.log1p(ranks.astype(np.float32))[found.segments.of]
    return signals
