"""Reading and encoding on Dask workers, for the one writer.

Each file travels to a worker as bytes and comes back as segments and local graphs, so workers
need no shared file system. Only a few files a worker are under way, so they wait for the writer.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from longgraph import __version__
from longgraph.encoding.runtime import Device, Engine, choose_runtime, core_count
from longgraph.errors import LongGraphError, UsageError
from longgraph.hsgm.memory import Memory
from longgraph.indexing.outcomes import PULSE_SECONDS, Outcomes, Parsed, has_room, load, parse
from longgraph.indexing.parser import Options, Parser
from longgraph.indexing.plan import Job
from longgraph.store.catalog import Failure, Origin
from longgraph.store.segments import key_of

try:
    import dask
    import distributed
except ImportError as error:
    raise UsageError("--cluster needs Dask: pip install 'longgraph[cluster]'") from error

_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 15
_FILES_PER_WORKER = 4
_BYTES_UNDER_WAY = 256_000_000
_ENCODED_TOGETHER = 256
_log = logging.getLogger("longgraph")
# A worker's threads take turns: one encoder already uses all the cores that it is given.
_turn = threading.Lock()


@dataclass(frozen=True, slots=True)
class Setup:
    """What a worker needs to encode as the index does. It travels once to each worker."""

    weights: bytes
    device: Device
    engine: Engine
    options: Options


def encode_on_cluster(
    address: str, jobs: Sequence[Job], setup: Setup, known: Callable[[Job], frozenset[bytes]]
) -> Outcomes:
    """Yield files as workers finish them. `known` gives the keys that need no encoding."""
    waiting = deque(jobs)
    running: dict[Job, distributed.Future] = {}
    with _connect(address) as client:
        # A task and not scattered data, so that Dask can restore it when its worker dies.
        shared = client.submit(_hold, setup, pure=False)
        while waiting or running:
            if not any(future.done() for future in running.values()):
                files = _FILES_PER_WORKER * (yield from _await_workers(client))
            while waiting and has_room(running, waiting[0], files, _BYTES_UNDER_WAY):
                job = waiting.popleft()
                loaded = load(job, setup.options)
                if isinstance(loaded, Failure):
                    yield job, loaded
                else:
                    task = (shared, __version__, _Parcel(*loaded, known(job)))
                    running[job] = client.submit(_encode, *task, pure=False)
            yield from _finished(running)


@dataclass(frozen=True, slots=True, repr=False)
class _Parcel:
    """A file for a worker. Dask logs the arguments of failed tasks, so it has no repr."""

    origin: Origin
    data: bytes
    known: frozenset[bytes]


def _await_workers(client: distributed.Client) -> Any:
    warned = False
    while not (workers := len(client.nthreads())):
        if not warned:
            _log.warning("the cluster has no workers; waiting for one")
        warned = True
        yield None
        threading.Event().wait(PULSE_SECONDS)
    return workers


def _finished(running: dict[Job, distributed.Future]) -> Outcomes:
    try:
        if running:
            distributed.wait(list(running.values()), PULSE_SECONDS, "FIRST_COMPLETED")
    except TimeoutError:
        yield None
    for job in [job for job, future in running.items() if future.done()]:
        try:
            outcome = running.pop(job).result()
        except distributed.KilledWorker:
            outcome = Failure("every worker that tried to encode it died. They may lack memory.")
        yield job, outcome


@contextmanager
def _connect(address: str) -> Iterator[distributed.Client]:
    with ExitStack() as stack:
        stack.enter_context(_quiet())
        try:
            target = stack.enter_context(_local_cluster()) if address == "local" else address
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                f"no Dask scheduler answers at {address} ({error}). Start one with "
                "`dask scheduler`, or use --cluster local."
            ) from error
        try:
            with client:
                yield client
        except LongGraphError:
            raise
        except Exception as error:  # Dask raises its own errors and any that a worker does.
            raise LongGraphError(
                f"the cluster at {address} failed ({type(error).__name__}: {error}). Finished "
                "documents are kept: run the command again."
            ) from error


def _local_cluster() -> distributed.LocalCluster:
    # Without a host, Dask finds the machine's address by opening a socket to the outside.
    return distributed.LocalCluster(
        n_workers=core_count(),
        threads_per_worker=1,
        host=_LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
        worker_dashboard_address=f"{_LOOPBACK}:0",
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )


@contextmanager
def _quiet() -> Iterator[None]:
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            yield
    finally:
        logger.setLevel(level)


def _hold(setup: Setup) -> Setup:
    return setup


@lru_cache(maxsize=1)
def _tools(weights: bytes, device: Device, engine: Engine) -> tuple[Memory, Parser]:
    """Load the model once in each worker, on its GPU if it has one."""
    return Memory.restore(weights, choose_runtime(device, engine)), Parser()


def _encode(setup: Setup, version: str, parcel: _Parcel) -> Parsed | Failure:
    if version != __version__:
        raise UsageError(f"a worker has longgraph {__version__}; install {version} on all of them.")
    with _turn:
        memory, parser = _tools(setup.weights, setup.device, setup.engine)
        parsed = parse(parser, parcel.origin, parcel.data, setup.options)
        if isinstance(parsed, Failure):
            return parsed
        segments = memory.split(parsed.document)
        unseen = {key: s for s in segments if (key := key_of(s)) not in parcel.known}
        new, graphs = list(unseen.values()), []
        for start in range(0, len(new), _ENCODED_TOGETHER):
            graphs += memory.local_graphs(new[start : start + _ENCODED_TOGETHER])
        return replace(
            parsed, segments=segments, local_graphs=dict(zip(unseen, graphs, strict=True))
        )
