"""Measure PDF reading against truth taken from publishers' XML or authors' LaTeX.

    python benchmarks/reading.py FOLDER

FOLDER holds NAME.pdf beside NAME.truth.json: {"title", "abstract", "headings", "paragraphs"}.
"""

import argparse
import json
import re
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import pypdfium2

from longgraph.reading.files import read
from longgraph.reading.sentences import split_sentences

RUN = 25
MARK = re.compile(r"\[(?:MATH|CITE|REF)\]")


@dataclass(frozen=True)
class Score:
    recall: float
    noise: float
    abstract: bool | None
    title: bool
    headings: float | None


def fold(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def truth_sentences(truth):
    """Split by a plain rule, so that the measure owes nothing to the splitter under test."""
    return [
        sentence
        for paragraph in truth["paragraphs"]
        for sentence in re.split(r"(?<=[.!?])\s+(?=[A-Z])", paragraph)
        if len(sentence.split()) >= 6 and not MARK.search(sentence)
    ]


def runs_of(text):
    folded = fold(MARK.sub("", text))
    return {folded[i : i + RUN] for i in range(len(folded) - RUN + 1)}


def truth_runs(truth):
    return runs_of(" ".join(truth["paragraphs"]))


def uncovered(text, runs):
    """Count the characters that lie in none of the runs."""
    count = reach = 0
    for i in range(len(text)):
        if text[i : i + RUN] in runs:
            reach = i + RUN
        count += i >= reach
    return count


def score(truth, blocks):
    def text(kind):
        return "".join(fold(block.text) for block in blocks if block.kind == kind)

    def named(expected, found):
        return all(fold(piece) in found for piece in MARK.split(expected))

    body = text("body")
    abstract = None
    if expected := fold(MARK.sub("", truth["abstract"])):
        found = text("abstract")
        missed = uncovered(expected, runs_of(found)) / len(expected)
        abstract = missed < 0.2 and len(found) < 1.5 * len(expected)
    headings = text("heading")
    return Score(
        mean(fold(sentence) in body for sentence in truth_sentences(truth)),
        uncovered(body, truth_runs(truth)) / max(len(body), 1),
        abstract,
        named(truth["title"], text("title")),
        mean(named(one, headings) for one in truth["headings"]) if truth["headings"] else None,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    split_sentences("Load spaCy. Its import is not reading time.")
    scores, pages, seconds = [], 0, 0.0
    print("| Paper | Recall | Noise | Abstract | Title | Headings |")
    print("| --- | --: | --: | --- | --- | --: |")
    for path in sorted(folder.glob("*.truth.json")):
        name = path.name.removesuffix(".truth.json")
        started = time.process_time()
        document = read(folder / f"{name}.pdf")
        seconds += time.process_time() - started
        pages += len(pypdfium2.PdfDocument(folder / f"{name}.pdf"))
        one = score(json.loads(path.read_bytes()), document.blocks)
        scores.append(one)
        said = {True: "yes", False: "no", None: ""}
        headings = "" if one.headings is None else f"{one.headings:.0%}"
        print(
            f"| {name} | {one.recall:.1%} | {one.noise:.1%} | {said[one.abstract]} "
            f"| {said[one.title]} | {headings} |"
        )
    abstracts = [one.abstract for one in scores if one.abstract is not None]
    print(
        f"| Mean | {mean(one.recall for one in scores):.1%} "
        f"| {mean(one.noise for one in scores):.1%} | {sum(abstracts)} of {len(abstracts)} "
        f"| {sum(one.title for one in scores)} of {len(scores)} "
        f"| {mean(one.headings for one in scores if one.headings is not None):.0%} |"
    )
    print(f"\n{pages} pages, {pages / seconds:.0f} a CPU second")


if __name__ == "__main__":
    main()
