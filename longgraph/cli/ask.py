"""`longgraph ask`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from longgraph.cli.options import DeviceOption, EngineOption, FormatOption, JsonOption
from longgraph.errors import UsageError
from longgraph.hsgm.results import AnswerKind
from longgraph.views.plain import print_json, safe

AnswerOption = Annotated[
    AnswerKind,
    typer.Option(
        "--answer", help="The best sentence, a few words of it, or a model's own wording."
    ),
]
NoRerankOption = Annotated[
    bool, typer.Option("--no-rerank", help="Skip the cross-encoder: faster, and less exact.")
]


def ask(
    index: Annotated[Path, typer.Argument(help="An index that `longgraph index` wrote.")],
    question: Annotated[
        str | None, typer.Argument(help="A question or keywords; leave it out for a prompt.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many passages to show.")] = 5,
    within: Annotated[
        str | None,
        typer.Option("--in", metavar="GLOB", help="Ask only the files that match, as '*/a.pdf'."),
    ] = None,
    answer: AnswerOption = "sentence",
    generator: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="The model that writes for --answer generate."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each passage's signals and graph path.")
    ] = False,
    no_rerank: NoRerankOption = False,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help='Ask each line: {"question": "...", "in": "GLOB"}.'),
    ] = None,
    output_format: FormatOption = "text",
    as_json: JsonOption = False,
    device: DeviceOption = "auto",
    engine: EngineOption = "auto",
) -> None:
    """Answer a question from an index, in the documents' own words. Exits 1 if they have none."""
    from longgraph.evaluation.answers_file import read_questions
    from longgraph.index import Index
    from longgraph.views.answers import answer_json, answer_markdown, print_answer
    from longgraph.views.terminal import console, print_problem

    if question is not None and questions:
        raise UsageError("give either a question or --questions, not both")
    if generator and answer != "generate":
        raise UsageError("--generator needs --answer generate")
    if question is not None and (device, engine) == ("auto", "auto") and answer != "generate":
        # Starting CUDA takes longer than one question does on the CPU.
        device = "cpu"
    out = console()

    with Index(index, device, engine) as opened:

        def reply(text: str, glob: str | None, echo: bool = False) -> bool:
            result = opened.ask(
                text,
                top,
                glob,
                answer=answer,
                rerank=not no_rerank,
                explain=explain,
                generator=generator,
            )
            if as_json:
                print_json(answer_json(result))
            elif output_format == "markdown":
                print(answer_markdown(result), end="\n" if question else "\n\n", flush=True)
            else:
                if echo:
                    out.print(f"? {safe(text)}", style="bold cyan")
                print_answer(out, result, index.parent)
                if question is None:
                    out.print()
            return result.found

        if question is not None:
            raise typer.Exit(0 if reply(question, within) else 1)
        if questions:
            for line in read_questions(questions):
                reply(line.question, line.within or within, echo=True)
            return
        # Reports a missing or damaged index before the first question is typed.
        opened.status()
        for text in _typed_questions():
            try:
                reply(text, within, echo=not sys.stdin.isatty())
            except UsageError as error:
                if not sys.stdin.isatty():
                    raise
                print_problem("error", str(error))


def _typed_questions() -> Iterator[str]:
    """Yield the lines of standard input: at a prompt with history, if it is a terminal."""
    if not sys.stdin.isatty():
        from longgraph.reading.decoding import decode

        yield from filter(None, map(str.strip, decode(sys.stdin.buffer.read()).split("\n")))
        return
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    from longgraph.views.terminal import console

    # The history is not saved: questions about confidential documents are confidential too.
    session: PromptSession[str] = PromptSession("? ", output=create_output(sys.stderr))
    console(stderr=True).print("Type a question. ↑ recalls earlier ones; Ctrl-D ends.", style="dim")
    while True:
        try:
            if text := session.prompt().strip():
                yield text
        except EOFError:
            return
