"""Gives the parser's child process a reader of .txt files that starts at once and fails on cue.

The real one takes seconds to import spaCy, and these tests start dozens. Other formats stay real.
"""

import os
import re
import signal
import sys
import threading


def install():
    from longgraph.document import Block, Document, Sentence
    from longgraph.reading import files

    real = files.read_bytes

    def read_bytes(data, source, *, password=None, ocr=False):
        if not source.endswith(".txt") or not data.strip():
            return real(data, source, password=password, ocr=ocr)
        text = data.decode()
        if "CRASH" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        if "HANG" in text:
            threading.Event().wait()
        if "BUG" in text:
            raise IndexError("no such page")
        if "LOCKED" in text and password != "open":
            raise files.DocumentError(source, "it needs a password.")
        print("a library's chatter")
        blocks, sentences = [], []
        for paragraph in re.finditer(r".+", text):
            kind = "reference" if paragraph[0].startswith("[") else "body"
            for found in re.compile(r"\S[^.]*\.?").finditer(text, *paragraph.span()):
                sentences.append(Sentence(found[0], *found.span(), len(blocks)))
            blocks.append(Block(kind, paragraph[0], None, *paragraph.span()))
        warnings = ("page 2 has no text",) if "SCANNED" in text and not ocr else ()
        return Document(source, None, text, tuple(blocks), tuple(sentences), warnings)

    files.read_bytes = read_bytes


if "longgraph.indexing.parser" in sys.orig_argv[-1]:
    install()
