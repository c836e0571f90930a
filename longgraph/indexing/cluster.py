"""Reading and encoding on Dask workers, for the one writer.

Each file travels to a worker as bytes and comes back as segments and local graphs, so workers
need no shared file system. Only a few files a worker are under way, so they wait for the writer.
"""

import logging
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from longgraph import __version__
from longgraph.encoding.runtime import Device, Engine, choose_runtime, core_count
from longgraph.errors import LongGraphError, UsageError
from longgraph.hsgm.memory import Memory
from longgraph.indexing.outcomes import PULSE_SECONDS, Outcomes, Parsed, has_room, load, parse
from longgraph.indexing.parser import Options, Parser, child_environment
from longgraph.indexing.plan import Job
from longgraph.store.catalog import Failure, Origin
from longgraph.store.segments import key_of

try:
    import dask
    import distributed
except ImportError as error:
    raise UsageError("--cluster needs Dask: pip install '.[cluster]' in the checkout") from error

Running = dict[Job, "distributed.Future[Parsed | Failure]"]

_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 15
_START_SECONDS = 120
_FILES_PER_WORKER = 4
_BYTES_UNDER_WAY = 256_000_000
_ENCODED_TOGETHER = 256
_log = logging.getLogger("longgraph")
# A worker's threads take turns: one encoder already uses all the cores that it is given.
_turn = threading.Lock()


@dataclass(frozen=True, slots=True, repr=False)
class Setup:
    """What a worker needs to encode as the index does. It travels once to each worker.

    Dask logs the arguments of failed tasks, so neither this nor a parcel has a repr.
    """

    weights: bytes
    device: Device
    engine: Engine
    options: Options


@dataclass(frozen=True, slots=True, repr=False)
class _Parcel:
    """A file on its way to a worker, with the keys of segments that need no encoding."""

    origin: Origin
    data: bytes
    known: frozenset[bytes]


def encode_on_cluster(
    address: str, jobs: Sequence[Job], setup: Setup, known: Callable[[Job], frozenset[bytes]]
) -> Outcomes:
    """Yield files as workers finish them."""
    waiting = deque(jobs)
    running: Running = {}
    news, alone = threading.Event(), False
    with _connect(address) as client:
        # A task and not scattered data, so that Dask can restore it when its worker dies.
        shared = client.submit(_hold, setup, pure=False)
        while waiting or running:
            workers = len(client.nthreads())
            if not workers and not alone:
                _log.warning("the cluster has no workers; waiting for one")
            alone = not workers
            files = _FILES_PER_WORKER * workers
            while waiting and has_room(running, waiting[0], files, _BYTES_UNDER_WAY):
                job = waiting.popleft()
                loaded = load(job, setup.options)
                if isinstance(loaded, Failure):
                    yield job, loaded
                else:
                    task = (shared, __version__, _Parcel(*loaded, known(job)))
                    running[job] = client.submit(_encode, *task, pure=False)
                    running[job].add_done_callback(lambda future: news.set())
            yield from _finished(running, news)


def _finished(running: Running, news: threading.Event) -> Outcomes:
    if not news.wait(PULSE_SECONDS):
        yield None
    news.clear()
    for job in [job for job, future in running.items() if future.done()]:
        try:
            outcome = running.pop(job).result()
        except distributed.KilledWorker:
            outcome = Failure("every worker that tried to encode it died. They may lack memory.")
        yield job, outcome


@contextmanager
def _connect(address: str) -> Iterator[distributed.Client]:
    if address.rpartition("://")[0] not in ("", "tcp", "tls"):
        raise UsageError(f"{address} is no scheduler's address. Use tcp://HOST:PORT, or local.")
    with _quiet(), local_cluster() if address == "local" else nullcontext(address) as target:
        try:
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                f"no Dask scheduler answers at {address} ({error}). Start one with "
                "`dask scheduler`, or use --cluster local."
            ) from error
        try:
            with closing(client):
                yield client
        except LongGraphError:
            raise
        except Exception as error:  # Dask raises its own errors and any that a worker does.
            raise LongGraphError(
                f"the cluster at {address} failed ({type(error).__name__}: {error}). Finished "
                "documents are kept: run the command again."
            ) from error


@contextmanager
def local_cluster() -> Iterator[str]:
    """Run a scheduler and a worker for each core on this machine, and yield the address."""
    # Dask finds a host that it is not given by opening a socket to the outside.
    http = f"{_LOOPBACK}:0"
    options = {"dashboard": False, "dashboard_address": http}
    with distributed.LocalCluster(
        n_workers=0, host=_LOOPBACK, protocol="tcp://", scheduler_kwargs=options
    ) as scheduler:
        # LocalCluster's own workers would each run the caller's script again.
        command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker"]
        command += [scheduler.scheduler_address, f"--nworkers={core_count()}", "--nthreads=1"]
        command += [f"--host={_LOOPBACK}", "--no-dashboard", f"--dashboard-address={http}"]
        command += ["--memory-limit=0", f"--death-timeout={_START_SECONDS}"]
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**child_environment(), "OMP_NUM_THREADS": "1"},
            start_new_session=True,
        ) as workers:
            try:
                while len(scheduler.scheduler.workers) < core_count():
                    with suppress(subprocess.TimeoutExpired):
                        code = workers.wait(PULSE_SECONDS)
                        raise LongGraphError(f"Dask's workers did not start (exit status {code}).")
                yield scheduler.scheduler_address
            finally:
                workers.terminate()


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
