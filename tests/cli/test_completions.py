import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "completions"
# What is typed, and what the shell should make of it: commands, options, choices and files.
TYPED = "longgraph summ\t--with-\t--format ma\tlea\t"
COMPLETED = b"[summarize][--with-abstract][--format][markdown][lease 1.pdf]"
SHELLS = {
    "bash": (["--norc"], f"source '{FOLDER}/longgraph.bash'"),
    "zsh": (["-f"], f"fpath=('{FOLDER}' $fpath); autoload compinit; compinit -uD"),
    "fish": (["--no-config"], f"source '{FOLDER}/longgraph.fish'"),
}


def test_the_scripts_are_current():
    for name, script in runpy.run_path(str(FOLDER / "generate.py"))["scripts"]().items():
        assert (FOLDER / name).read_text() == script, "run `python completions/generate.py`"


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_in_a_real_shell(shell, tmp_path):
    pytest.importorskip("termios")
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not on PATH")
    (tmp_path / "lease 1.pdf").touch()
    flags, setup = SHELLS[shell]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = {"PATH": path, "HOME": str(tmp_path), "TERM": "dumb", "LANG": "C.UTF-8"}
    # Ctrl-A goes to the start of the completed line, which is then printed instead of run.
    keys = f"{setup}\n{TYPED}\x01printf '[%s]' \x05\nexit\n"
    terminal = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])", shell, *flags]
    screen = subprocess.check_output(
        terminal, input=keys.encode(), cwd=tmp_path, env=environment, timeout=120
    )
    assert COMPLETED in screen
