"""torch modules as ONNX: compiled on first use, cached, and run without torch afterwards."""

import hashlib
import logging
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
    path = cache_folder() / "compiled" / f"{hashlib.sha256(identity).hexdigest()[:32]}.onnx"
    try:
        if path.exists():
            try:
                return load_session(path)
            except CompileError:
                path.unlink(missing_ok=True)
        _compile(label, path, export)
    except OSError as error:
        raise ModelError(
            f"cannot write to the cache {path.parent} ({error.strerror or error}); "
            "set LONGGRAPH_CACHE to a folder that can be written"
        ) from error
    return load_session(path)


def _compile(label: str, path: Path, export: Callable[[Path], None]) -> None:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with task(f"Compiling {label} (first use only)"), FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        with TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, "model.onnx")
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
            draft.replace(path)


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
