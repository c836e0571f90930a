"""Scored sentences as passages that a person can read: whole sentences, never overlapping."""

from typing import NamedTuple

import numpy as np

from longgraph.hsgm.candidates import Candidates
from longgraph.hsgm.global_graph import Vectors

SHORTEST = 200
"""A passage grows to this many characters if the text around it allows."""
LONGEST = 900
_DROP = 1.0
"""Beyond that, it takes in sentences whose log density is within this of its best one's."""
_SCRAP = 50


class Run(NamedTuple):
    """The sentences `first` to `last`, grown from `seed`."""

    first: int
    last: int
    seed: int


def choose_passages(found: Candidates, scores: Vectors, top: int) -> list[Run]:
    """Grow a passage from the best sentence that none holds yet, `top` times."""
    free = np.ones(len(found), bool)
    runs: list[Run] = []
    for seed in np.argsort(-scores, kind="stable").tolist():
        if len(runs) == top:
            break
        if free[seed]:
            run = _grow(found, scores, free, seed)
            free[run.first : run.last + 1] = False
            runs.append(run)
    return runs


def _grow(found: Candidates, scores: Vectors, free: np.ndarray, seed: int) -> Run:
    lowest = highest = seed
    while found.follows[lowest] and free[lowest - 1]:
        lowest -= 1
    while highest + 1 < len(found) and found.follows[highest + 1] and free[highest + 1]:
        highest += 1

    first = last = seed
    # A heading says nothing without what it heads.
    while found.is_heading[last] and last < highest:
        last += 1
    while sides := [at for at in (last + 1, first - 1) if lowest <= at <= highest]:
        length = found.lengths[first : last + 1].sum()
        # Sentences that are all but as good as the seed come first, then the ones that fill up.
        wanted = [
            at
            for at in sides
            if (scores[at] >= scores[seed] - _DROP and length + found.lengths[at] <= LONGEST)
            or length < SHORTEST
        ]
        if not wanted:
            break
        best = max(wanted, key=lambda at: scores[at])
        first, last = min(first, best), max(last, best)

    # What is too short to stand alone later goes with this passage.
    if found.lengths[lowest:first].sum() < _SCRAP:
        first = lowest
    if found.lengths[last + 1 : highest + 1].sum() < _SCRAP:
        last = highest
    return Run(first, last, seed)
