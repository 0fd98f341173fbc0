"""What users made with, or for, a released version goes on working. See released/README.md."""

import sys

import pytest
from helpers import ROOT, done, leaves, pdf_text, read_json
from reading import read

RELEASED = ROOT / "tests/released"
BANKS = RELEASED / "banks"
PLUGINS = ["icc_report_lpe", "icc_report_nominal", "icc_report_house_style"]
PDF = pytest.param("pdf", marks=pytest.mark.slow)


def assert_same_report(released, *arguments, only=""):
    """Keys may be added, and sentences reworded; all else stays."""
    done("build", *arguments, "-o", "now.json")
    then, now = leaves(read_json(BANKS / released)), leaves(read_json("now.json"))
    for name in ("mean", "sd"):  # the step that the changelog gives
        if f"/scales/0/evidence/{name}" in then:
            then[f"/scales/0/evidence/theta_{name}"] = then.pop(f"/scales/0/evidence/{name}")
    kept = [path for path in then if only in path and not path.endswith(("/text", "/advice"))]
    kept = [path for path in kept if "/points/" not in path]  # placed anew, as the changelog says
    assert len(kept) > 5
    assert {path: now.get(path, "gone") for path in kept} == pytest.approx(
        {path: then[path] for path in kept}, abs=1e-4
    )


@pytest.fixture
def plugins(monkeypatch):
    monkeypatch.syspath_prepend(RELEASED / "plugins")
    yield [word for name in PLUGINS for word in ("--plugin", name)]
    for name in PLUGINS:
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", ["by-hand", "imported", "calibrated"])
def test_a_bank_gives_the_same_report(name):
    responses = ["--responses", BANKS / "answers.csv"] if name == "calibrated" else []
    assert_same_report(f"{name}.json", BANKS / f"{name}.yaml", *responses)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_imports_with_the_same_curves(suffix):
    done("import", RELEASED / f"tables/by-hand.{suffix}", "-o", "bank.yaml")
    for part in ("/probabilities/", "/information/", "/expected_score/"):
        assert_same_report("by-hand.json", "bank.yaml", only=part)
    assert [item["id"] for item in read_json("now.json")["items"]] == ["007", "作文"]


def test_the_workbook_keeps_its_cut_scores():
    assert_same_report("by-hand.json", RELEASED / "tables/by-hand.xlsx", only="/cut_scores/")


def test_the_example_plugins(plugins):
    bank, look = BANKS / "with-plugins.yaml", RELEASED / "plugins/house-style-templates"
    assert_same_report("with-plugins.json", bank, *plugins)
    done("plugins", "check", "lpe", "nominal", *plugins)
    done("build", bank, *plugins, "--templates", look, "--language", "zh-CN", "-o", "report.html")
    page = read("report.html")
    assert "These have fewer: Sums, No topic." in page.under("Coverage of topics").text
    assert "Sums" in [text.text for text in page.svg("largest topics").all("text")]
    for words in ("正指数模型", "Words in the stem: 4.", "For the review committee only."):
        assert words in page.text


@pytest.mark.parametrize("suffix", ["html", PDF])
def test_every_block_and_name_in_a_templates_folder(suffix):
    done("build", BANKS / "by-hand.yaml", "--templates", RELEASED / "templates", "-o", f"report.{suffix}")
    lines = pdf_text("report.pdf").splitlines() if suffix == "pdf" else read("report.html").lines
    text = " ".join(" ".join(lines).split())
    expected = [
        f"In logo: {'PDF' if suffix == 'pdf' else 'page'} A4 #0b6b57",
        "In title: By hand, en, By hand, 2",
        "In summary: No item needs review. Items 2, 1, 2",
        "In attention: 007",
        "In scale: Number, Information and standard error, Along the scale",
        "In index: Item",
        "In card: 007 medium",
        "In card_footer: 作文",
        "In method: <b> and",
        "In footer.",
        "What is half of 18?",  # our own content, by super()
    ]
    assert [words for words in expected if words not in text] == []
    if suffix == "html":
        page = read("report.html")
        assert "house" in [meta.get("name") for meta in page.all("meta")]
        assert page.svg("House logo").all("rect") and "[x^2]" in text
        assert "#0b6b57" in str([path.attributes for path in page.svg("Expected score").all("path")])
