"""Taking documents out of an index, and their words out of its file."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from longgraph.errors import UsageError
from longgraph.indexing.results import Report
from longgraph.indexing.sources import folder_of, is_under, source_of
from longgraph.store import catalog, changes
from longgraph.store.database import snapshot
from longgraph.store.writer import open_writer


def remove(index: Path, paths: Sequence[Path]) -> Report:
    """Remove what each path names, or nothing if one of them names nothing."""
    with snapshot(index):
        pass  # A missing or foreign file gets its message before any lock is made.
    with open_writer(index) as writer:
        # This finishes an earlier removal that was interrupted.
        writer.tidy()
        documents = catalog.entries(writer.db).keys()
        known = [*documents, *catalog.failures(writer.db)]
        chosen = {source for path in paths for source in _named_by(path, index, known)}
        writer.commit(
            [
                *(partial(changes.drop, source=source) for source in chosen),
                *(partial(changes.forget_failure, source=source) for source in chosen),
                changes.request_erasure,
            ]
        )
        writer.tidy()
    return Report(0, 0, len(documents & chosen), len(documents - chosen), ())


def _named_by(path: Path, index: Path, sources: list[str]) -> list[str]:
    """Take `path` as a file or folder from here, else as a source, else as a glob over sources."""
    root = source_of(path, folder_of(index))
    named = [source for source in sources if is_under(source, root)]
    if not named and not path.exists():
        text = path.as_posix()
        named = [source for source in sources if is_under(source, text)]
        named = named or [source for source in sources if fnmatchcase(source, text)]
    if named:
        return named
    raise UsageError(
        f"{path} is not in {index}, so nothing was removed. `longgraph status` lists what is."
    )
