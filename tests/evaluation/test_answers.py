import pytest

from longgraph.errors import UsageError
from longgraph.evaluation.answers_file import read_questions
from longgraph.evaluation.answers_metrics import evidence_recall, exact_match, word_f1


def test_evidence_recall_reads_best_first_and_cuts_at_the_budget():
    passages, evidence = [("b", 0, 30), ("a", 100, 200)], [("a", 90, 130), ("a", 120, 140)]
    recalls = [evidence_recall(passages, evidence, budget) for budget in (30, 40, 500)]
    assert recalls == [0, 10 / 50, 40 / 50]


def test_short_answers_are_scored_as_squad_scores_them():
    assert exact_match("The Eiffel Tower.", ["Paris", "eiffel tower"]) == 1
    assert exact_match("tower", ["eiffel tower"]) == 0
    assert word_f1("in early May", ["June", "May 1950"]) == pytest.approx(0.4)
    assert word_f1("", ["the"]) == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_questions_file_may_be_saved_in_any_usual_way(tmp_path, encoding):
    text = '{"question": "Où est le café?", "in": "*.pdf"}\r\n\r\n{"question": "a\u2028b"}\r\n'
    (path := tmp_path / "q.jsonl").write_bytes(text.encode(encoding))
    lines = [(line.question, line.within) for line in read_questions(path)]
    assert lines == [("Où est le café?", "*.pdf"), ("a\u2028b", None)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Who pays?", "not JSON"),
        ('["a"]', 'no "question"'),
        ('{"question": " "}', "empty"),
        ('{"question": "a", "in": ["b"]}', "one glob"),
        ('{"question": "a", "answers": "b"}', "list of strings"),
        ('{"question": "a", "evidence": [{"source": "b", "start": 5, "end": 5}]}', "before end"),
        ('{"question": "a", "evidence": ["b"]}', "before end"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "q.jsonl").write_text(f'{{"question": "fine"}}\n{line}\n')
    with pytest.raises(UsageError, match=f"line 2.*{cause}"):
        [(one.answers(), one.evidence()) for one in read_questions(path)]
