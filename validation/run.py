"""Hold icc-report against R's mirt and TAM. A subject is a pair of files here, NAME.py and NAME.R."""

import argparse
import secrets
import shutil
import sys
from importlib import import_module
from pathlib import Path

from common import HERE, Check, Workspace

SUBJECTS = sorted(path.stem for path in HERE.glob("*.R") if path.stem != "common")
ROW = "{:<44} {:>6} {:>9}  {:<14} {}"


def print_rows(checks: list[Check]) -> int:
    """Print a row for each quantity, and count the rows that miss."""
    rows: dict[str, list[Check]] = {}
    for check in checks:
        rows.setdefault(check.quantity, []).append(check)
    misses = 0
    for quantity, group in sorted(rows.items(), key=lambda row: row[1][0].tolerance is None):
        missed = [check.case for check in group if not check.agrees()]
        tolerance = group[0].tolerance
        verdict = f"MISS in {len(missed)}, first {missed[0]}" if missed else "ok" if tolerance else ""
        values = sum(check.gaps().size for check in group)
        largest = max(check.gaps().max() for check in group)
        print(ROW.format(f"  {quantity}", values, f"{largest:.1e}", str(tolerance or "not judged"), verdict))
        misses += bool(missed)
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"of {', '.join(SUBJECTS)}; by default all")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--bank", type=Path, action="append", default=[], help="for curves, in place of random banks")
    options = parser.parse_args()
    if unknown := set(options.subjects) - set(SUBJECTS):
        parser.error(f"no such subject: {', '.join(unknown)}")
    print(f"Seed {options.seed}. To repeat: make validate SEED={options.seed}\n")
    print(ROW.format("", "Values", "Largest", "Tolerance", ""), flush=True)
    misses = 0
    for subject in options.subjects or SUBJECTS:
        folder = HERE.parent / "out" / "validation" / subject
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        checks = list(import_module(subject).checks(Workspace(folder, options.seed, options.bank)))
        if not checks:
            sys.exit(f"{subject} compared nothing.")
        print(subject)
        misses += print_rows(checks)
        sys.stdout.flush()
    print(f"\nRows that miss: {misses}. The files are in out/validation/.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
