"""Use the installed command as a new user would, on any system, with nothing but its own dependencies."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import pikepdf

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
COMMAND = Path(sysconfig.get_path("scripts"), "icc-report")


def use(folder: Path) -> None:
    def run(line: str) -> None:
        subprocess.run([COMMAND, *line.split()], cwd=folder, check=True, timeout=120)

    def text(name: str) -> str:
        return (folder / name).read_text("utf-8")

    run("init bank.yaml")
    run("check bank.yaml")
    outputs = " ".join(f"-o report.{suffix}" for suffix in ("html", "pdf", "md", "json", "csv", "xlsx"))
    run(f"build bank.yaml {outputs}")
    run(f"build bank.yaml {outputs}")  # over files that exist
    assert all("NUM-01" in text(f"report.{suffix}") for suffix in ("html", "md", "json", "csv"))
    with pikepdf.open(folder / "report.pdf") as pdf:
        assert len(pdf.pages) > 1

    run("build bank.yaml --language zh-CN -o 报告.html")
    assert "区分度" in text("报告.html")
    run("plot bank.yaml -o figure.png")
    for suffix in ("csv", "xlsx"):
        run(f"import report.{suffix} -o {suffix}.yaml")
        assert "NUM-01" in text(f"{suffix}.yaml")

    run("calibrate answers.csv --key quiz.yaml --blank wrong -o fitted.yaml")
    run("build fitted.yaml --responses answers.csv --blank wrong -o fitted.json")
    assert json.loads(text("fitted.json"))["items"]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        use(shutil.copytree(EXAMPLES, Path(scratch, "题库 and a space")))
    print("Every step worked.")
