"""What `longgraph info` finds out, and how it shows it."""

import platform
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from rich.filesize import decimal
from rich.text import Text

from longgraph import __version__
from longgraph.encoding import hub
from longgraph.encoding.runtime import Runtime, cache_folder, core_count
from longgraph.views.plain import safe
from longgraph.views.terminal import console

_PACKAGES = ("torch", "dgl", "onnxruntime", "transformers", "numpy", "spacy", "pypdfium2")
_EXTRAS = {"cluster": "distributed", "mcp": "mcp", "ocr": "rapidocr"}
_MODELS = {
    "encoder": hub.ENCODER,
    "reranker": hub.RERANKER,
    "reader": hub.READER,
    "generator": hub.GENERATOR,
}


@dataclass(frozen=True, slots=True)
class ModelFiles:
    """A default model. It has no `folder` until it is downloaded."""

    role: str
    name: str
    folder: str | None


@dataclass(frozen=True, slots=True)
class Installation:
    """The field names are those of the JSON. A package that is not installed has no version."""

    version: str
    python: str
    platform: str
    packages: dict[str, str | None]
    extras: tuple[str, ...]
    device: str
    engine: str
    cores: int
    cache: str
    cache_bytes: int
    models: tuple[ModelFiles, ...]


def inspect_installation(runtime: Runtime) -> Installation:
    """Look at this machine, without loading or downloading a model."""
    return Installation(
        version=__version__,
        python=platform.python_version(),
        platform=platform.platform(),
        packages={name: _version(name) for name in _PACKAGES} | {"sqlite": sqlite3.sqlite_version},
        extras=tuple(extra for extra, package in _EXTRAS.items() if _version(package)),
        device=runtime.device,
        engine=runtime.engine,
        cores=core_count(),
        cache=str(cache_folder()),
        cache_bytes=_size(cache_folder()),
        models=tuple(
            ModelFiles(role, name, str(found.folder) if (found := hub.find(name)) else None)
            for role, name in _MODELS.items()
        ),
    )


def print_installation(found: Installation) -> None:
    """Print one fact a line."""
    facts = {
        "longgraph": found.version,
        "python": f"{found.python} on {found.platform}",
        **{name: version or "not installed" for name, version in found.packages.items()},
        "extras": ", ".join(found.extras) or "none",
        "device": found.device,
        "engine": found.engine,
        "cores": str(found.cores),
        "cache": f"{found.cache}, {decimal(found.cache_bytes)}",
        **{
            model.role: f"{model.name}, {'on disk' if model.folder else 'not downloaded'}"
            for model in found.models
        },
    }
    for name, fact in facts.items():
        console().print(Text.assemble((f"{name:14}", "dim"), safe(fact)), soft_wrap=True)


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        # Another run may be compiling, and its drafts come and go.
        with suppress(OSError):
            total += path.stat().st_size * path.is_file()
    return total
