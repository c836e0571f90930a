"""Fitting the scorers that combine the signals: those that rank, and those that say "found"."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.network import Scorer
from longgraph.hsgm.query import shares
from longgraph.hsgm.ranking import Search
from longgraph.hsgm.signals import Signals
from longgraph.hsgm.terms import question_terms, terms
from longgraph.training.memory_data import Question

_HIDDEN = 64
_EPOCHS = 10
_QUESTIONS_A_BATCH = 24
_RATE = 4e-3
_DECAY = 0.1
_ANSWER_WEIGHT = 0.3
_FOUND_HIDDEN = 8
_FOUND_STEPS = 300


@dataclass(frozen=True, slots=True)
class Example:
    """A search, with each sentence's share of the evidence and its chance of being the answer."""

    genre: str
    question: Question
    search: Search
    targets: Vectors


def label(genre: str, question: Question, search: Search) -> Example:
    """Mark the evidence among a search's sentences, and where in it the answer's words are."""
    found = search.found
    evidence = question.shares(
        [(found.holder(at).source, place.start, place.end) for at, place in enumerate(found.places)]
    )
    answers = evidence.copy()
    if wanted := set(question_terms(" ".join(question.answers[:1]))):
        for at in np.flatnonzero(evidence).tolist():
            answers[at] *= (0.05 + len(wanted & set(terms(found.text(at, at)))) / len(wanted)) ** 4
    targets = np.stack([evidence, shares(answers) * evidence.sum()], axis=1)
    return Example(genre, question, search, targets)


def columns(signals: Signals, names: Sequence[str]) -> Tensor:
    """Stack the named signals as a scorer's input."""
    return torch.from_numpy(np.array([signals[name] for name in names], np.float32).T.copy())


def ranking_loss(output: Tensor, lengths: Sequence[Tensor], targets: Tensor) -> Tensor:
    """Return the cross-entropy of the evidence's shares, and of the answer, over each question.

    A sentence's share is its length times exp(score). Ranking by score then puts the most
    evidence into any number of characters, which is what evidence recall asks for.
    """
    owners = torch.repeat_interleave(torch.tensor([len(own) for own in lengths]))
    logits = output + torch.cat(list(lengths)).log()[:, None] * torch.tensor([1.0, 0.0])
    totals = torch.zeros(len(lengths), 2).index_add(0, owners, logits.clamp(max=60).exp())
    losses = -(targets * (logits - totals.clamp(min=1e-30).log()[owners])).sum(0) / len(lengths)
    return losses[0] + _ANSWER_WEIGHT * losses[1]


def fit_ranker(examples: Sequence[Example], names: Sequence[str]) -> Scorer:
    """Train a scorer to correct the scores so far. Every genre counts the same."""
    inputs = [columns(example.search.signals, names) for example in examples]
    lengths = [torch.from_numpy(example.search.found.lengths) for example in examples]
    earlier = [torch.tensor(np.stack([e.search.scores, e.search.answers], 1)) for e in examples]
    genres = Counter(example.genre for example in examples)
    targets = [
        torch.from_numpy(example.targets) * len(examples) / len(genres) / genres[example.genre]
        for example in examples
    ]
    scorer = _new_scorer(torch.cat([rows[::4] for rows in inputs]), _HIDDEN, 2)
    chance = random.Random(0)
    order = [at for _ in range(_EPOCHS) for at in chance.sample(range(len(inputs)), len(inputs))]
    starts = range(0, len(order), _QUESTIONS_A_BATCH)
    optimizer = torch.optim.AdamW(scorer.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(starts))
    for start in starts:
        batch = order[start : start + _QUESTIONS_A_BATCH]
        output = scorer(torch.cat([inputs[at] for at in batch]))
        output = output + torch.cat([earlier[at] for at in batch])
        wanted = torch.cat([targets[at] for at in batch])
        optimizer.zero_grad()
        ranking_loss(output, [lengths[at] for at in batch], wanted).backward()
        optimizer.step()
        schedule.step()
    return scorer.eval()


def fit_verdict(answered: Tensor, foreign: Tensor) -> Scorer:
    """Train a scorer to be positive for the rows of `answered` and negative for `foreign`."""
    scorer = _new_scorer(torch.cat([answered, foreign]), _FOUND_HIDDEN, 1)
    optimizer = torch.optim.Adam(scorer.parameters(), 0.02, weight_decay=3e-3)
    for _ in range(_FOUND_STEPS):
        optimizer.zero_grad()
        for rows, truth in ((answered, 1.0), (foreign, 0.0)):
            logits = scorer(rows)
            binary_cross_entropy_with_logits(logits, torch.full_like(logits, truth)).backward()
        optimizer.step()
    return scorer.eval()


@torch.no_grad()
def calibrate(scorer: Scorer, answered: Tensor, foreign: Tensor) -> tuple[float, float]:
    """Move zero to where the shares kept and refused are closest to equal, and return them."""
    positive, negative = scorer(answered)[:, 0], scorer(foreign)[:, 0]
    ordered = torch.cat([positive, negative]).sort().values
    thresholds = (ordered[1:] + ordered[:-1]) / 2
    kept = (positive >= thresholds[:, None]).float().mean(1)
    refused = (negative < thresholds[:, None]).float().mean(1)
    best = (torch.minimum(kept, refused) + (kept + refused) / 100).argmax()
    scorer.linear.bias.sub_(thresholds[best])
    return float(kept[best]), float(refused[best])


def _new_scorer(sample: Tensor, hidden: int, outputs: int) -> Scorer:
    torch.manual_seed(0)
    scorer = Scorer(sample.shape[1], hidden, outputs)
    scorer.centre.copy_(sample.mean(0))
    scorer.scale.copy_(sample.std(0, correction=0).clamp(min=0.05))
    return scorer
