"""Version 0.1.0, out of the repository's history, to be timed beside today's."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

COMMIT = "cab3780"
REPOSITORY = Path(__file__).parent.parent


def released_command(folder: str | Path) -> list[str]:
    """Unpacks it into `folder`, and gives the command line that runs its `icc-report`."""
    root, archive = Path(folder, COMMIT).resolve(), Path(folder, f"{COMMIT}.zip").resolve()
    subprocess.run(["git", "archive", "-o", archive, COMMIT, "icc_report", "templates"], cwd=REPOSITORY, check=True)
    with ZipFile(archive) as files:
        files.extractall(root)
    (root / "templates").rename(root / "icc_report" / "templates")
    # An installation has its modules compiled.
    subprocess.run([sys.executable, "-m", "compileall", "-q", root], check=True)
    start = f"import sys; sys.path.insert(0, {str(root)!r}); from icc_report.cli import main; main()"
    return [sys.executable, "-c", start]
