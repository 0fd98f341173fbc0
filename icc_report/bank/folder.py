"""Find the files that a bank names, and refuse any that are outside the bank's folder."""

import os
import re
from pathlib import Path

from icc_report.support.errors import IccReportError, quoted
from icc_report.support.files import YAML_SUFFIXES

WILDCARD = re.compile(r"[*?\[]")
DIGITS = re.compile(r"([0-9]+)")


class BankFolder:
    """The folder of a bank, in which files are found by name or pattern.

    In each method, `key` is the YAML key under which the file was named, such as "image" or "include", and is used in
    messages. `base` is the folder from which the name is resolved, and is the bank's folder by default.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.real = path and path.resolve()

    def file(self, name: str, key: str, base: Path | None = None) -> Path:
        """Return the path of the named file, or raise an error that says why it cannot be used."""
        path = self._inside(name, key, base)
        if not os.path.isfile(path):
            raise IccReportError(f"{key} {quoted(name)} was not found. Give its path from this file's folder.")
        return path

    def yaml_files(self, name: str, key: str, base: Path | None = None) -> list[Path]:
        """Return the file with this name, or else the YAML files that match the name as a pattern, such as *.yaml.

        The files are sorted by name, with digits compared as numbers, so that Q2 comes before Q10.
        """
        path = self._inside(name, key, base)
        if os.path.isdir(path):
            pattern = quoted(f"{name.rstrip('/') or '.'}/*.yaml")
            raise IccReportError(f"{key} {quoted(name)} is a folder. Write {pattern}.")
        if os.path.isfile(path) or not WILDCARD.search(name):
            return [self.file(name, key, base)]
        start = base or self.path or Path()
        try:
            matches = [match.relative_to(start) for match in start.glob(name.replace("\\", "/"))]
        except (OSError, ValueError) as error:
            remedy = "Write one such as 'items/**/*.yaml'."
            raise IccReportError(f"{key} {quoted(name)} is not a valid pattern. {remedy}") from error
        names = sorted((match.as_posix() for match in matches if _is_visible_yaml(match)), key=_natural_order)
        return [self.file(each, key, base) for each in names]

    def name_of(self, path: Path) -> str:
        """Return a file's path from the bank's folder, as a bank would write it."""
        return Path(os.path.relpath(path, self.path)).as_posix()

    def _inside(self, name: str, key: str, base: Path | None) -> Path:
        """Return the path for a name, or raise an error if it leads outside the bank's folder."""
        if self.path is None or self.real is None:
            raise IccReportError(f"{key} {quoted(name)} needs a folder to be read from. Pass one as `folder`.")
        path = os.path.normpath(os.path.join(base or self.path, name.replace("\\", "/")))
        if os.path.isabs(name) or "://" in name or not Path(os.path.realpath(path)).is_relative_to(self.real):
            raise IccReportError(
                f"{key} {quoted(name)} is outside the bank's folder. Copy it there and give a relative path."
            )
        return Path(path)


def _is_visible_yaml(path: Path) -> bool:
    is_hidden = any(part.startswith(".") and part != ".." for part in path.parts)
    return path.suffix.lower() in YAML_SUFFIXES and not is_hidden


def _natural_order(name: str) -> tuple[list[list[str | int]], str]:
    """Return a sort key that is the same on every system, and compares digits as numbers."""
    parts = [DIGITS.split(part) for part in os.path.splitext(name)[0].casefold().split("/")]
    return [[int(piece) if index % 2 else piece for index, piece in enumerate(pieces)] for pieces in parts], name
