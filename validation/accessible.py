"""Write each kind of PDF into out/accessible, and hold them against PDF/UA-1: accessible.py COMMAND-FOR-VERAPDF..."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUT = ROOT / "out" / "accessible"
EXAMPLES = ROOT / "examples"
HOUSE_STYLE = ROOT / "plugins" / "house-style" / "templates"
PDFS: dict[str, list[str | Path]] = {
    "sample": ["build", ROOT / "sample_items.yaml"],
    "redacted": ["build", ROOT / "sample_items.yaml", "--redact", "--paper", "letter"],
    "house-style": ["build", ROOT / "sample_items.yaml", "--templates", HOUSE_STYLE],
    "several-parts": ["build", "mixed.yaml"],
    "chinese": ["build", "chinese.yaml"],
    "options": ["build", EXAMPLES / "answers.csv", "--key", EXAMPLES / "quiz.yaml", "--blank", "wrong"],
    "groups": ["build", "1.yaml", "--responses", EXAMPLES / "year-1.csv", "--group", "language"],
    "comparison": ["compare", "1.yaml", "2.yaml"],
    "linking": ["link", "2.yaml", "--to", "1.yaml"],
}


def icc_report(*arguments: str | Path) -> None:
    subprocess.run([Path(sys.executable).with_name("icc-report"), *arguments, "--force"], cwd=OUT, check=True)


OUT.mkdir(parents=True, exist_ok=True)
for kind, count in (("mixed", "200"), ("chinese", "30")):
    bank = subprocess.check_output([sys.executable, ROOT / "benchmarks" / "banks.py", kind, count])
    (OUT / f"{kind}.yaml").write_bytes(bank)
for year in "12":
    icc_report("calibrate", EXAMPLES / f"year-{year}.csv", "-o", f"{year}.yaml")
for name, command in PDFS.items():
    icc_report(*command, "-o", f"{name}.pdf")
files = [OUT / f"{name}.pdf" for name in PDFS]
options = ["--flavour", "ua1", "--format", "text", "--verbose", "--loglevel", "1"]
sys.exit(subprocess.run([*sys.argv[1:], *options, *files], check=False).returncode)
