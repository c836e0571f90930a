"""Writing a file that the user named: all of it or none, and never over what was read."""

import os
import secrets
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from longgraph.errors import UsageError

HTML_SUFFIXES = (".html", ".htm")


def check_output(output: Path, suffixes: Sequence[str], source: str) -> None:
    """Refuse an output that cannot be written, or that is `source` under any name."""
    if output.suffix.lower() not in suffixes:
        raise UsageError(f"{output}: the name must end in one of {', '.join(suffixes)}")
    target = _target(output)
    if target.exists() and not target.is_file():
        raise UsageError(f"{output} is not an ordinary file. Choose another name.")
    if not target.parent.is_dir():
        raise UsageError(f"{output}: there is no folder {target.parent}. Create it first.")
    if not all(os.access(path, os.W_OK) for path in (target.parent, target) if path.exists()):
        raise UsageError(f"{output} cannot be written: permission denied. Choose another place.")
    # A missing source is for its reader to report.
    with suppress(OSError):
        original = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        if os.path.samestat(original, target.stat()):
            raise UsageError(f"{output} is the input, which is never changed. Choose another name.")


def write_output(output: Path, content: bytes) -> None:
    """Replace the file in one step, keeping its permissions."""
    target = _target(output)
    draft = target.with_name(f".longgraph-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
        draft.replace(target)
    except OSError as error:
        raise UsageError(f"{output} cannot be written: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def _target(output: Path) -> Path:
    # Path.resolve raises on a loop of links.
    return Path(os.path.realpath(output))
