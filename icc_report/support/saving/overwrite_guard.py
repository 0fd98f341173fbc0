"""Writing outputs without losing a user's work.

A file is replaced only if its checksum shows that icc-report wrote it and that nobody has edited it.
"""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from icc_report.support.errors import IccReportError, some
from icc_report.support.files import refuse_overwriting, same_files
from icc_report.support.saving import atomic_write
from icc_report.support.saving.checksum import SUFFIXES, checksum, has_valid_checksum
from icc_report.support.saving.manifest import Manifest

# A function that returns an output's bytes. If the output has companion files, the function returns the bytes of every
# file, by its path relative to the output's folder.
Render = Callable[[], bytes | Mapping[str, bytes]]

# Files that may stay beside a redacted report. Other hidden files may not: an editor's swap file could hold a whole
# page.
HARMLESS_FILES = (".DS_Store", ".gitkeep", ".gitignore", ".gitattributes", ".nojekyll", ".pages")


def write_outputs(
    outputs: Mapping[Path, Render],
    inputs: Collection[Path] = (),
    *,
    force: bool = False,
    redacted: bool = False,
    copies: Mapping[Path, bytes] | None = None,
) -> None:
    """Render and write all the outputs, or raise an error and change nothing.

    A file that icc-report did not write, or that was edited, is replaced only with `force`. One of the `inputs` is
    never replaced. With `redacted`, a folder that is written with an output, such as its folder of pictures, must hold
    no other files.

    An output whose format stores no checksum is recorded in a manifest. `copies` are files that belong to the user from
    now on, such as a bank's pictures, so they are not recorded.
    """
    check_outputs(outputs, inputs, force=force)
    changes = []
    for path, data in (copies or {}).items():
        if not force:
            _refuse_if_edited(path, Manifest(path), data)
        changes.append(atomic_write.FileChange(path, data))
    # Render first the outputs that `check_outputs` could not check, so that an error about them does not wait for a
    # long PDF.
    rendering_order = sorted(outputs, key=_format_stores_checksum)
    by_output = {path: _checked_changes(path, outputs[path], inputs, force, redacted) for path in rendering_order}
    changes += [change for path in outputs for change in by_output[path]]
    refuse_overwriting([change.path for change in changes], inputs)
    atomic_write.apply(changes)


def check_outputs(paths: Collection[Path], inputs: Collection[Path], *, force: bool) -> None:
    """Raise those errors of `write_outputs` that can be found before the outputs are rendered.

    A format that stores no checksum, such as CSV, is not checked yet. Such a file may be replaced if it equals the new
    output, which is known only after rendering.
    """
    refuse_overwriting(paths, inputs)
    if not force:
        for path in filter(_format_stores_checksum, paths):
            _refuse_if_edited(path, Manifest(path))


def _format_stores_checksum(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _checked_changes(
    output: Path, render: Render, inputs: Collection[Path], force: bool, redacted: bool
) -> list[atomic_write.FileChange]:
    """Render one output, check the files that it would replace, and return the changes to make."""
    rendered = render()
    by_name = {output.name: rendered} if isinstance(rendered, bytes) else rendered
    files = {output.parent / name: data for name, data in by_name.items()}
    manifest = Manifest(output)
    unneeded = manifest.stale_files(files)
    in_use = same_files(unneeded, inputs)
    stale = [path for path in unneeded if path not in in_use]
    if redacted:
        _refuse_leftovers(output, files, stale)
    for path in [manifest.path, *files]:
        # Follow a link only if the user named it. Another link could lead to any file.
        if path != output and os.path.islink(path):
            raise IccReportError(f"{path} is a link, but a file must be written there. Move or delete the link.")
    if not force:
        for path, data in files.items():
            _refuse_if_edited(path, manifest, data)
    return manifest.changes(files, stale)


def _refuse_if_edited(path: Path, manifest: Manifest, new: bytes = b"") -> None:
    """Raise an error unless the file is as icc-report wrote it, or replacing it with `new` would lose nothing."""
    try:
        old = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise atomic_write.write_error(path, error) from error
    if not old.strip() or manifest.lists(path, old) or has_valid_checksum(old) or checksum(old) == checksum(new):
        return
    raise IccReportError(
        f"{path} is in the way: it has been edited, or icc-report has no record of writing it. Nothing was written. "
        "To keep it, rename it or choose another output. To replace it, pass --force."
    )


def _refuse_leftovers(output: Path, files: Collection[Path], stale: Collection[Path]) -> None:
    """Raise an error if a folder written with a redacted output holds other files, which could show secret items."""
    known = {*files, *stale}
    for folder in sorted({path.parent for path in files} - {output.parent}):
        atomic_write.remove_abandoned_files(folder)
        left = [path.name for path in folder.glob("*") if path not in known and path.name not in HARMLESS_FILES]
        if left:
            names = some(sorted(left), 3)
            raise IccReportError(
                f"{folder} also holds {names}, which may not be redacted. Move such files out of the folder."
            )
