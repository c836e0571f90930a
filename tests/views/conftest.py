"""A short report, an index of it, and headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from longgraph import Index

MARKUP = "Its sign reads </script><script>document.title = 'ran'</script> <!-- <b>in bold</b>."
REPORT = f"""Bridges <img src=x onerror="document.title = 'ran'">

The river divides the town, and three bridges cross it. The oldest bridge was built in 1820.
{MARKUP} Floods damaged two of its arches last winter.

Engineers inspected every pier in the spring. They found that the water had washed away the gravel.
Repairs will cost four million pounds. The council has agreed to pay for half of the work.

A ferry will carry people across while the bridge is closed. Cyclists may use the railway viaduct.
"""
LEASE = """The tenant pays the rent at the start of each month. The landlord insures the building.

Either party may end the lease with sixty days of written notice. Pets are not allowed.
"""
OFFLINE = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()  # noqa: SIM905


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.txt"
    path.write_text(REPORT, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def town_index(tmp_path_factory):
    """An index of report.txt and lease.txt. Beside it lies private.txt, which it does not hold."""
    folder = tmp_path_factory.mktemp("town")
    for name, text in {"report": REPORT, "lease": LEASE, "private": "The code is 4711."}.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    with Index(folder / "town.hsgm") as index:
        index.update([folder / "report.txt", folder / "lease.txt"])
    return index.path


@pytest.fixture
def browse(tmp_path):
    """`browse(page, script)` runs the body of an async function in the page, for its result."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")

    def run(page, script):
        driver = Path(__file__).with_name("driver.js").read_text(encoding="utf-8")
        driver = f"<script>{driver}\ndrive(async () => {{ {script} }});</script>"
        copy = tmp_path / "driven.html"
        copy.write_bytes(page.read_bytes().replace(b"<title>", driver.encode() + b"<title>", 1))
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        command = [
            chromium,
            *OFFLINE,
            *["--no-sandbox"] * is_root,
            f"--user-data-dir={tmp_path / 'profile'}",
            "--window-size=1300,900",
            "--virtual-time-budget=20000",
            "--dump-dom",
            copy.as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300).stdout
        outcome = json.loads(html.unescape(re.search("<output>(.*)</output>", dom)[1]))
        assert outcome["problems"] == []
        return outcome["result"]

    return run
