"""Indexes that released versions wrote must open, answer and grow, with the real models."""

import lzma
import shutil
from pathlib import Path

import pytest

from longgraph import Index

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("version", ["0.1.0"])
def test_a_released_index_still_works(version, tmp_path):
    corpus = shutil.copytree(RELEASED / "corpus", tmp_path / "corpus")
    path = tmp_path / "index.hsgm"
    path.write_bytes(lzma.decompress((RELEASED / f"{version}.hsgm.xz").read_bytes()))
    with Index(path) as index:
        before = index.status(check=True)
        assert (before.documents, before.stale) == (2, ())
        answer = index.ask("How much notice ends the lease?").answer
        assert "ninety days' notice" in answer.text
        assert (answer.source, answer.section) == ("corpus/lease.md", "Ending the lease")

        (corpus / "lease.md").unlink()
        (corpus / "otters.txt").write_text("The otters raise their cubs under the old bridge.")
        report = index.update(corpus)
        assert (report.added, report.removed, report.unchanged) == (1, 1, 1)
        assert index.status(check=True).weights == before.weights
        assert "sixty-two" in index.ask("How many nests did the colony have?").answer.text
        assert "old bridge" in index.ask("Where do otters raise cubs?").answer.text
