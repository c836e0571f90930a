"""Rewrite the scripts in this folder: `python completions/generate.py`.

Each script asks the installed `longgraph` what may come next, so a new option needs no new script.
"""

from pathlib import Path

from typer.completion import get_completion_script

# From a folder in $fpath, zsh runs the file itself at the first Tab, and that Tab should work too.
_AUTOLOADED = '\n[[ $zsh_eval_context[-1] != loadautofunc ]] || _longgraph_completion "$@"\n'
_FILES = {"bash": "longgraph.bash", "zsh": "_longgraph", "fish": "longgraph.fish"}


def scripts() -> dict[str, str]:
    """Return each file's name and text."""
    return {
        name: get_completion_script(
            prog_name="longgraph", complete_var="_LONGGRAPH_COMPLETE", shell=shell
        )
        + "\n"
        + _AUTOLOADED * (shell == "zsh")
        for shell, name in _FILES.items()
    }


if __name__ == "__main__":
    for name, script in scripts().items():
        Path(__file__).with_name(name).write_text(script, encoding="utf-8", newline="\n")
