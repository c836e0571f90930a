"""What an index holds, and how far that is from the files on disk. Nothing heavy is imported."""

from pathlib import Path

from longgraph.indexing.results import Listing, Status, skipped_files
from longgraph.indexing.sources import folder_of, is_stale
from longgraph.store import catalog
from longgraph.store.database import format_of, snapshot


def status_of(index: Path, check: bool) -> Status:
    with snapshot(index) as db:
        if check:
            from longgraph.store.check import verify

            verify(db)
        version = format_of(db)
        encoder, revision, weights, segments = (
            catalog.setting(db, name) for name in ("encoder", "revision", "weights", "segments")
        )
        (size,) = db.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
        entries, failures = catalog.entries(db), catalog.failures(db)
    folder = folder_of(index)
    return Status(
        format=version,
        encoder=encoder,
        revision=revision,
        weights=weights,
        bytes=size,
        characters=sum(entry.characters for entry in entries.values()),
        documents=len(entries),
        segments=segments,
        stale=tuple(source for source, entry in entries.items() if is_stale(entry.origin, folder)),
        skipped=skipped_files(failures),
        contents=tuple(
            Listing(source, entry.title, entry.segments, entry.warnings)
            for source, entry in entries.items()
        ),
    )
