"""Where models run and where compiled ones are kept, decided without importing torch."""

import ctypes
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from longgraph.errors import ModelError, UsageError

Device = Literal["auto", "cpu", "cuda"]
Engine = Literal["auto", "torch", "onnx"]


@dataclass(frozen=True, slots=True)
class Runtime:
    """A device and an engine that can run on it."""

    device: Literal["cpu", "cuda"]
    engine: Literal["torch", "onnx"]


def choose_runtime(device: Device = "auto", engine: Engine = "auto") -> Runtime:
    """Resolve `auto`: torch on a usable GPU, else ONNX on the CPU."""
    for option, value, valid in (("device", device, Device), ("engine", engine, Engine)):
        if value not in get_args(valid):
            raise UsageError(f"{value!r} is no {option}; use one of {', '.join(get_args(valid))}")
    if device == "cuda" and engine == "onnx":
        raise UsageError("the onnx engine runs on the CPU only; use --engine torch with cuda")
    if device != "cpu" and engine != "onnx" and _has_driver() and _torch_sees_gpu():
        return Runtime("cuda", "torch")
    if device == "cuda":
        cause = "this build of torch cannot use it" if _has_driver() else "no NVIDIA GPU was found"
        raise ModelError(f"cuda was asked for, but {cause}; use --device cpu")
    return Runtime("cpu", "torch" if engine == "torch" else "onnx")


def _has_driver() -> bool:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)


def _torch_sees_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


def core_count() -> int:
    """Count the cores that this process may use: its affinity, CPU quota and OMP_NUM_THREADS."""
    limits = [os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        limits.append(int(threads))
    if (cgroup := Path("/sys/fs/cgroup/cpu.max")).is_file():
        quota, period = cgroup.read_text().split()
        if quota != "max":
            limits.append(-(-int(quota) // int(period)))
    return max(1, min(limits))


def cache_folder() -> Path:
    """Return the folder for compiled models and training caches. It may not exist yet."""
    if folder := os.environ.get("LONGGRAPH_CACHE"):
        return Path(folder).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("longgraph", appauthor=False)
