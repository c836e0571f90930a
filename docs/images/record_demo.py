"""Run three commands on the examples in a terminal, and save what they print as demo.svg."""

import os
import pty
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

HERE = Path(__file__).resolve().parent
WIDTH = 92
COMMANDS = [
    "longgraph summarize corpus/cool-roofs.pdf --top 3",
    "longgraph index corpus/",
    'longgraph ask index.hsgm "How much notice must I give to leave the mooring?" --top 2',
]
# Rich's own template loads a web font.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font: {char_height}px ui-monospace, Menlo, Consolas, monospace; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def screen_of(command: str, folder: str) -> Text:
    """Return a command's standard output, as a terminal would receive it."""
    screen, terminal = pty.openpty()
    environment = {**os.environ, "COLUMNS": str(WIDTH), "TERM": "xterm-256color", "NO_COLOR": ""}
    arguments = [sys.executable, "-m", *shlex.split(command)]
    with subprocess.Popen(arguments, cwd=folder, env=environment, stdout=terminal) as process:
        os.close(terminal)
        output = b""
        # Linux reports the end of a terminal's output as an error.
        with suppress(OSError):
            while piece := os.read(screen, 4096):
                output += piece
    os.close(screen)
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}")
    return Text.from_ansi(output.decode().replace("\r\n", "\n").rstrip())


def main() -> None:
    console = Console(record=True, width=WIDTH)
    with TemporaryDirectory() as folder:
        shutil.copytree(HERE.parents[1] / "examples" / "corpus", Path(folder, "corpus"))
        for number, command in enumerate(COMMANDS):
            console.print(Text("\n" * bool(number) + f"$ {command}", style="bold green"))
            console.print(screen_of(command, folder))
    console.save_svg(str(HERE / "demo.svg"), title="", theme=MONOKAI, code_format=TEMPLATE)


if __name__ == "__main__":
    main()
