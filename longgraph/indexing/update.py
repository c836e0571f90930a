"""`index`: lock, compare, read and encode, commit."""

from collections.abc import Sequence
from pathlib import Path

from longgraph.encoding.runtime import choose_runtime
from longgraph.indexing.models import Models, check_encoder
from longgraph.indexing.outcomes import Outcomes, parse_here
from longgraph.indexing.parser import Options, Parser
from longgraph.indexing.plan import Job, check_roots, make_plan
from longgraph.indexing.results import Report, skipped_files
from longgraph.indexing.walk import Filters
from longgraph.store import catalog, segments
from longgraph.store.writer import open_writer


def update(
    index: Path,
    paths: Sequence[Path],
    models: Models,
    parser: Parser,
    *,
    encoder: str | None,
    filters: Filters,
    options: Options,
    cluster: str | None,
) -> Report:
    check_roots(paths)
    if models.device != "auto":
        # A device that is not there is an error even when there is nothing to encode.
        choose_runtime(models.device, models.engine)
    with open_writer(index) as writer:
        if encoder and writer.exists:
            check_encoder(writer.db, index, encoder)
        plan = make_plan(writer.db, index, paths, filters, options)
        if writer.exists and plan.is_idle():
            writer.tidy()
            return Report(0, 0, 0, plan.unchanged, skipped_files(plan.skipped))
        from longgraph.indexing.sync import Sync

        sync = Sync(writer, plan, models, encoder)

        def known(job: Job) -> frozenset[bytes]:
            entry = plan.entries.get(job.source)
            return segments.keys(writer.db, entry.id) if entry else frozenset()

        def on_cluster(address: str) -> Outcomes:
            from longgraph.indexing.cluster import Setup, encode_on_cluster

            sync.create()
            setup = Setup(catalog.weights(writer.db), models.device, models.engine, options)
            yield from encode_on_cluster(address, plan.jobs, setup, known)

        return sync.run(on_cluster(cluster) if cluster else parse_here(plan.jobs, parser, options))
