"""The record of the files that an output brought with it, so that a rebuild changes its own and no others."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from icc_report.support.drafts import Change, tidy
from icc_report.support.errors import IccReportError, some
from icc_report.support.files import digest, same_files


class Ledger:
    """By each file's name, the digests that it may have: one, or two while it is being replaced."""

    def __init__(self, output: Path, files: Mapping[Path, bytes], inputs: Iterable[Path]) -> None:
        self.folder = output.parent
        self.path = output.with_name(f".{output.name}.icc-report.json")
        self.files = files
        self.now = {path: digest(data) for path, data in files.items() if path != output}
        try:
            listed = json.loads(self.path.read_bytes())
            self.earlier = {self.folder / name: digests.split() for name, digests in listed.items()}
        except (OSError, ValueError, AttributeError):
            self.earlier = {}
        unneeded = self.unneeded()
        in_use = same_files(unneeded, inputs)
        self.stale = [path for path in unneeded if path not in in_use]

    def is_untouched(self, path: Path) -> bool:
        return digest(path.read_bytes()) in [*self.earlier.get(path, ()), self.now.get(path)]

    def refuse_links(self) -> None:
        for path in self.now:
            if path.is_symlink():
                raise IccReportError(f"{path} is a link, and is in the way. Move it away.")

    def refuse_replacing(self, *, edits_too: bool) -> None:
        for path in self.now:
            if not path.is_file() or self.is_untouched(path):
                continue
            if path not in self.earlier:
                raise IccReportError(f"{path} is in the way, and we did not write it. Move it away, or pass --force.")
            if edits_too:
                raise IccReportError(f"{path} has been edited since we wrote it. Pass --force to replace it.")

    def unneeded(self) -> list[Path]:
        """What was written before, is not now, and has not been edited since."""
        folder = self.folder.resolve()
        gone = [path for path in self.earlier if path not in self.files and path.resolve().is_relative_to(folder)]
        return [path for path in gone if path.is_file() and not path.is_symlink() and self.is_untouched(path)]

    def refuse_leftovers(self) -> None:
        """Beside a redacted report, a file from an earlier build could give away what it withholds."""
        known = {*self.files, *self.stale}
        for folder in sorted({path.parent for path in self.files} - {self.folder}):
            tidy(folder)
            left = [path for path in folder.glob("*") if path not in known and not _is_harmless(path)]
            if left:
                names = some(sorted(path.name for path in left), 3)
                raise IccReportError(f"{folder} also holds {names}, which may not be redacted. Move that away.")

    def changes(self) -> list[Change]:
        """The ledger first lists the old files and the new, so that after a kill in between both are known as ours."""
        after = {path: [each] for path, each in self.now.items()}
        during = {path: self.earlier[path] for path in self.stale}
        during |= {path: list(dict.fromkeys([*self.earlier.get(path, ()), each])) for path, each in self.now.items()}
        return [
            Change(self.path, self.text(during)),
            *(Change(path, data) for path, data in self.files.items()),
            *(Change(path, None) for path in self.stale),
            Change(self.path, self.text(after)),
        ]

    def text(self, digests: Mapping[Path, list[str]]) -> bytes:
        names = {path.relative_to(self.folder).as_posix(): " ".join(each) for path, each in digests.items()}
        return json.dumps(names, indent=0, sort_keys=True).encode() + b"\n"


def _is_harmless(path: Path) -> bool:
    """Of other hidden files, an editor's swap file could hold a whole page."""
    return path.name in (".DS_Store", ".gitkeep", ".gitignore", ".gitattributes", ".nojekyll", ".pages")
