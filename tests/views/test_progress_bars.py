import io

from longgraph.views.progress_bars import ProgressBars
from longgraph.views.terminal import console, print_problem


class Screen(io.StringIO):
    def isatty(self):
        return True


def test_results_and_warnings_never_land_on_a_bars_line(monkeypatch):
    screen = Screen()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stdout", screen)
    monkeypatch.setattr("sys.stderr", screen)
    with ProgressBars()("Summarizing", 2):
        console().print("A title")
        print_problem("warning", "A warning")
    # What stays of a line is what follows the last code that erases it.
    lines = [line.rpartition("\x1b[2K")[2] for line in screen.getvalue().split("\n")]
    printed = [line for line in lines if "A title" in line or "A warning" in line]
    assert len(printed) == 2
    assert not any("Summarizing" in line for line in printed)
