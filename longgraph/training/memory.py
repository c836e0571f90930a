"""`longgraph train memory`: layers by contrast, then the ranking scorers, then the verdict."""

import random
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import RERANKER
from longgraph.encoding.reranker import Reranker
from longgraph.encoding.runtime import Runtime
from longgraph.errors import UsageError
from longgraph.hsgm.global_graph import Vectors
from longgraph.hsgm.memory import Memory
from longgraph.hsgm.network import Scorer
from longgraph.hsgm.ranking import ROUNDS, Search, Searcher
from longgraph.hsgm.reranking import ALWAYS_READ
from longgraph.hsgm.terms import is_stop_word
from longgraph.hsgm.verdict import found_signals
from longgraph.hsgm.weights import Config, Weights
from longgraph.progress import task
from longgraph.training.memory_cache import CachedEncoder, CachedReranker
from longgraph.training.memory_data import Question, RetrievalSet, load_set
from longgraph.training.memory_graph import Encoded, HeldGraph, encode_documents
from longgraph.training.memory_layers import fit_layers, fit_projection, make_batches, tensors_of
from longgraph.training.memory_scorers import (
    Example,
    calibrate,
    columns,
    fit_ranker,
    fit_verdict,
    label,
)

DEV_SHARE = 0.3
_RERANKED_SHARE = 0.25
_FOREIGN_SHARE = 0.09
_PROJECTION_SEGMENTS = 60
# The last round has the fewest examples, and overfits unless it is kept to these signals.
_LAST_ROUND = ("reranker", "belief", "doubt", "usual_", "asks", "length", "is_whole", "question_")


@dataclass(frozen=True, slots=True)
class Genre:
    """A data set's sample, with the documents that it is asked of encoded."""

    name: str
    train: list[Question]
    dev: list[Question]
    encoded: Encoded


@dataclass(frozen=True, slots=True)
class Trained:
    """New weights, and the shares of dev questions rightly kept and refused with the reranker."""

    weights: Weights
    questions: int
    kept: float
    refused: float


def train_memory(
    folders: Sequence[Path], encoder: str, questions: int, runtime: Runtime
) -> Trained:
    """Train on up to `questions` of each data set's train split, and calibrate on its dev split."""
    sets = [load_set(folder) for folder in folders]
    if len(sets) < 2:
        raise UsageError("give two data sets or more: each one's questions are refused by another")
    for data in sets:
        if not {"train", "dev"} <= {question.split for question in data.questions}:
            raise UsageError(f"the data set {data.name} needs both train and dev questions")
    blank = blank_memory(CachedEncoder(encoder, runtime), sets, questions, runtime)
    genres = [encode_genre(blank, data, questions) for data in sets]
    reranker = CachedReranker(RERANKER, runtime)

    examples = unseen_examples(blank, genres)
    memory = with_layers(blank, genres, 0, 1)
    memory = with_rankers(memory, examples, reranker, round(questions * _RERANKED_SHARE))
    return with_verdicts(memory, genres, examples, reranker, questions)


def blank_memory(
    encoder: Encoder, sets: Sequence[RetrievalSet], questions: int, runtime: Runtime
) -> Memory:
    """Return a memory with a fitted projection, identity layers and no scorers."""
    config = Config(encoder.name, encoder.revision)
    plain = Weights(config, {}).with_identity(encoder.name, encoder.revision, encoder.dimension)
    memory, texts = Memory(encoder, plain, runtime), []
    for data in sets:
        sources = data.sources(data.cheap_sample("train", questions))[:_PROJECTION_SEGMENTS]
        segments = [segment for source in sources for segment in memory.split(data.read(source))]
        chosen = random.Random(0).sample(segments, min(len(segments), _PROJECTION_SEGMENTS))
        texts += [segment.with_context(segment.text) for segment in chosen]
    states = np.concatenate([encoded.states for encoded in encoder.encode(texts)])
    return extended(memory, {"projection": fit_projection(states)})


def encode_genre(memory: Memory, data: RetrievalSet, questions: int) -> Genre:
    """Sample a data set and encode the documents that the sample needs."""
    train = data.cheap_sample("train", questions)
    dev = data.cheap_sample("dev", max(round(questions * DEV_SHARE), 1))
    sources = data.sources(train + dev)
    encoded: Encoded = {}
    with task(f"Encoding {data.name}", len(sources)) as advance:
        for source in sources:
            encoded |= encode_documents(memory, [data.read(source)])
            advance(1)
    return Genre(data.name, train, dev, encoded)


def extended(
    memory: Memory, tensors: dict[str, Vectors], signals: dict[str, list[str]] | None = None
) -> Memory:
    """Return `memory` with more tensors, and the names of the signals that they read."""
    config = replace(memory.config, signals=memory.config.signals | (signals or {}))
    return Memory(memory.encoder, Weights(config, memory.weights.tensors | tensors), memory.runtime)


def half_of(question: Question) -> int:
    """Split questions in two by the document of their evidence."""
    return zlib.crc32(question.evidence[0][0].encode(errors="replace")) % 2


def with_layers(memory: Memory, genres: Sequence[Genre], *halves: int) -> Memory:
    """Train the layers on the given halves of the training questions."""
    batches = []
    for genre in genres:
        questions = [question for question in genre.train if half_of(question) in halves]
        batches += make_batches(memory, genre.encoded, questions)
    return extended(memory, fit_layers(memory, batches))


