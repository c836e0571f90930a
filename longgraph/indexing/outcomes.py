"""Files become documents ahead of the writer, a bounded number at a time."""

import hashlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.hsgm.segments import Segment
from longgraph.indexing.parser import CrashError, Options, Parser
from longgraph.indexing.plan import Job, attempt_of, unreadable
from longgraph.indexing.sources import settled_stamp
from longgraph.reading.source import check_size
from longgraph.store.catalog import Failure, Origin

PULSE_SECONDS = 0.2
_FILES_AHEAD = 32
_BYTES_AHEAD = 4_000_000


@dataclass(frozen=True, slots=True)
class Parsed:
    """A document, and any segments and local graphs (by key) that a worker has made of it."""

    origin: Origin
    document: Document
    segments: Sequence[Segment] | None = None
    local_graphs: Mapping[bytes, bytes] = field(default_factory=dict)


Outcomes = Generator[tuple[Job, Parsed | Failure] | None, None, None]
"""Finished files, with None at every pulse while waiting, so that the writer can commit."""


def load(job: Job, options: Options) -> tuple[Origin, bytes] | Failure:
    """Read a file once, so that its digest is that of the very bytes that get indexed."""
    try:
        status = job.path.stat()
        stamp = settled_stamp(status)
        check_size(job.source, status.st_size)
        data = job.path.read_bytes()
    except OSError as error:
        return unreadable(error)
    except DocumentError as error:
        return Failure(error.reason)
    digest = hashlib.sha256(data).digest()
    return Origin(job.source, job.root, len(data), stamp, digest, options.ocr), data


def parse(parser: Parser, origin: Origin, data: bytes, options: Options) -> Parsed | Failure:
    try:
        return Parsed(origin, parser.parse(data, origin.source, options))
    except DocumentError as error:
        lasting = not isinstance(error, CrashError)
        return Failure(error.reason, attempt_of(origin.stamp) if lasting else "")


def has_room(running: Iterable[Job], job: Job, files: int, size: int) -> bool:
    """Say whether `job` may start, when at most so many files and bytes may be under way."""
    sizes = [other.size for other in running]
    return not sizes or (len(sizes) < files and sum(sizes) + job.size <= size)


def parse_here(jobs: Sequence[Job], parser: Parser, options: Options) -> Outcomes:
    """Parse files in order, while the caller encodes earlier ones."""

    def read(job: Job) -> Parsed | Failure:
        loaded = load(job, options)
        return loaded if isinstance(loaded, Failure) else parse(parser, *loaded, options)

    def finish(future: Future[Parsed | Failure]) -> Iterator[None]:
        while not wait([future], PULSE_SECONDS).done:
            yield None

    waiting = deque(jobs)
    running: dict[Job, Future[Parsed | Failure]] = {}

    def refill() -> None:
        while waiting and has_room(running, waiting[0], _FILES_AHEAD, _BYTES_AHEAD):
            job = waiting.popleft()
            running[job] = thread.submit(read, job)

    with ThreadPoolExecutor(1) as thread:
        try:
            refill()
            for job in jobs:
                yield from finish(running[job])
                outcome = running.pop(job).result()
                refill()
                yield job, outcome
        finally:
            thread.shutdown(wait=False, cancel_futures=True)
            while wait([f for f in running.values() if f.running()], PULSE_SECONDS).not_done:
                parser.close()
