"""Exact match and F1 of `--answer span` on newwiki, each question asked of its whole article."""

from common import cache_outputs, header, indexed, options, row

from longgraph.evaluation.answers import evaluate_answers
from longgraph.evaluation.answers_file import Line
from longgraph.training.memory_data import load_set


def main():
    arguments = options(__doc__, 300).parse_args()
    cache_outputs()
    data = load_set(arguments.data / "newwiki")
    questions = data.sample("test", arguments.count)
    lines = [Line(q.text, q.within, data.name, {"answers": list(q.answers)}) for q in questions]
    header("--answer", "Measure", "%")
    with indexed(data, data.sources(questions), arguments.work) as index:
        for kind in ("sentence", "span"):
            for measure, score in evaluate_answers(index, lines, kind).items():
                row(kind, measure, score.percent)


if __name__ == "__main__":
    main()
