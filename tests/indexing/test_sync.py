"""An index follows its files, and does no more work than their changes call for."""

import os
import shutil
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from longgraph import DocumentError, Index, StoreError, UsageError
from longgraph.indexing import outcomes, parser, plan, sources
from longgraph.store.graph import open_graph


def counts(report):
    return astuple(report)[:4]


def held(index):
    return [document.source for document in index.status(check=True).contents]


def test_new_edited_renamed_and_deleted_files(index, write, encoded):
    for name in "abcd":
        write(f"corpus/{name}.txt")
    assert counts(index.update(["corpus"])) == (4, 0, 0, 0)
    encoded.clear()
    write("corpus/a.txt", "The tenant pays rent.")
    Path("corpus/b.txt").rename("corpus/e.txt")
    Path("corpus/c.txt").unlink()
    assert index.status().stale == ("corpus/a.txt", "corpus/b.txt", "corpus/c.txt")

    assert counts(index.update(["corpus"])) == (1, 1, 2, 1)
    assert encoded == ["The tenant pays rent."]
    assert held(index) == ["corpus/a.txt", "corpus/d.txt", "corpus/e.txt"]
    assert index.status().stale == ()


def test_unchanged_files_are_not_opened_and_the_index_is_not_written(index, write, monkeypatch):
    monkeypatch.setattr(outcomes, "settled_stamp", sources.stamp_of)
    write("corpus/a.txt")
    write("corpus/empty.txt", "")
    first = index.update("corpus")
    before = index.path.read_bytes()
    monkeypatch.delattr(outcomes, "load")
    monkeypatch.delattr(plan, "digest_of")
    second = index.update("corpus")
    assert counts(second) == (0, 0, 0, 1)
    assert second.skipped == first.skipped != ()
    assert index.path.read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["corpus", "index.hsgm"]


def test_a_touched_file_is_unchanged_and_an_edit_that_keeps_size_and_time_is_not(index, write):
    write("corpus/a.txt", "The cat.")
    index.update("corpus")
    os.utime("corpus/a.txt", ns=(5, 5))
    assert index.status().stale == ()
    assert counts(index.update("corpus")) == (0, 0, 0, 1)
    write("corpus/a.txt", "The dog.")
    os.utime("corpus/a.txt", ns=(5, 5))
    assert index.status().stale == ("corpus/a.txt",)
    assert counts(index.update("corpus")) == (0, 1, 0, 0)


@pytest.mark.parametrize("edit", ["{old}The ship.\n", "The ship.\n\n{old}"])
def test_only_changed_segments_are_encoded(index, write, encoded, edit):
    old = write("corpus/log.txt", 30)
    index.update("corpus")
    assert len(encoded) >= 20
    encoded.clear()
    write("corpus/log.txt", edit.format(old=old))
    index.update("corpus")
    assert len(encoded) == 1
    assert "The ship." in encoded[0]


def test_appended_nodes_see_the_earlier_segments(index, write, monkeypatch):
    from longgraph.hsgm.layers import WINDOW
    from longgraph.hsgm.memory import Memory

    def windowed(self, blobs):
        own = np.stack([self.local_graph(blob).vector for blob in blobs])
        return np.stack([own[max(0, i - WINDOW) : i + 1].sum(axis=0) for i in range(len(own))])

    monkeypatch.setattr(Memory, "summary_nodes", windowed)
    old = write("corpus/log.txt", 10)
    index.update("corpus")
    write("corpus/whole.txt", write("corpus/log.txt", old + old.replace("cat", "dog")))
    index.update("corpus")
    nodes = []
    for name in ("*/log.txt", "*/whole.txt"):
        with open_graph(index.path, name) as graph:
            nodes.append([stored.node for stored in graph.segments(graph.ids())])
    np.testing.assert_array_equal(*nodes)


def test_a_copy_is_not_encoded_again(index, write, encoded):
    text = write("corpus/a.txt", 3)
    index.update("corpus")
    encoded.clear()
    write("corpus/b.txt", text)
    assert counts(index.update("corpus")) == (1, 0, 0, 1)
    assert encoded == []


def test_a_copied_folder_still_works_from_anywhere(index, write, tmp_path, monkeypatch):
    write("corpus/a.txt", "The tenant pays rent.")
    index.update("corpus")
    shutil.copytree(".", tmp_path / "copy")
    shutil.rmtree("corpus")
    monkeypatch.chdir(tmp_path)
    index.path = Path("copy/index.hsgm")
    (passage,) = index.ask("Who pays rent?").passages
    assert (passage.source, passage.stale) == ("corpus/a.txt", False)
    assert counts(index.update("copy/corpus")) == (0, 0, 0, 1)


