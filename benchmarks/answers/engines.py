"""What the int8 ONNX engine costs in evidence recall, against torch in float32."""

import numpy as np
from common import ask, cache_outputs, extents, header, indexed, margin, options, pair, recalls, row

from longgraph.training.memory_data import load_set

SETS = ("contractnli", "fairytaleqa", "newwiki")


def main():
    arguments = options(__doc__, 25).parse_args()
    cache_outputs()
    recall, firsts = {"torch": [], "onnx": []}, {"torch": [], "onnx": []}
    for name in SETS:
        data = load_set(arguments.data / name)
        questions = data.cheap_sample("dev", arguments.count)
        for engine, rows in recall.items():
            folder = arguments.work / engine
            with indexed(data, data.sources(questions), folder, engine=engine) as index:
                replies = [ask(index, question) for question in questions]
            rows.append(recalls(questions, map(extents, replies)))
            firsts[engine] += [reply.passages[0].sentence.text for reply in replies]
    gaps = [a - b for a, b in zip(recall["onnx"], recall["torch"], strict=True)]
    means = [np.mean([rows.mean(0) for rows in each], 0) for each in (*recall.values(), gaps)]
    same = np.equal(*map(np.array, firsts.values()))
    header("Questions", *recall, "Difference", "Same best sentence")
    gap = f"{pair(means[2], '+')} (± {pair(margin(gaps))})"
    row(len(same), pair(means[0]), pair(means[1]), gap, f"{same.mean():.0%}")


if __name__ == "__main__":
    main()
