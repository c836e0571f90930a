"""Summarize and query long documents on your own machine.

The names in `__all__` are the public interface. Every submodule is internal.
"""

import logging
import os
import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

from longgraph.errors import DocumentError, LongGraphError, ModelError, StoreError, UsageError

if TYPE_CHECKING:
    from longgraph.index import Index
    from longgraph.reading.files import read
    from longgraph.summaries import summarize

__version__ = "0.1.0"
__all__ = [
    "DocumentError",
    "Index",
    "LongGraphError",
    "ModelError",
    "StoreError",
    "UsageError",
    "read",
    "summarize",
]
_LAZY = {"Index": "index", "read": "reading.files", "summarize": "summaries"}

# ONNX Runtime's official builds report usage to Microsoft unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# Some BLAS kernels set this flag on finite numbers, with a finite result.
warnings.filterwarnings("ignore", "invalid value encountered in matmul", module=r"longgraph\.")
logging.getLogger("longgraph").addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'longgraph' has no attribute {name!r}")
    return getattr(import_module(f"longgraph.{_LAZY[name]}"), name)