def test_every_spelling_of_a_path_names_the_same_documents(index, write):
    write("corpus/a.txt")
    write("../outside/b.txt")
    Path("../link").symlink_to(Path.cwd())
    index.update(["corpus", "../outside"])
    for path in ("./corpus/", Path("corpus").resolve(), "../link/corpus", "corpus/../corpus", "."):
        assert counts(index.update([path, "corpus/a.txt"])) == (0, 0, 0, 1)
    assert counts(index.update("..")) == (0, 0, 0, 2)
    assert held(index) == ["../outside/b.txt", "corpus/a.txt"]


def test_one_path_never_removes_another_paths_documents(index, write):
    others = ["corpus-2/a.txt", "corpus/.notes/b.txt", "../c.txt"]
    for name in (*others, "corpus/d.txt"):
        write(name)
    index.update(["corpus-2", "corpus/.notes", "../c.txt"])
    shutil.rmtree("corpus-2")
    assert counts(index.update("corpus")) == (1, 0, 0, 0)
    assert held(index) == sorted([*others, "corpus/d.txt"])


def test_a_missing_root_changes_nothing(index, write):
    write("corpus/a.txt")
    index.update("corpus")
    shutil.rmtree("corpus")
    write("more/b.txt")
    with pytest.raises(DocumentError, match="corpus: no such file or folder"):
        index.update(["more", "corpus"])
    assert held(index) == ["corpus/a.txt"]


def test_an_empty_mount_point_or_a_dead_link_is_not_a_deletion(index, write, monkeypatch):
    write("disk/a.txt")
    write("../other/b.txt")
    Path("corpus/link").symlink_to("../../other")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "ismount", lambda path: path.name == "disk")
        index.update(["disk", "corpus"])
    Path("disk/a.txt").unlink()
    shutil.rmtree("../other")
    with pytest.raises(DocumentError, match="disk that was mounted here is gone"):
        index.update("disk")
    assert [file.source for file in index.update("corpus").skipped] == ["corpus/link"]
    assert held(index) == ["corpus/link/b.txt", "disk/a.txt"]


def test_files_that_become_excluded_or_ignored_leave_the_index(index, write):
    for name in "abc":
        write(f"corpus/{name}.txt")
    index.update("corpus")
    write("corpus/.gitignore", "a.txt\n")
    assert counts(index.update("corpus", exclude="b*")) == (0, 0, 2, 1)


def test_awkward_names_stay_distinct(index, write):
    names = [
        "🐘.txt",
        "[.txt",
        "my_file.txt",
        "my-file.txt",
        "my file.txt",
        "50%'?#.txt",
        "[a].txt",
    ]
    for name in names:
        write(f"corpus/{name}")
    index.path = index.path.rename("50%25 ?#.hsgm")
    index.update("corpus")
    assert held(index) == sorted(f"corpus/{name}" for name in names)
    for name in names:
        passages = index.ask("cat", within=f"corpus/{name}").passages
        assert {passage.source for passage in passages} == {f"corpus/{name}"}


def test_a_name_that_is_not_unicode_is_reported(index, write):
    try:
        Path(os.fsdecode(b"corpus/caf\xe9.txt")).write_text("The cat.")
    except OSError:
        pytest.skip("this file system refuses such names")
    (file,) = index.update("corpus").skipped
    assert "Rename it" in file.reason
    assert index.status().skipped == (file,)


def test_bad_files_are_reported_at_every_run_until_mended(index, write):
    write("corpus/good.txt")
    write("corpus/breaks.txt")
    index.update("corpus")
    write("corpus/breaks.txt", "")
    write("corpus/photo.png")
    write("corpus/references.txt", "[1] The cat.")
    for _ in range(2):
        reasons = {file.source: file.reason for file in index.update("corpus").skipped}
        assert "empty" in reasons.pop("corpus/breaks.txt")
        assert ".png files" in reasons.pop("corpus/photo.png")
        assert "references" in reasons.pop("corpus/references.txt")
        assert (reasons, held(index)) == ({}, ["corpus/good.txt"])
    write("corpus/breaks.txt")
    Path("corpus/photo.png").unlink()
    assert counts(index.update("corpus")) == (1, 0, 0, 1)
    assert [file.source for file in index.status().skipped] == ["corpus/references.txt"]


def test_a_named_bad_file_is_an_error_once_the_rest_is_in(index, write):
    write("bad.txt", "")
    write("good.txt")
    with pytest.raises(DocumentError, match=r"bad\.txt: the file is empty"):
        index.update(["bad.txt", "good.txt"])
    assert held(index) == ["good.txt"]
    index.path = Path("new.hsgm")
    with pytest.raises(DocumentError):
        index.update("bad.txt")
    assert not index.path.exists()


def test_a_password_or_ocr_gives_files_another_try(index, write, caplog):
    write("corpus/locked.txt", "LOCKED cat.")
    write("corpus/scan.txt", "SCANNED dog.")
    write("corpus/plain.txt")
    assert len(index.update("corpus").skipped) == 1
    assert caplog.messages == ["corpus/scan.txt: page 2 has no text"]
    assert index.status().contents[1].warnings == ("page 2 has no text",)
    assert astuple(index.update("corpus", password="open", ocr=True)) == (1, 1, 0, 1, ())
    assert astuple(index.update("corpus")) == (0, 0, 0, 3, ())


