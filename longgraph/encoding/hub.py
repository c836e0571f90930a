"""Finding a pretrained model's files: in a local folder, in the cache, or by downloading."""

import hashlib
import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from longgraph.errors import ModelError
from longgraph.progress import Advance, task

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "distilbert/distilbert-base-cased-distilled-squad"
GENERATOR = "google/flan-t5-base"
# The shipped weights were trained on these models' outputs, so they must not move.
_REVISIONS = {
    ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    READER: "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
}
# Neither pickled weights nor code: loading a model runs nothing that came with it.
_WANTED = ["*.json", "*.safetensors", "vocab.txt", "merges.txt", "*.model"]
_UNWANTED = ["onnx/*", "openvino/*", "coreml/*"]


@dataclass(frozen=True, slots=True)
class Pretrained:
    """A model on disk. `fetch(name, revision)` finds the same one again."""

    name: str
    revision: str
    folder: Path

    def settings(self, file: str) -> Any:
        """Read one of the model's JSON files; an absent one is empty."""
        path = self.folder / file
        try:
            return json.loads(path.read_bytes()) if path.is_file() else {}
        except ValueError as error:
            raise ModelError(f"{path} is not JSON ({error}); get the model again") from error

    def fingerprint(self) -> str:
        """Identify the weights and configuration without reading them."""
        files = [self.folder / "config.json", *sorted(self.folder.glob("*.safetensors"))]
        return repr([(file.resolve(), file.stat().st_size, file.stat().st_mtime) for file in files])


def fetch(name: str, revision: str | None = None) -> Pretrained:
    """Find a model by its folder or its Hugging Face name. Only a missing one is downloaded."""
    if found := find(name, revision):
        return found
    folder = _download(name, revision or _REVISIONS.get(name))
    return Pretrained(name, folder.name, folder)


def find(name: str, revision: str | None = None) -> Pretrained | None:
    """Return a model if it is on this machine already."""
    if Path(name).is_dir():
        return _local(Path(name).resolve(), revision)
    if Path(name).is_absolute() or name.startswith("."):
        raise ModelError(f"the model folder {name} does not exist")
    revision = revision or _REVISIONS.get(name)
    if (copies := os.environ.get("LONGGRAPH_MODELS")) and _is_whole(Path(copies, name)):
        return Pretrained(name, revision or _digest(Path(copies, name)), Path(copies, name))
    folder = _cached(name, revision)
    return Pretrained(name, folder.name, folder) if folder else None


def _is_whole(folder: Path) -> bool:
    vocabularies = ("tokenizer.json", "vocab.*", "*.model")
    return (
        (folder / "config.json").is_file()
        and any(folder.glob("*.safetensors"))
        and any(any(folder.glob(pattern)) for pattern in vocabularies)
    )


def _digest(folder: Path) -> str:
    digests = []
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return hashlib.sha256(b"".join(digests)).hexdigest()[:40]


def _local(folder: Path, revision: str | None) -> Pretrained:
    if not _is_whole(folder):
        raise ModelError(
            f"{folder} is not a model folder: it needs config.json, a tokenizer and weights "
            "in safetensors format"
        )
    digest = _digest(folder)
    if revision not in (None, digest):
        raise ModelError(f"the weights in {folder} have changed; put the earlier ones back")
    return Pretrained(str(folder), digest, folder)


def _cached(name: str, revision: str | None) -> Path | None:
    # The cache's layout is documented, and the client that reads it takes 0.4 s to import.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    if revision is None and (main := repository / "refs" / "main").is_file():
        revision = main.read_text().strip()
    if revision and _is_whole(folder := repository / "snapshots" / revision):
        return folder
    return None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        with task(f"Downloading {name}", total=1) as advance:
            # The weights come last, so that a cache that has them has everything else too.
            for unwanted in ([*_UNWANTED, "model*.safetensors"], _UNWANTED):
                folder = snapshot_download(
                    name,
                    revision=revision,
                    allow_patterns=_WANTED,
                    ignore_patterns=unwanted,
                    tqdm_class=_bar(advance if unwanted is _UNWANTED else lambda share: None),
                )
    except Exception as error:  # The client raises its HTTP and transfer libraries' own errors.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160]
        raise ModelError(
            f"could not download the model {name} ({cause}). Check the name and the connection, "
            f"or copy its files into the local folder FOLDER/{name} and set LONGGRAPH_MODELS=FOLDER"
        ) from error
    if not _is_whole(Path(folder)):
        raise ModelError(f"the model {name} lacks a tokenizer or weights in safetensors format")
    return Path(folder)


def _bar(advance: Advance) -> Any:
    """Return a tqdm class that prints nothing and reports the share of bytes that arrived."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc,type-arg,unused-ignore]
        reported = 0.0

        def display(self, *args: Any, **kwargs: Any) -> bool:
            if self.unit == "B" and self.total and (share := self.n / self.total) > Bar.reported:
                advance(share - Bar.reported)
                Bar.reported = share
            return False

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            kwargs.pop("name", None)
            super().__init__(*args, **{**kwargs, "disable": False, "leave": False})

    return Bar
