"""The record of the files that an output brought with it, so that a rebuild removes its own and no others."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from icc_report.errors import IccReportError, some


def _digest(data: bytes) -> str:
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:24]  # git may have changed the line ends


class Ledger:
    def __init__(self, output: Path) -> None:
        self.output = output
        self.path = output.with_name(f".{output.name}.icc-report.json")
        try:
            self.earlier = {output.parent / name: digest for name, digest in json.loads(self.path.read_bytes()).items()}
        except (OSError, ValueError, AttributeError):
            self.earlier = {}

    def record(self, files: Mapping[Path, bytes]) -> bytes:
        """The new ledger. A file in the way that is not ours stops the build."""
        digests = {path: _digest(data) for path, data in files.items() if path != self.output}
        for path, digest in digests.items():
            if path.is_symlink() or (path not in self.earlier and path.is_file() and not _holds(path, digest)):
                raise IccReportError(f"{path} is in the way, and {self.path} does not list it as ours. Move it away.")
        names = {path.relative_to(self.output.parent).as_posix(): digest for path, digest in digests.items()}
        return json.dumps(names, indent=0, sort_keys=True).encode() + b"\n"

    def stale(self, files: Mapping[Path, bytes]) -> list[Path]:
        """What was written before, is not now, and has not been edited since."""
        folder = self.output.parent.resolve()
        gone = (path for path in self.earlier if path not in files and path.resolve().is_relative_to(folder))
        return [path for path in gone if path.is_file() and not path.is_symlink() and _holds(path, self.earlier[path])]

    def refuse_leftovers(self, files: Mapping[Path, bytes], stale: list[Path]) -> None:
        """Beside a redacted report, a file from an earlier build could give away what it withholds."""
        known = {*files, *stale}
        for folder in sorted({path.parent for path in files} - {self.output.parent}):
            if left := sorted(path.name for path in folder.glob("[!.]*") if path not in known):
                raise IccReportError(f"{folder} also holds {some(left, 3)}, which may not be redacted. Move that away.")


def _holds(path: Path, digest: str) -> bool:
    return _digest(path.read_bytes()) == digest