def test_a_parser_that_crashes_or_fails_costs_only_its_file(index, write):
    for name, text in {"a": 1, "b": "CRASH", "c": 1, "d": "BUG", "e": 1}.items():
        write(f"corpus/{name}.txt", text)
    crashed, failed = index.update("corpus").skipped
    assert "crashed" in crashed.reason
    assert "IndexError: no such page" in failed.reason
    assert held(index) == ["corpus/a.txt", "corpus/c.txt", "corpus/e.txt"]


def test_a_parser_that_hangs_costs_only_its_file(index, write, monkeypatch):
    write("corpus/a.txt", "HANG")
    write("corpus/b.txt")
    real = parser.Parser.parse

    def parse(self, data, source, options):
        monkeypatch.setattr(parser, "BASE_SECONDS", 1 if b"HANG" in data else 300)
        return real(self, data, source, options)

    monkeypatch.setattr(parser.Parser, "parse", parse)
    (file,) = index.update("corpus").skipped
    assert (file.source, "took over" in file.reason) == ("corpus/a.txt", True)
    assert held(index) == ["corpus/b.txt"]


def test_ask_marks_passages_of_changed_and_vanished_files(index, write):
    for name in ("same", "edited", "gone"):
        write(f"corpus/{name}.txt", f"The tenant pays {name} rent.")
    index.update("corpus")
    write("corpus/edited.txt", "The dog.")
    Path("corpus/gone.txt").unlink()
    stale = {Path(one.source).stem: one.stale for one in index.ask("Who pays rent?").passages}
    assert stale == {"same": False, "edited": True, "gone": True}


@pytest.mark.parametrize("how", ["remove", "update"])
def test_dropped_words_are_gone_from_the_file(index, write, how):
    write("corpus/a.txt", 5)
    write("corpus/quagga.txt", "The zyzzyva pays rent.")
    index.update("corpus")
    assert b"zyzzyva" in index.path.read_bytes()
    if how == "update":
        Path("corpus/quagga.txt").unlink()
    report = index.remove("corpus/quagga.txt") if how == "remove" else index.update("corpus")
    assert counts(report) == (0, 0, 1, 1)
    assert b"zyzzyva" not in index.path.read_bytes()
    assert b"quagga" not in index.path.read_bytes()
    assert held(index) == ["corpus/a.txt"]


def test_remove_takes_folders_and_globs_and_is_all_or_nothing(index, write):
    for name in ("old/a", "old/b", "older", "x1", "x2"):
        write(f"corpus/{name}.txt")
    index.update("corpus")
    with pytest.raises(UsageError, match=r"nowhere is not in index\.hsgm"):
        index.remove(["corpus/old", "nowhere"])
    assert index.remove(["corpus/old", "*/x?.txt"]).removed == 4
    assert held(index) == ["corpus/older.txt"]
    assert Path("corpus/old/a.txt").exists()


def test_another_encoder_is_refused(index, write, tiny_encoder):
    write("corpus/a.txt")
    before = index.path.read_bytes()
    with pytest.raises(UsageError, match=r"was built with the encoder .* not other/encoder"):
        index.update("corpus", encoder="other/encoder")
    assert index.path.read_bytes() == before
    assert index.update("corpus", encoder=os.path.relpath(tiny_encoder)).added == 1


def test_an_index_needs_none_of_the_shipped_weights(index, write, monkeypatch):
    monkeypatch.delattr("longgraph.hsgm.memory.shipped_model")
    write("corpus/a.txt", "The tenant pays rent.")
    with Index(index.path) as cold:
        cold.update("corpus")
        assert cold.ask("Who pays rent?").passages[0].text == "The tenant pays rent."


def test_requests_that_cannot_be_met(index, write):
    with pytest.raises(UsageError, match="holds no documents"):
        index.ask("Why?")
    write("corpus/a.txt")
    index.update("corpus")
    with pytest.raises(UsageError, match=r"no document matches 'a\.txt'.*corpus/a\.txt"):
        index.ask("Why?", within="a.txt")
    with pytest.raises(UsageError, match="empty"):
        index.update([""])
    with pytest.raises(DocumentError, match="this is an index"):
        index.update(["index.hsgm", "corpus"])
    missing = Index("missing.hsgm")
    for call in (lambda: missing.ask("Why?"), missing.status, lambda: missing.remove("corpus")):
        with pytest.raises(StoreError, match="no such index"):
            call()
    for place in ("corpus", "nowhere/index.hsgm"):
        with pytest.raises(StoreError, match="Name the index's file"):
            Index(place).update("corpus")
    assert sorted(path.name for path in Path().iterdir()) == ["corpus", "index.hsgm"]
