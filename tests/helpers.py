"""What several test modules share."""

import base64
import csv
import html
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from textwrap import dedent

import pytest
import xlsxwriter
from click.testing import CliRunner

from icc_report import BankError, ImportOptions, Registry, analyze, load_bank
from icc_report.cli import commands

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "sample_items.yaml"
COMMAND = Path(sys.executable).with_name("icc-report")
CLOGLOG = """
import numpy as np
from icc_report import Model, Parameter, hookimpl

def cloglog(theta, a, b):
    return 1 - np.exp(-np.exp(a * (theta - b)))

@hookimpl
def icc_models():
    return [Model(name="cloglog", parameters=[Parameter("a", slope=True), Parameter("b")], curve=cloglog)]
"""
BUILT_IN = Registry(installed=False)


IDS = ["007", "010", "1.10", "1.1", "NO", "2024-01-01", "分数-4"]
FORMATS = ["report.html", "report.pdf", "report.json", "report.csv", "report.xlsx", "report.md", "report.docx"]
AWKWARD = ["<script>", "{{ 7*7 }}", "=1+1", "a | b", "2*3*4", "$5 and $10", "- 3 + 5 = ?", "> 4", "__init__"]


def everything_in(path):
    """All the text of a file, with what is embedded or compressed in it."""
    path = Path(path)
    if path.suffix == ".pdf":
        return pdf_text(path)
    if path.suffix in (".xlsx", ".docx"):
        with zipfile.ZipFile(path) as book:
            return html.unescape("".join(book.read(name).decode(errors="replace") for name in book.namelist()))
    text = path.read_text("utf-8-sig")
    if path.suffix == ".md":
        text += "".join(file.name + file.read_text("utf-8", "replace") for file in path.parent.glob("*-files/*"))
    embedded = (base64.b64decode(data).decode(errors="replace") for data in re.findall(r"base64,([\w+/=]+)", text))
    return html.unescape(text + "".join(embedded))


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), "utf-8")
    return path


def analysis_of(text, plugins=BUILT_IN, **options):
    return analyze(load_bank(save("bank.yaml", text), plugins=plugins), **options)


def item_of(mapping, top="", plugins=BUILT_IN):
    (result,) = analysis_of(f"{top}\nitems:\n- {mapping}", plugins).items
    return result


def problems_of(text, plugins=BUILT_IN):
    with pytest.raises(BankError) as caught:
        load_bank(save("bank.yaml", text), plugins=plugins)
    return caught.value.problems


def codes(result):
    return [flag.code for flag in result.flags]


def run(*arguments):
    """The command, in this process. An exception that would be a traceback fails the test."""
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def done(*arguments):
    """The command, which must succeed."""
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result


def shell(script):
    """Run commands as a user would. pip installs into a folder of this test, without the network."""
    site = Path("site").resolve()
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST")} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(site),
    }
    pip = f'pip() {{ python -m pip "$@" --quiet --no-index --no-deps --no-build-isolation --target "{site}"; }}'
    done = subprocess.run(["bash", "-ec", f"{pip}\n{script}"], env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pdf_text(path, *options):
    command = ["pdftotext", "-layout", *map(str, options), path, "-"]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def shown_text(page):
    """The page's words: its text, its text alternatives and its charts."""
    return page.evaluate("""() => {
        document.querySelectorAll("script, style, .maths").forEach((element) => element.remove());
        const charts = [...document.querySelectorAll(".chart")].map((img) => img.src);
        const bytes = (src) => Uint8Array.from(atob(src.split(",")[1]), (c) => c.charCodeAt(0));
        const svg = charts.map((src) => new TextDecoder().decode(bytes(src)));
        const words = svg.flatMap((text) => [...text.matchAll(/>([^<]*)<\\/text>/g)].map((match) => match[1]));
        for (const name of ["alt", "aria-label", "placeholder"])
            for (const element of document.querySelectorAll(`[${name}]`)) words.push(element.getAttribute(name));
        const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) words.push(walker.currentNode.data);
        return words.join(" ");
    }""")


def imported(name, text, **options):
    return load_bank(save(name, text) if text else name, ImportOptions(**options), plugins=BUILT_IN)


def workbook(name, **sheets):
    with xlsxwriter.Workbook(name) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return name


def opendocument(name, rows):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>', zipfile.ZIP_DEFLATED, 1)


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(name):
    """Each fenced block's language, title and text."""
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page(name), re.MULTILINE | re.DOTALL)


def offering(hook, value):
    return f"import numpy as np\nfrom icc_report import *\n@hookimpl\ndef {hook}(): return [{value}]"


def read_json(path):
    return json.loads(Path(path).read_bytes())


def leaves(value, path=""):
    """Nested JSON as one dict by path, which pytest.approx can compare and explain."""
    if not value or not isinstance(value, dict | list):
        return {path: str(value) if isinstance(value, dict | list) else value}
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, inner in pairs for at, leaf in leaves(inner, f"{path}/{key}").items()}


def snapshot(folder="."):
    """Every file below a folder, hidden ones too."""
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
