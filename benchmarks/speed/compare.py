"""Whole-process times of longgraph and its peers, taking turns. Run it on an idle machine.

Needs the extra `benchmarks`, a folder of retrieval data sets that has covidqa, and a PDF.
"""

import argparse
import json
import lzma
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
LONGGRAPH = [Path(sys.executable).with_name("longgraph")]
PEER = [sys.executable, HERE / "peers.py"]
QUESTIONS = 21


@dataclass
class Run:
    seconds: float
    megabytes: float
    seconds_a_line: float


def run(command, **environment):
    """Time a process. Its memory is the peak of its largest process."""
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"} | environment
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    )
    lines = [time.perf_counter() for _ in process.stdout] or [start]
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(seconds, usage.ru_maxrss / 1024, (lines[-1] - lines[0]) / max(len(lines) - 1, 1))


def alternate(commands, rounds):
    runs = [[run(command) for command in commands] for _ in range(rounds)]
    return [
        Run(*(median(getattr(each, name) for each in own) for name in vars(own[0])))
        for own in zip(*runs, strict=True)
    ]


def report(work, runs, field="seconds"):
    ours, peer = (getattr(each, field) for each in runs[:2])
    cells = [f"{getattr(each, field):.2f} s, {each.megabytes:.0f} MB" for each in runs]
    print("|", " | ".join([work, *cells[:2], f"{peer / ours:.2f}×", *cells[2:]]), "|", flush=True)


def records(path):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def corpus(data, folder, words):
    """Write the sets' documents, papers first, until there are so many words. Return their ids."""
    folder.mkdir(parents=True, exist_ok=True)
    written = set()
    for name in ("covidqa", "contractnli", "newwiki", "fairytaleqa"):
        for number, record in enumerate(records(data / name / "documents.jsonl.xz")):
            if words > 0:
                (folder / f"{name}-{number}.txt").write_text(record["text"], encoding="utf-8")
                words -= len(record["text"].split())
                written.add(record["id"])
    return written


def index(work, words, systems):
    folder = work / str(words)
    shutil.rmtree(folder / "indexes", ignore_errors=True)
    (folder / "indexes").mkdir()
    commands = [[*LONGGRAPH, "index", folder / "texts", "-o", folder / "indexes/index.hsgm"]]
    commands += [
        [*PEER, each, "index", folder / "texts", folder / "indexes" / each] for each in systems
    ]
    report(f"`index`, {words:,} words", alternate(commands, 1))
    return folder / "indexes"


def everyday(data, pdf, work, rounds):
    asked = corpus(data, work / "90000/texts", 90_000)
    questions = records(data / "covidqa/questions.jsonl.xz")
    lines = [json.dumps({"question": q["question"]}) for q in questions if q["document"] in asked]
    indexes = index(work, 90_000, ["script", "txtai"])
    for count, name in ((1, "Cold `ask`"), (QUESTIONS, "Each further question")):
        file = work / "questions.jsonl"
        file.write_text("\n".join(lines[:: len(lines) // QUESTIONS][:count]))
        commands = [[*LONGGRAPH, "ask", indexes / "index.hsgm", "--questions", file, "--json"]]
        commands += [[*PEER, each, "ask", indexes / each, file] for each in ("script", "txtai")]
        runs = alternate(commands, rounds if count == 1 else 1)
        report(name, runs, "seconds" if count == 1 else "seconds_a_line")
    commands = [[*PEER, each, "summarize", pdf] for each in ("script", "sumy")]
    report("Cold `summarize`", alternate([[*LONGGRAPH, "summarize", pdf], *commands], rounds))

    completing = {
        "_LONGGRAPH_COMPLETE": "complete_bash",
        "COMP_WORDS": "longgraph s",
        "COMP_CWORD": "1",
    }
    for name, arguments, environment in (
        ("`--help`", ["--help"], {}),
        ("`--version`", ["--version"], {}),
        ("Completion", [], completing),
        ("`status`", ["status", indexes / "index.hsgm"], {}),
    ):
        typer = [sys.executable, HERE / "two_commands.py", "--help"]
        pairs = [(run([*LONGGRAPH, *arguments], **environment), run(typer)) for _ in range(9)]
        report(name, [sorted(own, key=lambda r: r.seconds)[4] for own in zip(*pairs, strict=True)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("pdf", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/speed"))
    parser.add_argument("--rounds", type=int, default=3, help="of each cold start")
    parser.add_argument("--million", action="store_true", help="index a million words instead")
    arguments = parser.parse_args()
    run([*LONGGRAPH, "prepare"], HF_HUB_OFFLINE="0")
    run([*PEER, "script", "fetch"], HF_HUB_OFFLINE="0")
    print("| Work | longgraph | Peer | Peer's time over ours | txtai or sumy |")
    if arguments.million:
        corpus(arguments.data, arguments.work / "1000000/texts", 1_000_000)
        index(arguments.work, 1_000_000, ["script"])
    else:
        everyday(arguments.data, arguments.pdf, arguments.work, arguments.rounds)
