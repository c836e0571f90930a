import gzip
import json

import pytest
from rouge_score.rouge_scorer import RougeScorer

from longgraph.errors import DocumentError
from longgraph.evaluation.baselines import fill, lexrank
from longgraph.evaluation.overlap import Overlap
from longgraph.evaluation.records import read_records
from longgraph.evaluation.summaries import METRICS, rouge
from longgraph.mtgnn.selection import Budget
from longgraph.mtgnn.wording import wording_of

TEXTS = [
    "The weather was mild.",
    "Dams are trapping the silt of rivers.",
    "Dams trap silt, and the dams grow old.",
    "Deltas sink without silt.",
]
SUMMARY = ["Dams trap the silt of rivers.", "So deltas sink."]
RECORD = {
    "title": "Café",
    "sections": [{"heading": "One", "text": " ".join(TEXTS)}],
    "summary": "A.",
}


def test_rouge_is_rouge_scores_own():
    scores = RougeScorer(METRICS, use_stemmer=True).score("\n".join(SUMMARY), "\n".join(TEXTS))
    expected = [100 * scores[metric].fmeasure for metric in METRICS]
    assert rouge(SUMMARY, TEXTS) == pytest.approx(expected)
    quick = Overlap(wording_of(TEXTS), " ".join(SUMMARY)).f1([0, 1, 2, 3])
    assert [100 * value for value in quick] == pytest.approx(expected[:2])


def test_the_oracle_stops_when_nothing_helps():
    overlap = Overlap(wording_of(TEXTS), " ".join(SUMMARY))
    assert (overlap.oracle(), overlap.oracle(most=1)) == ([1, 3], [1])


def test_lexrank_prefers_the_sentence_that_links_the_others():
    texts = ["Cats purr.", "Dogs bark.", "Birds sing.", "Cats, dogs, birds.", "Rain.", "Snow."]
    assert lexrank(wording_of(texts))[0] == 3


def test_baselines_keep_to_the_budget():
    assert fill([2, 1, 0, 3], TEXTS, Budget(2)) == [1, 2]
    assert fill([2, 1, 0, 3], TEXTS, Budget(words=13)) == [0, 2]


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    line = json.dumps(RECORD | {"id": "a"}, ensure_ascii=False)
    (tmp_path / "a.jsonl").write_text(line, encoding="utf-8")
    (tmp_path / "b.JSONL.GZ").write_bytes(gzip.compress(f"\ufeff\r\n{line}\r\n\r\n".encode()))
    [record] = read_records(tmp_path / "a.jsonl")
    assert list(read_records(tmp_path / "b.JSONL.GZ")) == [record]
    assert [s.text for s in record.document().sentences] == ["Café", "One", *TEXTS]


def test_cohans_files_keep_their_own_sentences(tmp_path):
    fields = {
        "article_id": "PMC1",
        "abstract_text": ["<S> mice sleep . </S>", "<S> rats too . </S>"],
        "section_names": ["results"],
        "sections": [["mice sleep . so do rats ,", "we found ."]],
    }
    (tmp_path / "val.txt").write_text(json.dumps(fields))
    [record] = read_records(tmp_path / "val.txt")
    document = record.document()
    assert record.reference() == ["mice sleep .", "rats too ."]
    slices = [document.text[s.start : s.end] for s in document.sentences]
    assert slices == [s.text for s in document.sentences] == ["results", *fields["sections"][0]]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl", json.dumps(RECORD).encode("utf-16"), "not UTF-8"),
        ("a.jsonl", b"\n{", "line 2 is not JSON"),
        ("a.jsonl", b'{"text": "No summary."}', 'line 1: a record needs "summary"'),
        ("a.jsonl", b'{"text": 3, "summary": "A."}', "line 1"),
        ("a.jsonl", b"[]", "line 1"),
        ("a.jsonl.xz", b"not compressed at all", "format"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(DocumentError, match=cause):
        list(read_records(tmp_path / name))
