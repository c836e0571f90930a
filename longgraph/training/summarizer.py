"""The summarizer's training loop: seeded, resumable, balanced over sets, stopped early on dev."""

import hashlib
import logging
import random
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.runtime import Runtime, core_count
from longgraph.errors import UsageError
from longgraph.evaluation.overlap import Overlap
from longgraph.evaluation.records import read_records, set_name
from longgraph.mtgnn.config import GraphChoice
from longgraph.mtgnn.model import Prediction
from longgraph.mtgnn.selection import Budget, select
from longgraph.mtgnn.wording import wording_of
from longgraph.progress import task
from longgraph.training.checkpoint import checkpoint_state, restore_checkpoint, save_checkpoint
from longgraph.training.examples import Examples, load_example
from longgraph.training.learner import Learner

CHECKPOINT = "checkpoint.safetensors"
_DOCUMENTS_A_STEP = 3
_STEPS_A_CHECKPOINT = 500
_BARE_SHARE = 0.3
_BALANCE = 0.6
"""A set is drawn from in proportion to this power of its size."""
_PATIENCE = 3
_DEV_DOCUMENTS = 500
_HELD_OUT = 10
"""Without dev records, one training record in this many stands in for them."""

Sets = list[list[Path]]
logger = logging.getLogger("longgraph")


@dataclass(frozen=True, slots=True)
class Settings:
    """What decides a run's result, besides its data. `limit` caps each set's training records."""

    encoder: str
    encoder_layers: int | None
    fine_tune: bool
    graphs: GraphChoice
    epochs: int
    limit: int | None
    seed: int


def train_summarizer(
    files: Sequence[Path],
    dev_files: Sequence[Path],
    folder: Path,
    settings: Settings,
    runtime: Runtime,
) -> list[float]:
    """Train, keeping the best epoch in `folder`. Return each epoch's dev score."""
    checkpoint = folder / CHECKPOINT
    if folder.exists() and not checkpoint.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty; give a new folder for the model")
    encoder = Encoder(settings.encoder, runtime, layers=settings.encoder_layers)
    train, dev = _prepare(files, dev_files, Examples(encoder), settings.limit)
    torch.set_num_threads(core_count())
    torch.manual_seed(settings.seed)
    learner = Learner(encoder, settings.encoder_layers, settings.graphs, settings.fine_tune)
    optimizers = learner.to(runtime.device).optimizers()

    data = [[path.name for path in paths] for paths in (*train, *dev)]
    run = hashlib.sha256(repr([asdict(settings), data]).encode()).hexdigest()
    fresh: dict[str, Any] = {"run": run, "step": 0}
    state = checkpoint_state(checkpoint) if checkpoint.exists() else fresh
    if state["run"] != run:
        raise UsageError(
            f"{folder} holds an unfinished run with other data or options; repeat that command "
            "to finish it, or give a new folder"
        )
    if state["step"]:
        restore_checkpoint(checkpoint, learner, optimizers)
    folder.mkdir(parents=True, exist_ok=True)
    scores: list[float] = state.setdefault("scores", [])
    save_checkpoint(checkpoint, learner, optimizers, state)

    epoch = -(-sum(map(len, train)) // _DOCUMENTS_A_STEP)
    steps = settings.epochs * epoch
    with task("Training", steps) as advance:
        advance(state["step"])
        for step in range(state["step"], steps):
            if scores and len(scores) - 1 - scores.index(max(scores)) >= _PATIENCE:
                break
            warmth = min((step + 1) / min(100, steps / 10), 1 - step / steps)
            _step(learner, optimizers, _draw(train, step, settings.seed), warmth)
            state["step"] = step + 1
            if ends_epoch := state["step"] % epoch == 0:
                scores.append(dev_score(learner, dev))
                logger.info("epoch %d: dev ROUGE-1 + ROUGE-2 is %.2f", len(scores), scores[-1])
                if scores[-1] == max(scores):
                    learner.save(folder)
            if ends_epoch or state["step"] % _STEPS_A_CHECKPOINT == 0:
                save_checkpoint(checkpoint, learner, optimizers, state)
            advance(1)
    checkpoint.unlink()
    return scores


def _prepare(
    files: Sequence[Path], dev_files: Sequence[Path], examples: Examples, limit: int | None
) -> tuple[Sets, Sets]:
    """Return each set's training examples and dev examples. Test records are never prepared."""
    train: Sets = []
    dev: Sets = []
    for file in (*files, *dev_files):
        found: dict[str, list[Path]] = {"train": [], "dev": []}
        room = {"train": limit, "dev": _DEV_DOCUMENTS}
        with task(f"Preparing {set_name(file)}") as advance:
            for record in read_records(file):
                split = "dev" if file in dev_files and not record.split else record.split or "train"
                wanted = split in found and len(found[split]) != room[split]
                if wanted and (path := examples.prepare(record)):
                    found[split].append(path)
                    advance(1)
        train += [found["train"]] if file in files else []
        dev.append(found["dev"])
    if not any(dev):
        for paths in train:
            ordered = sorted(paths, key=lambda path: zlib.crc32(path.name.encode()))
            cut = min(-(-len(paths) // _HELD_OUT), _DEV_DOCUMENTS)
            dev.append(ordered[:cut])
            paths[:] = ordered[cut:]
    if not any(train):
        raise UsageError(
            "there is nothing to train on; give at least two records with a text, a summary, "
            'and a "split" that is "train" or absent'
        )
    return list(filter(None, train)), list(filter(None, dev))


def _draw(train: Sets, step: int, seed: int) -> list[tuple[Path, bool]]:
    """Choose a step's examples, and which of them are bare, from the seed and the step alone."""
    chance = random.Random(f"{seed} {step}")
    torch.manual_seed(chance.getrandbits(32))
    weights = [len(paths) ** _BALANCE for paths in train]
    sets = chance.choices(train, weights, k=_DOCUMENTS_A_STEP)
    return [(chance.choice(paths), chance.random() < _BARE_SHARE) for paths in sets]


def _step(
    learner: Learner,
    optimizers: Sequence[torch.optim.Optimizer],
    examples: Sequence[tuple[Path, bool]],
    warmth: float,
) -> None:
    learner.train()
    for path, bare in examples:
        (learner.loss(load_example(path, bare)) / len(examples)).backward()
    torch.nn.utils.clip_grad_norm_(
        [weight for group in optimizers[0].param_groups for weight in group["params"]], 2.0
    )
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = warmth * group["peak"]
        optimizer.step()
        optimizer.zero_grad()


def dev_score(learner: Learner, dev: Sets) -> float:
    """Return the mean over sets of ROUGE-1 + ROUGE-2 for the default summary."""

    def score(path: Path) -> float:
        example = load_example(path)
        prediction = Prediction(*(tensor.cpu().numpy() for tensor in learner(example)))
        wording = wording_of(example.texts)
        chosen = select(example.texts, wording, prediction, Budget())
        return 100 * sum(Overlap(wording, example.summary).f1(chosen))

    learner.eval()
    with torch.inference_mode():
        return fmean(fmean(map(score, paths)) for paths in dev)
