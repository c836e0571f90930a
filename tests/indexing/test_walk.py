import os
from pathlib import Path

import pytest

from longgraph.indexing.sources import is_under
from longgraph.indexing.walk import Filters, find_documents, walk


def names(**filters):
    return sorted(
        file.name for file in walk(Path("corpus"), Filters(**filters)) if not file.problem
    )


def test_hidden_files_and_indexes_are_passed_over_and_the_rest_is_accounted_for(write, caplog):
    for name in (".a.txt", ".git/b.txt", "~$c.txt", "x.hsgm", "x.hsgm-wal", "REPORT.PDF", "d.png"):
        write(f"corpus/{name}")
    os.mkfifo("corpus/pipe.txt")
    Path("corpus/self.txt").symlink_to("self.txt")
    assert find_documents(Path("corpus")) == [Path("corpus/REPORT.PDF")]
    assert [message.split(":")[0] for message in caplog.messages] == [
        f"skipped corpus/{name}" for name in ("d.png", "pipe.txt", "self.txt")
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_gitignore(write, encoding):
    for name in ("a.md", "top.txt", "build/b.txt", "sub/keep.md", "sub/c.md", "sub/top.txt"):
        write(f"corpus/{name}")
    rules = "*.md\r\n\r\n# a comment\r\n!\r\nodd\\\r\n/top.txt\r\nbuild/\r\n"
    Path("corpus/.gitignore").write_bytes(rules.encode(encoding))
    write("corpus/sub/.gitignore", "!keep.md\n")
    write("corpus/build/.gitignore", "")
    assert names() == ["sub/keep.md", "sub/top.txt"]


def test_an_empty_gitignore_ignores_nothing(write):
    write("corpus/.gitignore", "")
    write("corpus/a.txt")
    assert names() == ["a.txt"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"include": ["*.pdf"]}, ["A.PDF", "drafts/c.pdf"]),
        ({"include": ["drafts"]}, ["drafts/c.pdf", "drafts/d.txt"]),
        ({"include": ["*.pdf", "b.txt"], "exclude": ["drafts/"]}, ["A.PDF", "b.txt"]),
        ({"exclude": ["drafts/*"]}, ["A.PDF", "b.txt"]),
        ({"exclude": ["*/drafts/*"]}, ["A.PDF", "b.txt"]),
        ({"exclude": ["./corpus/b.txt", "d.txt"]}, ["A.PDF", "drafts/c.pdf"]),
    ],
)
def test_filters(write, filters, expected):
    for name in ("A.PDF", "b.txt", "drafts/c.pdf", "drafts/d.txt"):
        write(f"corpus/{name}")
    assert names(**filters) == expected


def test_links_are_followed_but_loops_end_and_real_names_win(write):
    for name in ("corpus/real/a.txt", "shelf/b.txt", "beside.txt"):
        write(name)
    links = {"alias": "real", "real/loop": "..", "up": "..", "shelf": "../shelf"}
    for name, target in links.items():
        Path("corpus", name).symlink_to(target)
    Path("shelf/back").symlink_to("../corpus")
    assert names() == ["real/a.txt", "shelf/b.txt"]


@pytest.mark.parametrize(
    ("source", "root", "expected"),
    [
        ("a/b", "a", True),
        ("ab/c", "a", False),
        ("a", ".", True),
        ("../a", ".", False),
        ("a", "..", True),
        ("../a", "..", True),
        ("../../a", "..", False),
        ("../a", "../..", True),
    ],
)
def test_is_under(source, root, expected):
    assert is_under(source, root) is expected
