"""Reading documents in a child process, so that a parser's crash or hang costs only its file.

Requests and replies are lines of JSON. The child is a new interpreter: `multiprocessing` would
run the caller's script again in it.
"""

import faulthandler
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from longgraph.document import Block, Document, Sentence
from longgraph.errors import DocumentError, LongGraphError
from longgraph.reading.files import read_bytes
from longgraph.reading.spacy_import import claim_process

BASE_SECONDS = 120
_SECONDS_PER_MEGABYTE = 20
_OCR_SLOWDOWN = 30
_LARGE_REPLY = 20_000_000
_COMMAND = "from longgraph.indexing.parser import serve; serve()"


@dataclass(frozen=True, slots=True)
class Options:
    """How files are read."""

    password: str | None = None
    ocr: bool = False


class CrashError(DocumentError):
    """The parser died, which may be the machine's fault and not the file's."""


class Parser:
    """Reads one file at a time. The child starts when it is needed, and again after it dies."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def parse(self, data: bytes, source: str, options: Options) -> Document:
        """Read a file's content as `read_bytes` does, but for the boxes of its sentences."""
        seconds = BASE_SECONDS + len(data) * _SECONDS_PER_MEGABYTE // 10**6
        seconds *= _OCR_SLOWDOWN if options.ocr else 1
        request = [source, options.password, options.ocr, len(data), seconds]
        with self._turn:
            reply = json.loads(self._exchange(source, _line(request), data, seconds))
        if isinstance(reply, str):
            raise DocumentError(source, reply)
        title, text, blocks, sentences, warnings = reply
        return Document(
            source,
            title,
            text,
            tuple(Block(*block) for block in blocks),
            tuple(Sentence(*sentence) for sentence in sentences),
            tuple(warnings),
        )

    def close(self) -> None:
        """End the child, also in the middle of a file."""
        if child := self._child:
            child.kill()
        with self._turn:
            self._stop()

    def _exchange(self, source: str, request: bytes, data: bytes, seconds: int) -> bytes:
        child = self._start()
        assert child.stdin and child.stdout
        done, late = threading.Event(), threading.Event()
        threading.Thread(target=_guard, args=(child, seconds, done, late), daemon=True).start()
        reply = b""
        try:
            with suppress(OSError):
                child.stdin.write(request)
                child.stdin.write(data)
                child.stdin.flush()
                reply = child.stdout.readline()
        finally:
            done.set()
            # A process keeps much of the memory that a large document took.
            if not reply.endswith(b"\n") or len(reply) > _LARGE_REPLY:
                self._stop()
        if reply.endswith(b"\n"):
            return reply
        if late.is_set():
            raise DocumentError(
                source, f"reading it took over {seconds} seconds. Save it anew to try again."
            )
        raise CrashError(
            source, f"the reader crashed on it (exit status {child.returncode}). Save it anew."
        )

    def _start(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._child.poll() is not None:
            self._stop()
            # -P, since a folder of documents may hold Python files that must not be imported.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _COMMAND],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=child_environment(),
                start_new_session=True,
            )
        return self._child

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            # Leaving the block closes the pipes and waits.
            with suppress(OSError), child:
                pass


def child_environment() -> dict[str, str]:
    """Let a new interpreter find the packages that this one does."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def _guard(
    child: subprocess.Popen[bytes], seconds: int, done: threading.Event, late: threading.Event
) -> None:
    # Second by second, so that time spent suspended does not count.
    if not any(done.wait(1) for _ in range(seconds)):
        late.set()
        child.kill()


def serve() -> None:
    """Be the child: answer requests until the parent goes away."""
    claim_process()
    requests = sys.stdin.buffer
    # Whatever a library prints must not pass for a reply.
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        while line := requests.readline():
            _answer(requests, replies, *json.loads(line))


def _answer(
    requests: IO[bytes],
    replies: IO[bytes],
    source: str,
    password: str | None,
    ocr: bool,
    size: int,
    seconds: int,
) -> None:
    data = requests.read(size)
    # Ends a hang that has outlived a killed parent.
    faulthandler.dump_traceback_later(2 * seconds + 60, exit=True)
    reply: str | list[Any]
    try:
        document = read_bytes(data, source, password=password, ocr=ocr)
        blocks = [(b.kind, b.text, b.page, b.start, b.end) for b in document.blocks]
        sentences = [
            (s.text, s.start, s.end, s.block, s.page, s.section) for s in document.sentences
        ]
        reply = [document.title, document.text, blocks, sentences, document.warnings]
    except LongGraphError as error:
        reply = error.reason if isinstance(error, DocumentError) else str(error)
    except Exception as error:  # noqa: BLE001 - a reader's bug must cost only this file
        reply = f"the reader failed on it ({type(error).__name__}: {error})."
    faulthandler.cancel_dump_traceback_later()
    replies.write(_line(reply))
    replies.flush()


def _line(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass") + b"\n"
