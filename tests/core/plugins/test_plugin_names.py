"""No name that a plugin chooses stops a build, or changes what the report itself finds."""

import dataclasses
from types import ModuleType

import pytest
from helpers import BUILT_IN, FORMATS, ROOT, csv_rows, everything_in, read_json

from icc_report import (
    Interpreter,
    Paragraph,
    Registry,
    Responses,
    Section,
    Statistic,
    Verdict,
    analyze,
    hookimpl,
    load_bank,
    write_report,
)
from icc_report.core.evidence import ItemEvidence, ScaleEvidence
from icc_report.core.plugins.registry import RESERVED

BANKS = ROOT / "tests/released/0.2.0/banks"
OF_AN_ITEM = [name for name in BUILT_IN.item_statistics if f"{name} per item" not in RESERVED[Statistic]]
OF_A_SCALE = [name for name in BUILT_IN.scale_statistics if f"{name} per scale" not in RESERVED[Statistic]]
# Names that the typed evidence, the JSON, the sheets or the page use for something else.
AWKWARD = [
    "extra",
    "by_name",
    "id",
    "flags",
    "evidence",
    "scales",
    "History",
    "keys",
    "values",
    "self",
    "a.b-c",
    "难度",
]
QUICK_FORMATS = [*(name for name in FORMATS if name != "report.pdf"), "report.txt"]


def analysed(hook, values, **options):
    plugin = ModuleType("plugin")
    setattr(plugin, hook, hookimpl(lambda: values))
    bank = load_bank(BANKS / "year-1.yaml", plugins=Registry([plugin], installed=False))
    return analyze(bank, responses=Responses(BANKS / "year-1.csv", group="language"), **options)


def with_statistics(value, places=("card", "index", "sheet"), **options):
    ours = {"item": OF_AN_ITEM, "scale": OF_A_SCALE}
    statistics = [
        Statistic(name, lambda _sample: value, per=per, public=True, places=places)
        for per, names in ours.items()
        for name in [*names, *AWKWARD]
    ]
    return analysed("icc_statistics", statistics, **options)


@pytest.mark.parametrize(("per", "kind"), [("item", ItemEvidence), ("scale", ScaleEvidence)])
def test_each_built_in_statistic_is_a_typed_field(per, kind):
    fields = [field.name for field in dataclasses.fields(kind) if field.name != "extra"]
    assert fields == [each.name for each in BUILT_IN.built_in_statistics[per]]


@pytest.mark.parametrize("redact", [False, True])
def test_a_plugins_statistic_is_reached_by_its_name_and_the_findings_stay(redact):
    assert len(OF_AN_ITEM + OF_A_SCALE) == 23
    analysis, usual = with_statistics(0.25, redact=redact), analysed("icc_statistics", [], redact=redact)
    for evidence, names in [(analysis["Q02"].evidence, OF_AN_ITEM), (analysis.scales[0].evidence, OF_A_SCALE)]:
        assert {evidence[name] for name in names + AWKWARD} == {getattr(evidence, name) for name in names} == {0.25}
    assert [result.flags for result in analysis.everything] == [result.flags for result in usual.everything]
    assert "dif" in [flag.code for flag in analysis["Q02"].flags]


@pytest.mark.parametrize("formats", [QUICK_FORMATS, pytest.param(["report.pdf"], marks=pytest.mark.slow)])
def test_statistics_under_every_unreserved_name_build_every_format(formats):
    write_report(with_statistics(0.25), *formats)
    for name in formats:
        if name.endswith((".html", ".pdf", ".md", ".docx", ".txt")):
            assert "Is it fair to each group?" in everything_in(name) and "0.25" in everything_in(name)
    if "report.json" in formats:
        assert {read_json("report.json")["items"][0]["evidence"][name] for name in OF_AN_ITEM} == {0.25}
        assert {csv_rows("report.csv")[0][f"evidence_{name}"] for name in OF_AN_ITEM} == {"0.25"}


@pytest.mark.parametrize(("value", "places"), [("text", ["card", "index", "sheet"]), ([{"x": 1}], ["table"])])
def test_so_do_statistics_of_other_types(value, places):
    write_report(with_statistics(value, places), *QUICK_FORMATS)
    assert read_json("report.json")["items"][0]["id"] == "Q01"
    assert csv_rows("report.csv")[0]["id"] == "Q01"


def test_interpreters_under_every_unreserved_name_build_every_format():
    names = [name for name in [*BUILT_IN.interpreters, *AWKWARD] if name not in RESERVED[Interpreter]]
    interpreters = [Interpreter(name, lambda _result: Verdict("fine", "It is fine.", number=1)) for name in names]
    write_report(analysed("icc_interpreters", interpreters), *QUICK_FORMATS)
    assert list(read_json("report.json")["items"][0]["verdicts"]) == names


def test_sections_under_every_name_build_every_format():
    names = list(dict.fromkeys([*BUILT_IN.sections, *AWKWARD, "items", "method"]))
    sections = [Section(name, f"On {name}", blocks=lambda _analysis: [Paragraph("Words.")]) for name in names]
    write_report(analysed("icc_sections", sections), *QUICK_FORMATS)
    assert [section["name"] for section in read_json("report.json")["sections"]] == names
