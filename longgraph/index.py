"""`longgraph.Index`. Each method imports its own work, so that none pays for another's."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from longgraph.encoding.runtime import Device, Engine
from longgraph.errors import UsageError
from longgraph.indexing.models import Models
from longgraph.indexing.sources import folder_of, is_stale
from longgraph.store import catalog
from longgraph.store.database import snapshot

if TYPE_CHECKING:
    from longgraph.hsgm.results import Answer, AnswerKind
    from longgraph.indexing.parser import Parser
    from longgraph.indexing.results import Report, Status
    from longgraph.store.graph import NodeCache

StrPath = str | os.PathLike[str]


class Index:
    """An index file, and the models that search it.

    Models load when first needed and stay until the `with` block ends. The file is open only
    during a call, and each call sees the latest commit. Only `update` creates it.
    """

    def __init__(self, path: StrPath, device: Device = "auto", engine: Engine = "auto") -> None:
        self.path = Path(path)
        self._models = Models(device, engine)
        self._parser: Parser | None = None
        self._nodes: NodeCache = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._parser:
            self._parser.close()
        self._models = Models(self._models.device, self._models.engine)
        self._nodes = {}

    def update(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        encoder: str | None = None,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        password: str | None = None,
        ocr: bool = False,
        cluster: str | None = None,
    ) -> "Report":
        """Bring the index up to date with some files and folders.

        A bad file in a folder is reported as skipped. A bad file named in `paths` raises
        DocumentError, once the others are in.
        """
        from longgraph.indexing.parser import Options, Parser
        from longgraph.indexing.update import update
        from longgraph.indexing.walk import Filters

        self._parser = self._parser or Parser()
        return update(
            self.path,
            _paths(paths),
            self._models,
            self._parser,
            encoder=encoder,
            filters=Filters(_globs(include), _globs(exclude)),
            options=Options(password, ocr),
            cluster=cluster,
        )

    def remove(self, paths: StrPath | Iterable[StrPath]) -> "Report":
        """Drop the documents of some files, folders or globs, and erase their text."""
        from longgraph.indexing.removal import remove

        return remove(self.path, _paths(paths))

    def ask(
        self,
        question: str,
        top: int = 5,
        within: str | None = None,
        *,
        answer: "AnswerKind" = "sentence",
        rerank: bool = True,
        explain: bool = False,
        generator: str | None = None,
    ) -> "Answer":
        """Answer from all documents, or from those whose source matches the glob `within`."""
        from longgraph.store.graph import StoredGraph

        with snapshot(self.path) as db:
            graph = StoredGraph(db, within, self._nodes)
            result = self._models.answerer(db).ask(
                graph,
                question,
                top,
                answer=answer,
                rerank=rerank,
                explain=explain,
                generator=generator,
            )
            cited = catalog.entries(db, {passage.source for passage in result.passages})
        folder = folder_of(self.path)
        stale = {source: is_stale(entry.origin, folder) for source, entry in cited.items()}
        passages = (
            replace(passage, stale=stale.get(passage.source, True)) for passage in result.passages
        )
        return replace(result, passages=tuple(passages))

    def status(self, check: bool = False) -> "Status":
        """Describe the index. With `check`, read all of it and raise StoreError if damaged."""
        from longgraph.indexing.status import status_of

        return status_of(self.path, check)


def _paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    # An empty string, as from an unset shell variable, would mean the current folder.
    if not given or "" in given:
        raise UsageError("a path is empty or missing. Name a file or a folder.")
    return [Path(path) for path in given]


def _globs(globs: Iterable[str]) -> list[str]:
    return [globs] if isinstance(globs, str) else list(globs)
