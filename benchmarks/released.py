"""An earlier version, out of the repository's history, to be timed beside today's."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

COMMITS = {"0.1.0": "cab3780", "0.2.0": "24e4ab7"}
REPOSITORY = Path(__file__).parent.parent


def released_command(version: str, folder: str | Path) -> list[str]:
    """Return the command line that runs a version's, or a commit's, `icc-report`. It is unpacked into `folder`."""
    commit = COMMITS.get(version, version)
    root = Path(folder, commit).resolve()
    if not root.exists():
        _unpack(commit, root)
    start = f"import sys; sys.path.insert(0, {str(root)!r}); from icc_report.cli import main; main()"
    return [sys.executable, "-c", start]


def _unpack(commit: str, root: Path) -> None:
    archive = Path(f"{root}.zip")
    subprocess.run(["git", "archive", "-o", archive, commit, "icc_report", "templates"], cwd=REPOSITORY, check=True)
    with ZipFile(archive) as files:
        files.extractall(root)
    (root / "templates").rename(root / "icc_report" / "templates")
    # An installation has its modules compiled.
    subprocess.run([sys.executable, "-m", "compileall", "-q", root], check=True)
