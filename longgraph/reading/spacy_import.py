"""Importing spaCy without torch, which it loads whenever it can and which triples the time."""

import sys
from importlib import import_module

_own_process = False


def claim_process() -> None:
    """Declare that only longgraph runs here, so nobody will want spaCy's torch wrappers."""
    global _own_process
    _own_process = True


def import_spacy() -> None:
    """Import spaCy, hiding torch from it meanwhile if the process is longgraph's own."""
    if _own_process and "torch" not in sys.modules and "spacy" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("spacy")
        finally:
            del sys.modules["torch"]
