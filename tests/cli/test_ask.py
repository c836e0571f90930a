"""`ask` and `evaluate answers` with the real models and the shipped weights."""

import json
import subprocess
import sys

import pytest

from longgraph import Index

LEASE = """Lease of 4 Mill Lane

1. Rent

The rent is 950 pounds a month. It falls due on the first working day of each month, and is paid by
bank transfer to the account that the landlord names in writing.

2. Repairs

The landlord shall keep the roof, the drains and the boiler in working order. The tenant replaces
light bulbs and smoke alarm batteries, and keeps the garden free of weeds.

3. Animals

No dog or cat may be kept at the property without written consent.
"""
FILES = {
    "lease.txt": LEASE,
    "film.txt": "The Salt Orchard\n\nThe Salt Orchard is a 1998 drama film directed by Ines Varga. "
    "It follows a family of beekeepers through one dry summer.\n",
    "varga.txt": "Ines Varga\n\nInes Varga grew up in Szeged, where she was born in 1961. "
    "She studied painting before she turned to the theatre.\n",
    "holm.txt": "Piet Holm\n\nPiet Holm is a film director who was born in Aarhus in 1955. "
    "He is known for his documentaries about the sea.\n",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asked")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Index(folder / "index.hsgm") as made:
        made.update(folder)
    return folder / "index.hsgm"


def write_lines(path, *lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_a_paraphrase_is_answered_without_heavy_imports(index):
    command = ["-X", "importtime", "-m", "longgraph", "ask", index, "Who fixes a broken boiler?"]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    answer, cited = done.stdout.splitlines()[:2]
    assert answer == "The landlord shall keep the roof, the drains and the boiler in working order."
    assert cited == "lease.txt · 2. Repairs"
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "dgl", "spacy"}


def test_a_two_hop_question_gets_both_documents(cli, index):
    question = "Where was the director of The Salt Orchard born?"
    reply = json.loads(cli("ask", index, question, "--top", 2, "--json").stdout)
    assert {passage["source"] for passage in reply["passages"]} == {"film.txt", "varga.txt"}


@pytest.mark.parametrize("flags", [[], ["--no-rerank"]])
def test_a_foreign_question_exits_1_and_still_shows_passages(cli, index, flags):
    result = cli("ask", index, "Which enzyme unwinds DNA during replication?", *flags)
    assert result.exit_code == 1
    assert result.stdout.startswith("Not in these documents.")
    assert "[1] " in result.stdout


def test_a_questions_file_gives_one_line_each_within_its_glob(cli, index, tmp_path):
    lines = [{"question": "born", "in": name} for name in ("holm*", "varga.txt", "lease.txt")]
    result = cli("ask", index, "--questions", write_lines(tmp_path / "q", *lines), "--json")
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert [reply["passages"][0]["source"][:4] for reply in replies] == ["holm", "varg", "leas"]
    assert (result.exit_code, [reply["found"] for reply in replies]) == (0, [True, True, False])


def test_without_a_question_it_reads_them_from_standard_input(cli, index):
    result = cli("ask", index, "--top", 1, "--explain", stdin="How much is the rent?\n\nAarhus\n")
    assert result.stdout.startswith("? How much is the rent?\nThe rent is 950 pounds a month.")
    assert result.stdout.count("path: question → ") == 2


def test_bad_usage_exits_2_and_creates_nothing(cli, index, tmp_path):
    for arguments in (
        [index, " "],
        [index, "rent", "--questions", "q.jsonl"],
        [index, "rent", "--generator", "some/model"],
        [index, "--questions", tmp_path / "missing.jsonl"],
        [tmp_path / "missing.hsgm", "rent"],
        [tmp_path / "missing.hsgm"],
    ):
        result = cli("ask", *arguments)
        assert (result.exit_code, result.stdout, result.stderr[:6]) == (2, "", "error:")
    assert not list(tmp_path.iterdir())


def test_evaluate_scores_each_line_by_what_it_has(cli, index, tmp_path):
    start = LEASE.index("950")
    evidence = [{"source": "lease.txt", "start": start, "end": start + 10}]
    path = write_lines(
        tmp_path / "q.jsonl",
        {"question": "How much is the rent?", "evidence": evidence, "answers": ["950 pounds"]},
        {"question": "Where was Piet Holm born?", "answers": ["Oslo"]},
        {"question": "Which enzyme unwinds DNA?", "answerable": False},
    )
    scores = json.loads(cli("evaluate", "answers", index, path, "--json").stdout)
    assert scores["recall_1200"] == scores["refused"] == {"percent": 100, "questions": 1}
    assert scores["answer_in_sentence"] == {"percent": 50, "questions": 2}