def unseen_examples(blank: Memory, genres: Sequence[Genre]) -> list[Example]:
    """Search for each training question with layers that were trained without it.

    Layers do better on questions that they have seen, and a scorer would learn to overrate them.
    """
    examples = []
    for half in (0, 1):
        memory = with_layers(blank, genres, 1 - half)
        for genre in genres:
            asked = [question for question in varied(genre.train) if half_of(question) == half]
            examples += gather(memory, genre, asked)
    random.Random(0).shuffle(examples)
    return examples


def varied(questions: Sequence[Question]) -> list[Question]:
    """Ask some questions of the whole corpus and some as bare keywords, as users do."""
    result = []
    for number, question in enumerate(questions):
        if number % 8 == 3 and question.within:
            question = replace(question, within=None, text=question.corpus_wording or question.text)
        elif number % 12 == 5:
            words = [word for word in question.text.rstrip("?").split() if not is_stop_word(word)]
            question = replace(question, text=" ".join(words) or question.text)
        result.append(question)
    return result


def gather(memory: Memory, genre: Genre, questions: Sequence[Question]) -> list[Example]:
    """Retrieve and label the candidates of each question."""
    searcher, examples = Searcher(memory), {}
    with task(f"Searching {genre.name}", len(questions)) as advance:
        for within in dict.fromkeys(question.within for question in questions):
            graph = HeldGraph(memory, {within: genre.encoded[within]} if within else genre.encoded)
            for number, question in enumerate(questions):
                if question.within == within:
                    search = searcher.gather(graph, question.text)
                    examples[number] = label(genre.name, question, search)
                    advance(1)
    return [examples[number] for number in range(len(questions))]


def with_rankers(
    memory: Memory,
    examples: Sequence[Example],
    reranker: Reranker | None,
    reranked: int = 0,
    without: Collection[str] = (),
) -> Memory:
    """Train each round's scorer on the results of the round before.

    The last round, which needs a reranker, learns from `reranked` questions of each genre.
    Signals whose names hold a string of `without` are left out.
    """
    for name in ROUNDS:
        if name == "reranked":
            if reranker is None:
                break
            examples = _first_of_each_genre(examples, reranked)
            with task("Reranking", len(examples)) as advance:
                for example in examples:
                    example.search.rerank(reranker)
                    advance(1)
        signals = examples[0].search.signals
        names = [key for key in signals if not any(part in key for part in ("raw_", *without))]
        if name == "reranked":
            names = [key for key in names if key.startswith(_LAST_ROUND)]
        scorer = fit_ranker(examples, names)
        memory = extended(memory, tensors_of(scorer, f"{name}."), {name: names})
        for example in examples:
            example.search.take(_run(scorer, example.search, names))
    return memory


@torch.no_grad()
def _run(scorer: Scorer, search: Search, names: Sequence[str]) -> Vectors:
    output: Vectors = scorer(columns(search.signals, names)).numpy()
    return output


def _first_of_each_genre(examples: Sequence[Example], count: int) -> list[Example]:
    genres = dict.fromkeys(example.genre for example in examples)
    return [
        example
        for genre in genres
        for example in [example for example in examples if example.genre == genre][: max(count, 1)]
    ]


def with_verdicts(
    memory: Memory,
    genres: Sequence[Genre],
    examples: Sequence[Example],
    reranker: Reranker,
    questions: int,
) -> Trained:
    """Train `found` to keep a genre's own questions and refuse the others', and calibrate it."""

    def searched(genre: Genre, asked: Sequence[Question]) -> list[Search]:
        searches = [example.search for example in gather(memory, genre, asked)]
        for search in searches:
            for name in ROUNDS[:-1]:
                search.take(memory.score(name, search.signals))
            search.rerank(reranker, ALWAYS_READ)
        return searches

    count = max(round(questions * _FOREIGN_SHARE), 1)
    groups: list[list[Search]] = [[e.search for e in examples if e.search.verdicts], [], [], []]
    for genre in genres:
        others = [other for other in genres if other is not genre]
        trains, devs = [other.train for other in others], [other.dev for other in others]
        groups[1] += searched(genre, varied(foreign(genre.train, trains, count)))
        groups[2] += searched(genre, genre.dev[: count * 3 // 2])
        groups[3] += searched(genre, foreign(genre.dev, devs, count))

    for name in ("found", "found_reranked"):
        rows = [
            [
                found_signals(s.query, s.signals, s.verdicts if name != "found" else {})
                for s in group
            ]
            for group in groups
        ]
        names = list(rows[0][0])
        inputs = [torch.cat([columns(row, names) for row in group]) for group in rows]
        scorer = fit_verdict(*inputs[:2])
        kept, refused = calibrate(scorer, *inputs[2:])
        memory = extended(memory, tensors_of(scorer, f"{name}."), {name: names})
    return Trained(memory.weights, len(examples), kept, refused)


def foreign(
    own: Sequence[Question], others: Sequence[Sequence[Question]], count: int
) -> list[Question]:
    """Draw questions of other data sets, to ask of the documents of `own`: of one, or of all."""
    chance = random.Random(own[0].text)
    return [
        replace(
            chance.choice(others[number % len(others)]),
            within=chance.choice(own).within if number % 3 else None,
        )
        for number in range(count)
    ]
