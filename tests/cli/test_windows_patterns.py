"""On Windows the shell expands nothing. A pattern for columns stays a pattern, and one for files still works."""

import os
import subprocess
import sys
from pathlib import Path

from helpers import done, run, save

# click decides by os.name, which cannot be changed for the whole process.
AS_ON_WINDOWS = """
import os, types, click.core
click.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
from icc_report.cli import main
main()
"""


def test_a_pattern_for_columns_is_not_matched_against_files():
    rows = [f"{n % 2},{int(n % 3 > 0)},{int(n % 6 > 1)},{n % 5}" for n in range(60)]
    save("Quiz.csv", "\n".join(["Q1,Q2,Q3,other", *rows]))
    command = [sys.executable, "-c", AS_ON_WINDOWS, "calibrate", "Quiz.csv", "--items", "Q*"]
    assert "Wrote Quiz.yaml: 3 items" in subprocess.run(command, capture_output=True, text=True).stderr


def test_check_expands_patterns_of_files(monkeypatch):
    banks = [save(f"banks/{name}.yaml", "- b: 0") for name in ("1", "2", "[12]")]
    done("check", *banks)  # loads the libraries, which ask for the platform too
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(Path.cwd()))
    assert "in 3 banks" in done("check", "banks/*.yaml").stderr
    assert "in 3 banks" in done("check", "~/**/*.yaml").stderr
    assert "in 1 bank" in done("check", "banks/[12].yaml").stderr
    assert "none*.yaml:1: error cannot be read" in run("check", "none*.yaml").stdout
