"""What the subjects share: running both programs, and comparing their numbers."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
RSCRIPT = HERE.parent / ".r" / "bin" / "Rscript"
COMMAND = Path(sys.executable).with_name("icc-report")


@dataclass(frozen=True)
class Within:
    absolute: float = 0
    relative: float = 0  # of their value

    def __str__(self) -> str:
        parts = [f"{self.absolute:g}"] * bool(self.absolute) + [f"{100 * self.relative:g}%"] * bool(self.relative)
        return " + ".join(parts) or "exact"


@dataclass(frozen=True)
class Check:
    """Checks of one quantity share a row of the table. Without a tolerance, a difference is only shown."""

    quantity: str
    case: str
    ours: Any
    theirs: Any
    tolerance: Within | None

    def gaps(self) -> np.ndarray:
        """Infinite where a value is missing or the shapes differ, so that neither can pass."""
        ours, theirs = np.array(self.ours, float, ndmin=1), np.array(self.theirs, float, ndmin=1)
        if ours.shape != theirs.shape or not ours.size:
            return np.array([np.inf])
        return np.nan_to_num(abs(ours - theirs), nan=np.inf, posinf=np.inf)

    def agrees(self) -> bool:
        if not np.isfinite(gaps := self.gaps()).all():
            return False
        within = self.tolerance
        return within is None or bool((gaps <= within.absolute + within.relative * np.abs(self.theirs)).all())


@dataclass(frozen=True)
class Workspace:
    """A subject's folder, in which both programs run."""

    folder: Path
    seed: int
    banks: list[Path]

    def theirs(self) -> Any:
        """Run the subject's R file, and return what it gave to `hand_over`."""
        self._run(RSCRIPT, "--vanilla", HERE / f"{self.folder.name}.R", HERE / "common.R", self.seed)
        return self._read("theirs.json")

    def command(self, *arguments: object) -> None:
        self._run(COMMAND, *arguments)

    def report(self, bank: str | Path, *options: str) -> Any:
        """Our JSON report."""
        name = f"{Path(bank).stem}.report.json"
        self.command("build", bank, *options, "-o", name)
        return self._read(name)

    def write(self, name: str, value: Any) -> str:
        (self.folder / name).write_text(json.dumps(value), "utf-8")
        return name

    def _read(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes())

    def _run(self, *arguments: object) -> None:
        words = [str(argument) for argument in arguments]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8")
        if done.returncode:
            sys.exit(f"In {self.folder}, this failed: {' '.join(words)}\n{done.stderr}")
