"""Options that several commands take."""

from typing import Annotated, Literal

import typer

from longgraph.encoding.runtime import Device, Engine

DeviceOption = Annotated[
    Device, typer.Option("--device", help="Where models run; auto takes a GPU if there is one.")
]
EngineOption = Annotated[
    Engine, typer.Option("--engine", help="What runs them; auto takes onnx on the CPU.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
FormatOption = Annotated[
    Literal["text", "markdown"],
    typer.Option("--format", help="Print for the terminal, or for pasting into notes."),
]
PasswordOption = Annotated[
    str | None, typer.Option("--password", help="Open encrypted PDFs with this password.")
]
OcrOption = Annotated[
    bool, typer.Option("--ocr", help="Read scanned PDF pages; needs the ocr extra.")
]
