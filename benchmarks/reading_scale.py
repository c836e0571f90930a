"""Measure how reading grows with length: a novel, and the same novel ten times, in each format.

python benchmarks/reading_scale.py NOVEL [SUFFIX...]
"""

import argparse
import html
import multiprocessing
import re
import tempfile
import textwrap
import time
import zipfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from longgraph.reading.files import read
from longgraph.reading.sentences import split_sentences
from longgraph.reading.spacy_import import claim_process

LINES_A_PAGE = 55
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def write(path, paragraphs):
    if path.suffix == ".pdf":
        lines = [line for text in paragraphs for line in [*textwrap.wrap(text, 100), ""]]
        canvas = Canvas(str(path))
        for start in range(0, len(lines), LINES_A_PAGE):
            page = canvas.beginText(50, 780)
            page.setFont("Times-Roman", 10)
            page.textLines(lines[start : start + LINES_A_PAGE])
            canvas.drawText(page)
            canvas.showPage()
        canvas.save()
    elif path.suffix == ".docx":
        body = "".join(f"<w:p><w:r><w:t>{html.escape(p)}</w:t></w:r></w:p>" for p in paragraphs)
        with zipfile.ZipFile(path, "w") as archive:
            document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
            archive.writestr("word/document.xml", document)
    else:
        spell = {
            ".txt": lambda text: textwrap.fill(text, 72),
            ".md": str,
            ".html": lambda text: f"<p>{html.escape(text)}</p>",
            ".tex": lambda text: re.sub(r"[$%&#_]", r"\\\g<0>", text),
        }[path.suffix]
        path.write_text("\n\n".join(map(spell, paragraphs)), encoding="utf-8")


def measure(path):
    claim_process()
    split_sentences("Load spaCy. Its import is not reading time.")
    started = time.process_time()
    read(path)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return f"{time.process_time() - started:.1f} s, {peak // 1024} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("novel", type=Path)
    parser.add_argument(
        "suffixes", nargs="*", default=[".txt", ".md", ".html", ".docx", ".tex", ".pdf"]
    )
    arguments = parser.parse_args()
    claim_process()
    paragraphs = [block.text for block in read(arguments.novel).blocks if block.kind == "body"]
    print(f"| Format | {sum(map(len, paragraphs)):,} characters | Ten times that |")
    print("| --- | --: | --: |")
    # A fresh process for each file, so that each peak of memory is its own.
    pool = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        for suffix in arguments.suffixes:
            cells = []
            for times in (1, 10):
                write(path := Path(folder, f"novel{suffix}"), paragraphs * times)
                cells.append(pool.apply(measure, [path]))
            print(f"| {suffix} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
