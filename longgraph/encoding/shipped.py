"""The trained weights that come with longgraph."""

from pathlib import Path


def shipped_model(name: str) -> Path:
    """Return a model's folder: beside the package in a checkout, inside it in a wheel."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "models" / name
    return installed if installed.is_dir() else package.parent / "models" / name
