"""The manifest: a hidden file beside an output that lists checksums.

It has the checksum of each companion file: a file written with the output, such as a picture of a Markdown report. It
also has the checksum of the output itself, if the output's format cannot store one.
"""

import json
from collections.abc import Collection, Mapping
from pathlib import Path

from icc_report.support.saving.atomic_write import FileChange
from icc_report.support.saving.checksum import checksum, has_valid_checksum


class Manifest:
    """The checksums that an earlier run recorded for an output and its companion files.

    A file has two checksums, the old and the new, if a run was killed while it was writing.
    """

    def __init__(self, output: Path) -> None:
        self.output = output
        self.folder = output.parent
        self.path = self.folder / f".{output.name}.icc-report.json"
        self.checksums: dict[Path, list[str]]
        try:
            listed = json.loads(self.path.read_bytes())
            self.checksums = {self.folder / name: checksums.split() for name, checksums in listed.items()}
        except (OSError, ValueError, AttributeError):
            self.checksums = {}

    def lists(self, path: Path, data: bytes) -> bool:
        """Return whether the manifest lists the file with this content."""
        return path in self.checksums and checksum(data) in self.checksums[path]

    def stale_files(self, needed: Collection[Path]) -> list[Path]:
        """Return the listed files that are no longer needed and have not been edited."""
        folder = self.folder.resolve()
        unneeded = [path for path in self.checksums if path not in needed and path.resolve().is_relative_to(folder)]
        regular = [path for path in unneeded if path.is_file() and not path.is_symlink()]
        return [path for path in regular if self.lists(path, path.read_bytes())]

    def changes(self, files: Mapping[Path, bytes], stale: Collection[Path]) -> list[FileChange]:
        """Return the changes that write the files, remove the stale ones and update the manifest.

        The manifest first lists both the old and the new checksums, so that it matches every file even if the run is
        killed midway.
        """
        needs_no_entry = self.output if has_valid_checksum(files[self.output]) else None
        new = {path: [checksum(data)] for path, data in files.items() if path != needs_no_entry}
        both = {path: [*self.checksums.get(path, []), *new.get(path, [])] for path in [*files, *stale]}
        return [
            self._change_to_save(both),
            *(FileChange(path, data) for path, data in files.items()),
            *(FileChange(path, None) for path in stale),
            self._change_to_save(new),
        ]

    def _change_to_save(self, checksums: Mapping[Path, list[str]]) -> FileChange:
        """Return the change that saves these checksums, or removes the manifest if there are none."""
        listed = {
            path.relative_to(self.folder).as_posix(): " ".join(sorted(set(values)))
            for path, values in checksums.items()
            if values
        }
        text = json.dumps(listed, indent=0, sort_keys=True) + "\n"
        return FileChange(self.path, text.encode() if listed else None)
