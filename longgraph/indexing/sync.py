"""Carrying out a plan: Algorithm 1 for each changed file, committed as the files finish."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from longgraph.errors import DocumentError, ModelError
from longgraph.hsgm.segments import Segment
from longgraph.indexing.models import Models, model_name
from longgraph.indexing.outcomes import Outcomes, Parsed
from longgraph.indexing.plan import Job, Plan, attempt_of
from longgraph.indexing.results import Report, skipped_files
from longgraph.indexing.sources import digest_of
from longgraph.progress import Advance, task
from longgraph.store import changes, segments
from longgraph.store.catalog import Failure
from longgraph.store.changes import Tail
from longgraph.store.schema import POSITION_BITS
from longgraph.store.writer import Change, Writer

if TYPE_CHECKING:
    from longgraph.hsgm.memory import Memory

COMMIT_SECONDS = 1.0
"""How long a finished document may wait for others to share its transaction."""
_ENCODED_TOGETHER = {"cpu": 16, "cuda": 512}
_log = logging.getLogger("longgraph")


class Sync:
    """One update of one index."""

    def __init__(self, writer: Writer, plan: Plan, models: Models, encoder: str | None) -> None:
        self._writer = writer
        self._plan = plan
        self._models = models
        self._encoder = encoder
        self._pending: list[Change] = []
        self._committed_at = time.monotonic()
        self._counts: Counter[str] = Counter()
        self._skipped: dict[str, Failure] = {}

    def run(self, outcomes: Outcomes) -> Report:
        """Apply the plan, given the outcomes of its jobs. Finished work survives any error."""
        plan = self._plan
        for source, origin in plan.moves.items():
            self._pending.append(partial(changes.move, source=source, origin=origin))
            if source != origin.source:
                self._counts.update(("added", "removed"))
        for source, failure in plan.skipped.items():
            self._skip(source, failure)
        try:
            self._take_all(outcomes)
        except BaseException:
            if self._writer.exists:
                self._commit()
            raise
        # Last, so that a file that was both renamed and edited finds its old local graphs.
        for source in plan.gone:
            self._drop(source)
        self._pending += [partial(changes.forget_failure, source=s) for s in plan.forgotten]
        self._pending += [
            partial(changes.record_mount, root=root, mounted=mounted)
            for root, mounted in plan.mounts.items()
        ]
        refused = [source for source in plan.named if source in self._skipped]
        if self._writer.exists or not refused:
            self.create()
            self._commit()
            self._writer.tidy()
        if self._counts["encoded"]:
            self._prepare_questions()
        return self._report(refused)

    def _memory(self) -> "Memory":
        self.create()
        return self._models.memory(self._writer.db)

    def create(self) -> None:
        """Make the index if it is new."""
        if not self._writer.exists:
            memory = self._models.create(self._encoder)
            # An index is bound to its encoder, so that must be shown to work first.
            memory.prepare()
            self._writer.create(
                memory.to_bytes(),
                requested=model_name(self._encoder or memory.encoder.name),
                encoder=memory.encoder.name,
                revision=memory.encoder.revision,
                dimension=memory.encoder.dimension,
            )

    def _prepare_questions(self) -> None:
        try:
            self._models.answerer(self._writer.db).prepare()
        except ModelError as error:
            _log.warning("the index is up to date, but `ask` is not ready: %s", error)

    def _take_all(self, outcomes: Outcomes) -> None:
        if not self._plan.jobs:
            return
        total = sum(job.size for job in self._plan.jobs)
        with task("Indexing", total) as advance, closing(outcomes):
            for finished in outcomes:
                if finished:
                    self._take(*finished, advance)
                self._commit_if_due()

    def _take(self, job: Job, outcome: Parsed | Failure, advance: Advance) -> None:
        if isinstance(outcome, Parsed):
            split = outcome.segments or self._memory().split(outcome.document)
            if 0 < len(split) <= 1 << POSITION_BITS:
                self._put(job, outcome, split, advance)
                return
            cause = "too many sections. Split it" if split else "nothing but references"
            outcome = Failure(f"it holds {cause}.", attempt_of(outcome.origin.stamp))
        self._skip(job.source, outcome)
        # The old text of a file that has broken is stale. One that is only out of reach may not be.
        if job.source in self._plan.entries and self._differs(job):
            self._drop(job.source)
        advance(job.size)

    def _differs(self, job: Job) -> bool:
        try:
            return digest_of(job.path) != self._plan.entries[job.source].origin.digest
        except OSError:
            return False

    def _put(self, job: Job, parsed: Parsed, split: Sequence[Segment], advance: Advance) -> None:
        from longgraph.hsgm.layers import WINDOW

        memory = self._memory()
        graphs = self._unchanged_start(job.source, split)
        kept = len(graphs)
        step = _ENCODED_TOGETHER[memory.runtime.device]
        advance(job.size * kept / len(split))
        for start in range(kept, len(split), step):
            self._commit_if_due()
            batch = split[start : start + step]
            graphs += self._local_graphs(memory, batch, parsed)
            advance(job.size * len(batch) / len(split))
        earlier = min(kept, WINDOW)
        nodes = memory.summary_nodes(graphs[kept - earlier :])[earlier:]
        tail = Tail(kept, split[kept:], graphs[kept:], nodes)
        self._pending.append(
            partial(changes.put, origin=parsed.origin, document=parsed.document, tail=tail)
        )
        self._counts.update(("updated" if job.source in self._plan.entries else "added", "encoded"))
        for warning in parsed.document.warnings:
            _log.warning("%s: %s", job.source, warning)

    def _unchanged_start(self, source: str, split: Sequence[Segment]) -> list[bytes]:
        """Return the local graphs of the first segments, as far as they are stored as they are."""
        graphs = []
        if entry := self._plan.entries.get(source):
            for row, segment in zip(
                segments.of_document(self._writer.db, entry.id), split, strict=False
            ):
                if row.segment != segment:
                    break
                graphs.append(row.local_graph)
        return graphs

    def _local_graphs(
        self, memory: "Memory", batch: Sequence[Segment], parsed: Parsed
    ) -> list[bytes]:
        """Encode only the segments that neither a worker nor the index has seen."""
        keys = [segments.key_of(segment) for segment in batch]
        graphs, unseen = {}, {}
        for key, segment in zip(keys, batch, strict=True):
            if graph := parsed.local_graphs.get(key) or segments.known_graph(self._writer.db, key):
                graphs[key] = graph
            else:
                unseen[key] = segment
        if unseen:
            graphs.update(zip(unseen, memory.local_graphs(list(unseen.values())), strict=True))
        return [graphs[key] for key in keys]

    def _skip(self, source: str, failure: Failure) -> None:
        self._skipped[source] = failure
        if failure != self._plan.failures.get(source):
            self._pending.append(partial(changes.record_failure, source=source, failure=failure))

    def _drop(self, source: str) -> None:
        self._pending.append(partial(changes.drop, source=source))
        self._counts["removed"] += 1

    def _commit_if_due(self) -> None:
        if self._writer.exists and time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            self._commit()

    def _commit(self) -> None:
        # Every change can be made twice, so Ctrl-C may strike between these two lines.
        if self._pending:
            self._writer.commit(self._pending)
            self._pending = []
            self._committed_at = time.monotonic()

    def _report(self, refused: list[str]) -> Report:
        skipped = skipped_files(self._skipped)
        if refused:
            for other in skipped:
                if other.source != refused[0]:
                    _log.warning("skipped %s: %s", other.source, other.reason)
            raise DocumentError(str(self._plan.named[refused[0]]), self._skipped[refused[0]].reason)
        added, updated, removed = (self._counts[name] for name in ("added", "updated", "removed"))
        return Report(added, updated, removed, self._plan.unchanged, skipped)
