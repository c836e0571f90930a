"""The global graph H = (U, E^g): its edge rule, and what a search needs from whoever holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from longgraph.hsgm.segments import Segment

Vectors = NDArray[np.float32]
Hit = tuple[int, float]
"""A segment's id and its score; more is better."""

DEGREE = 4
"""How many edges lead from a node, at most."""
THRESHOLD_SAMPLE = 512
"""How many nodes are enough to estimate the threshold."""
_MARGIN = 0.01


def global_threshold(nodes: Vectors, percentile: float = 85) -> float:
    """Return Equation 4's threshold: a percentile of the cosines between nodes, plus a margin.

    `nodes` are unit rows: all of U, or a sample of it.
    """
    if len(nodes) < 2:
        return 1.0
    sample = nodes[:: -(-len(nodes) // THRESHOLD_SAMPLE)]
    cosines = (sample @ sample.T)[np.triu_indices(len(sample), k=1)]
    return float(np.percentile(cosines, percentile)) + _MARGIN


def global_edges(node: int, nearest: Sequence[Hit], threshold: float) -> list[Hit]:
    """Return the edges that Equations 4 and 8 give `node`, from the nodes nearest to it.

    The paper keeps every pair above the threshold, which is 15% of all pairs. Keeping only the
    strongest `DEGREE` makes the graph linear in size.
    """
    above = [hit for hit in nearest if hit[0] != node and hit[1] >= threshold]
    return sorted(above, key=lambda hit: -hit[1])[:DEGREE]


@dataclass(frozen=True, slots=True)
class StoredSegment:
    """A segment with what was computed for it. `position` counts from 0 within its document."""

    id: int
    source: str
    position: int
    segment: Segment
    local_graph: bytes
    node: Vectors
    previous: int | None
    next: int | None


class GlobalGraph(Protocol):
    """The part of an index that one question is asked of: all its documents, or some.

    No method returns or counts a segment outside that part. Hits come best first.
    """

    def size(self) -> int:
        """Count the segments."""

    def nearest(self, vector: Vectors, count: int) -> list[Hit]:
        """Equation 9: find the summary nodes with the highest cosine to a unit vector."""

    def matches(self, terms: Sequence[str], count: int) -> list[Hit]:
        """Find segments by BM25 over their context and text, holding any of `terms`."""

    def openings(self, terms: Sequence[str], count: int) -> list[Hit]:
        """Find the first segments of documents by BM25 over their titles alone."""

    def frequencies(self, terms: Sequence[str]) -> Mapping[str, int]:
        """Count the segments whose context or text holds each term. Absent means none."""

    def segments(self, ids: Sequence[int]) -> list[StoredSegment]:
        """Fetch segments, in the order of `ids`."""

    def edges(self, segment: int, count: int) -> list[Hit]:
        """Return the strongest of the edges that `global_edges` gives a segment."""
