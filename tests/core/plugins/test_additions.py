"""A statistic, a chapter and a format are each one addition, which shows wherever it can."""

from pathlib import Path

import pytest
from helpers import FORMATS, ROOT, SAMPLE, csv_rows, everything_in, imported, offering, read_json, run, save
from python_calamine import CalamineWorkbook

UPPER_LOWER = ROOT / "plugins/upper-lower/icc_report_upper_lower.py"
ANSWERS = "Q1,Q2,Q3,Q4\n0,0,1,0\n0,1,0,1\n1,1,0,1\n1,1,1,1"
OUTLINE = """
from icc_report import Chart, Writer, hookimpl
from icc_report.toolkit import chart_image

def write(document, options):
    blocks = [block for chapter in document.chapters for block in chapter.plain()]
    files = {f"{n}.png": chart_image(b, options) for n, b in enumerate(blocks) if isinstance(b, Chart)}
    return {options.name: " ".join([document.kind, *sorted({block.kind for block in blocks})]).encode(), **files}

@hookimpl
def icc_writers():
    return [Writer("outline", ".outline", document=write)]
"""


def build(plugin, *options):
    bank = save("bank.yaml", "".join(f"- {{id: Q{n}, b: 0}}\n" for n in range(1, 5)))
    result = run("build", bank, "--responses", save("answers.csv", ANSWERS), "--plugin", plugin, *options)
    assert result.exit_code == 0, result.stderr


def test_the_example_is_short():
    lines = UPPER_LOWER.read_text("utf-8").splitlines()
    assert len([line for line in lines if not line.lstrip().startswith('"""')]) < 40


def test_the_example_shows_in_every_format_that_can_hold_it(visit):
    build(UPPER_LOWER, *(f"-o{name}" for name in [*FORMATS, "report.txt"]))
    for name in ("report.html", "report.pdf", "report.md", "report.txt"):
        text = " ".join(everything_in(name).split())
        wanted = ["Upper-lower index 1.00", "Upper and lower groups", "does little better", "minus that of the bottom"]
        assert [words for words in wanted if words not in text] == [], name
    page = visit("report.html")
    assert "Upper-lower index" in page.inner_text(".index thead") and page.locator("figure.wide img").count() == 1
    report = read_json("report.json")
    table, chart = report["sections"][0]["blocks"]
    assert (table["rows"][0], chart["type"], report["items"][0]["evidence"]["upper_lower"]) == (["Q3", 0], "chart", 1)
    assert [row["evidence_upper_lower"] for row in csv_rows("report.csv")] == ["1.0", "1.0", "0.0", "1.0"]
    sheet = CalamineWorkbook.from_path("report.xlsx").get_sheet_by_name("upper-lower", load_merged_cells=False)
    assert sheet.to_python()[1] == ["Q3", 0] and len(imported("report.xlsx", "").items) == 4


def test_a_statistic_of_a_scale_shows_and_is_secret_until_declared_public():
    value = "Statistic('top', lambda sample: 1000 + sample.total.max(), per='scale', description='Best.')"
    plugin = save("own.py", offering("icc_statistics", value))
    build(plugin, "-oout.html", "-oout.json", "-oout.xlsx")
    assert all("1004" in everything_in(f"out.{suffix}") for suffix in ("html", "json", "xlsx"))
    build(plugin, "-oout.json", "--redact")
    assert read_json("out.json")["scales"][0]["evidence"]["top"] is None


@pytest.mark.parametrize(
    ("hook", "value", "words"),
    [
        ("icc_statistics", "Statistic('x', lambda item: 1 / 0)", "item Q1, in its statistic 'x'"),
        ("icc_statistics", "Statistic('x', lambda item: item)", "must be a number"),
        ("icc_statistics", "Statistic('x', len, places='card')", "must be a list"),
        ("icc_sections", "Section('x', 'X', blocks=lambda analysis: ['words'])", "Paragraph"),
        ("icc_sections", "Section('x', 'X', blocks=lambda analysis: [Table(['a'], [[1, 2]])])", "needs 1 cells"),
        ("icc_sections", "Section('x', 'X', blocks=lambda analysis: [Chart('', lambda axes: 1 / 0)])", "section 'x'"),
    ],
)
def test_a_failure_names_the_plugin(hook, value, words):
    with pytest.raises(AssertionError, match=f"(?s)own.py.*{words}"):
        build(save("own.py", offering(hook, value)))


def test_a_plugins_writer_writes_either_kind_of_document_from_plain_blocks():
    plugin = save("outline.py", OUTLINE)
    build(plugin, "-o", "out/a.outline")
    assert Path("out/a.outline").read_text() == "report Chart Formula Heading Paragraph Table"
    assert {path.read_bytes()[:4] for path in Path("out").glob("*.png")} == {b"\x89PNG"}
    assert run("compare", SAMPLE, "bank.yaml", "--plugin", plugin, "-o", "b.outline").exit_code == 0
    assert Path("b.outline").read_text() == "comparison Paragraph Table"


def test_a_comparison_as_json_and_as_a_table():
    old, new = save("old.yaml", "[{id: A, b: 0}, {id: B, b: 0}]"), save("new.yaml", "[{id: A, b: 1}, {id: C, b: 0}]")
    assert [run("compare", old, new, "-oc.json", "-oc.csv", "-oc.xlsx").exit_code for _ in range(2)] == [0, 0]
    data = read_json("c.json")
    assert data["summary"] == {"added": 1, "removed": 1, "changed": 1, "moved": 1, "unchanged": 0}
    assert (data["changed"][0]["old"]["parameters"], data["changed"][0]["new"]["parameters"]) == ({"b": 0}, {"b": 1})
    assert [(row["id"], row["change"]) for row in csv_rows("c.csv")] == [
        ("A", "changed"),
        ("C", "added"),
        ("B", "removed"),
    ]


def test_a_hook_of_a_later_version_may_be_marked_optional():
    source = offering("icc_models", "") + "\n@hookimpl(optionalhook=True)\ndef icc_later(): return []"
    assert run("check", SAMPLE, "--plugin", save("own.py", source)).exit_code == 0
