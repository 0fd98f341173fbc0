"""Every declared field of an item reaches each place that works from the declaration."""

from pathlib import Path

import pytest
from helpers import BUILT_IN, csv_rows, done, page, read_json, save

from icc_report import analyze, compare, json_schema, load_bank, make_bank, write_bank, write_comparison, write_report
from icc_report.core.items import ITEM_FIELDS

EXAMPLES = {
    "name": "SECRET",
    "text": "SECRET words",
    "yes or no": True,
    "number": 2,
    "numbers": [1, 3],
    "whole numbers": [1, 3],
}
# The others need a file or a model of their own, and have their own tests.
PLAIN = [name for name, each in ITEM_FIELDS.items() if each.kind != "special" and name not in ("id", "model")]


def example(name):
    declared = ITEM_FIELDS[name]
    value = declared.choices[-1] if declared.choices else EXAMPLES[declared.kind]
    needs = {"marks": [1, 2]} if name.startswith("mark_") else {}
    return {"id": "Q1", **({} if name == "unestimated" else {"b": 0}), **needs, name: value}


def bank_of(item):
    return make_bank([item, {"id": "Q2", "b": 1}], plugins=BUILT_IN)


def test_every_field_is_in_the_schema_and_the_manual():
    properties = json_schema(BUILT_IN)["definitions"]["item"]["properties"]
    assert [name for name in ITEM_FIELDS if not properties[name]["description"]] == []
    assert [name for name in ITEM_FIELDS if f"\n| `{name}` |" not in page("bank-format.md")] == []


@pytest.mark.parametrize("name", PLAIN)
def test_a_field_survives_the_bank_and_the_sheets(name):
    bank = bank_of(example(name))
    assert getattr(bank.everything[0], name)
    write_bank(bank, "bank.yaml")
    write_report(analyze(bank), "bank.csv", "bank.xlsx")
    for file in ("bank.yaml", "bank.csv", "bank.xlsx"):
        assert load_bank(file, plugins=BUILT_IN).everything == bank.everything


@pytest.mark.parametrize("name", [name for name in PLAIN if name != "unestimated"])
def test_a_field_is_compared_and_is_secret_unless_declared_public(name):
    old, new = analyze(bank_of({"id": "Q1", "b": 0})), analyze(bank_of(example(name)))
    assert name in compare(old, new).changed[0].fields
    write_comparison(compare(old, new), "changes.csv")
    assert csv_rows("changes.csv")[0]["differences"]
    write_report(new, "whole.json")
    write_report(analyze(bank_of(example(name)), redact=True), "redacted.json")
    assert read_json("whole.json")["items"][0][name]
    assert bool(read_json("redacted.json")["items"][0].get(name)) == ITEM_FIELDS[name].public


def test_an_item_without_parameters_keeps_its_place():
    rows = [f"{n % 2},1,{int(n > 9)},{int(n > 19)}" for n in range(30)]
    answers = save("answers.csv", "\n".join(["Red,Green,Blue,Black", *rows]))
    done("build", answers, "--items", "*", "--save-bank", "bank.yaml", "-o", "whole.csv")
    assert [item.id for item in load_bank("bank.yaml").everything] == ["Red", "Green", "Blue", "Black"]
    assert [row["id"] for row in csv_rows("whole.csv")] == ["Red", "Green", "Blue", "Black"]
    done("build", Path("bank.yaml"), "--redact", "-o", "redacted.json")
    report = read_json("redacted.json")
    assert [item["id"] for item in report["items"] + report["unestimated"]] == ["[1]", "[3]", "[4]", "[2]"]
