"""torch modules as ONNX: compiled on first use, cached, and run without torch afterwards."""

import hashlib
import logging
import shutil
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import onnxruntime

from longgraph.encoding.runtime import cache_folder
from longgraph.errors import ModelError
from longgraph.progress import task

if TYPE_CHECKING:
    from torch import Tensor, nn

OPSET = 18
_GRAPH, _WEIGHTS = "graph.onnx", "graph.weights"


class CompileError(ModelError):
    """A module has no faithful ONNX form. It can still run on torch."""


def compiled_session(
    label: str, key: Sequence[str | bytes], export: Callable[[Path], None]
) -> onnxruntime.InferenceSession:
    """Load the model that `export` writes, calling it only if the cache has none for `key`.

    `key` must change with the weights and with the code that is traced. The session uses one
    thread, and may be called from several.
    """
    identity = repr([*key, OPSET, onnxruntime.__version__]).encode()
    folder = cache_folder() / "compiled" / hashlib.sha256(identity).hexdigest()[:32]
    try:
        if folder.exists():
            try:
                return load_session(folder / _GRAPH)
            except CompileError:
                shutil.rmtree(folder, ignore_errors=True)
        _compile(label, folder, export)
    except OSError as error:
        raise ModelError(
            f"cannot write to the cache {folder.parent} ({error.strerror or error}); "
            "set LONGGRAPH_CACHE to a folder that can be written"
        ) from error
    return load_session(folder / _GRAPH)


def _compile(label: str, folder: Path, export: Callable[[Path], None]) -> None:
    import onnx
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with task(f"Compiling {label} (first use only)"), FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        with TemporaryDirectory(dir=folder.parent) as scratch:
            draft, finished = Path(scratch, "draft.onnx"), Path(scratch, "finished")
            # The exporter and the optimizer log through the root logger as well as their own.
            silenced = logging.root.manager.disable
            logging.disable(logging.CRITICAL)
            try:
                with warnings.catch_warnings(action="ignore"):
                    export(draft)
            except (ModelError, OSError):
                raise
            except Exception as error:  # Tracing fails in as many ways as there are models.
                raise CompileError(f"{label} cannot be compiled: {error!r:.160}") from error
            finally:
                logging.disable(silenced)
            finished.mkdir()
            # Weights in a file of their own are mapped, not read: of a vocabulary's vectors,
            # which are most of a small model, a question touches only a few.
            onnx.save(
                onnx.load(draft), finished / _GRAPH, save_as_external_data=True, location=_WEIGHTS
            )
            finished.rename(folder)


def load_session(path: Path) -> onnxruntime.InferenceSession:
    """Open an ONNX file on one CPU thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Every input has another length, so a memory plan is never used twice.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise CompileError(f"{path} cannot be loaded: {error!r:.160}") from error


def export_module(
    module: "nn.Module", example: "Mapping[str, Tensor]", outputs: Sequence[str], path: Path
) -> None:
    """Trace `module(*example.values())` into `path`. Every axis of every input may vary."""
    import torch

    axes: dict[str, Any] = {
        name: {axis: f"{name}_{axis}" for axis in range(tensor.ndim)}
        for name, tensor in example.items()
    }
    with torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            str(path),
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            # The tracer takes two seconds, and ONNX Runtime's fusions know the graphs it writes.
            dynamo=False,
        )
