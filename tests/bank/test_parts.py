"""A bank that is made of many files."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BUILT_IN, ROOT, done, problems_of, read_json, run, save, snapshot
from jsonschema import Draft7Validator

from icc_report import BankError, json_schema, load_bank, make_bank, write_bank
from icc_report.support import limits

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="{}" height="9"/></svg>'


def ids_of(text):
    return [item.id for item in load_bank(save("bank.yaml", text), plugins=BUILT_IN).everything]


def places(text):
    return [(Path(problem.file).as_posix(), problem.line) for problem in problems_of(text)]


def one_item(name, more="b: 0"):
    return save(name, f"id: {Path(name).stem}\n{more}\n")


def test_a_split_bank_gives_the_report_of_one_file():
    save("img/x.svg", SVG.format(9))
    save("algebra.yaml", "items:\n- {id: A1, a: 1.2, b: 0}\n- {id: A2, a: 0.1, b: 1}")
    save("geometry/1.yaml", "id: G1\nb: -1\nimage: ../img/x.svg")
    save("geometry/2.yaml", "- {id: G2, b: 2}\n- {id: G3, b: 0.3}")
    top = "title: T\nD: 1.7\nforms: {A: [A1, G1]}\n"
    save("bank.yaml", top + "include: [algebra.yaml, 'geometry/*.yaml']\nitems: [{id: Own, b: 0}]")
    items = "{id: Own, b: 0}, {id: A1, a: 1.2, b: 0}, {id: A2, a: 0.1, b: 1}, {id: G1, b: -1, image: img/x.svg}"
    save("whole.yaml", top + f"items: [{items}, {{id: G2, b: 2}}, {{id: G3, b: 0.3}}]")
    for name in ("bank", "whole"):
        done("build", f"{name}.yaml", "-o", f"{name}.json")
    assert read_json("bank.json") == read_json("whole.json")


@pytest.mark.parametrize("item", ["{b: 1}", "{id: , b: 1}", "{id: ' ', b: 1}"])
def test_an_included_item_needs_an_id_because_its_position_can_change(item):
    save("a.yaml", f"- {{ID: Q1, b: 0}}\n- {item}\n- {item}")
    (problem,) = problems_of("items: [{b: 0}]\ninclude: a.yaml")
    assert (problem.file, problem.line) == ("a.yaml", 2) and "has no id" in problem.message


def test_files_come_in_natural_order_and_once():
    for name in ("q10", "Q9", "q2", "q2b", "sub/a", ".hidden", ".cache/b"):
        one_item(f"items/{name}.yaml")
    save("items/notes.txt", "no item")
    assert ids_of("include: [items/q10.yaml, 'items/**/*']") == ["q10", "q2", "q2b", "Q9", "a"]


def test_a_part_may_include_others_from_its_own_folder():
    one_item("algebra/q1.yaml")
    save("algebra/all.yaml", "include: '*.yaml'")
    assert ids_of("include: [algebra/all.yaml, '*.yaml']") == ["q1"]


def test_pictures_of_one_name_in_two_folders_stay_apart_in_a_written_bank():
    for width, folder in enumerate("ab", 1):
        save(f"{folder}/x.svg", SVG.format(width))
        one_item(f"{folder}/{folder}.yaml", "b: 0\nimage: x.svg")
    bank = make_bank({"include": ["*/*.yaml"]}, folder=".")
    write_bank(bank, "out/whole.yaml")
    assert [item.image.data.decode() for item in load_bank("out/whole.yaml").items] == [SVG.format(1), SVG.format(2)]


def test_every_problem_has_its_own_file_and_line():
    save("a.yaml", "- {id: Q1, b: 0}\n- {id: Q2, b: x}")
    save("b.yaml", "# a comment\nid: Q1\nb: 0\nimage: gone.svg")
    save("c.yaml", "id: Q3\nstem: 'open\nb: 0")
    save("d.yaml", "items: [{id: Q4, b: 0}]\nD: 1.7")
    text = "title: T\ninclude:\n- '*.yaml'\n- gone.yaml\n- 'none/*.yaml'"
    bank = [("bank.yaml", 4), ("bank.yaml", 5)]
    assert places(text) == [("a.yaml", 2), ("b.yaml", 2), ("b.yaml", 4), *bank, ("c.yaml", 2), ("d.yaml", 2)]
    assert "taken by the item on line 1 of a.yaml" in problems_of(text)[1].message


def test_flags_and_annotations_name_the_part():
    save("bank/items/q1.yaml", "# a comment\n\nid: Q1\na: -1\nb: 0\nstem: '$\\oops$'")
    save("bank/bank.yaml", "include: items/*.yaml")
    findings = json.loads(done("check", "bank/bank.yaml", "--format", "json").stdout)
    assert {(Path(each["file"]).as_posix(), each["line"]) for each in findings} == {("bank/items/q1.yaml", 3)}
    assert "bad-formula" in {each["code"] for each in findings}
    assert "file=bank/items/q1.yaml,line=3," in done("check", "bank/bank.yaml", "--format", "github").stdout


@pytest.mark.parametrize("name", ["../out.yaml", "../*.yaml", "link.yaml", "l*.yaml", "up/out.yaml", "up/*.yaml", None])
def test_an_include_stays_in_the_folder(name):
    outside = one_item("out.yaml").resolve()
    save("in/bank.yaml", f"include: ['{name or outside}']")
    os.symlink(outside, "in/link.yaml")
    os.symlink(outside.parent, "in/up")
    with pytest.raises(BankError, match="outside the bank's folder"):
        load_bank("in/bank.yaml")


def test_a_picture_of_a_part_stays_in_the_folder():
    save("x.svg", SVG.format(1))
    one_item("in/items/q.yaml", "b: 0\nimage: ../../x.svg")
    with pytest.raises(BankError, match=r"q.yaml:3: item q: image '../../x.svg' is outside"):
        load_bank(save("in/bank.yaml", "include: items/q.yaml"))


@pytest.mark.parametrize("back", ["bank.yaml", "a.yaml", "b.yaml"])
def test_includes_cannot_loop(back):
    save("a.yaml", "include: b.yaml")
    save("b.yaml", f"items: [{{id: Q1, b: 0}}]\ninclude: {back}")
    (problem,) = problems_of("include: a.yaml")
    assert (problem.file, problem.line) == ("b.yaml", 2) and "loop" in problem.message


@pytest.mark.parametrize(("limit", "value"), [("ITEMS", 5), ("FILE_BYTES", 150), ("VALUES", 30), ("ALIAS_VALUES", 8)])
def test_parts_count_towards_the_limits_together(monkeypatch, limit, value):
    for name in "abcd":
        save(f"{name}.yaml", f"- {{id: {name}1, b: 0, options: &o [x, y]}}\n- {{id: {name}2, b: 1, options: *o}}")
    monkeypatch.setattr(limits, limit, value)
    assert ids_of("include: a.yaml") == ["a1", "a2"]
    (problem,) = problems_of("include: '*.yaml'")
    assert "past the limit" in problem.message


def test_no_output_replaces_a_part():
    one_item("q1.yaml")
    save("bank.yaml", "include: q1.yaml")
    before = snapshot()
    assert "is an input" in run("import", "bank.yaml", "-o", "q1.yaml", "--force").output
    assert snapshot() == before


def test_a_part_is_checked_in_its_bank_once():
    save("a.yaml", "- {id: Q1, b: 0}")
    save("more/all.yaml", "include: b.yaml")
    save("more/b.yaml", "id: Q1\nb: 0")
    assert "in 2 banks" in done("check", "a.yaml", "more/all.yaml").stderr
    save("bank.yaml", "include: [a.yaml, more/all.yaml]")
    for files in (["a.yaml"], ["more/b.yaml"], ["a.yaml", "more/b.yaml", "bank.yaml"], [Path("a.yaml").resolve()]):
        result = run("check", *files)
        assert result.exit_code == 2 and result.stdout.count("is taken by") == 1 and "in 1 bank" in result.stderr


def test_a_part_alone_gives_no_report_without_the_banks_settings():
    save("items/a.yaml", "- {id: Q1, b: 0}")
    one_item("items/b.yaml")
    done("build", "items/a.yaml", "-o", "a.json")
    assert "no bank includes it" in run("build", "items/b.yaml").output
    save("bank.yaml", "D: 1.7\ninclude: items/*.yaml")
    for name in "ab":
        assert "This is a part of bank.yaml" in run("build", f"items/{name}.yaml").output


def test_the_editors_schema_knows_banks_parts_and_drafts():
    is_valid = Draft7Validator(json_schema(BUILT_IN)).is_valid
    draft = {"id": "Q1", "model": "rasch", "status": "draft"}
    assert all(map(is_valid, [{"include": ["a.yaml"], "D": 1.7}, {"id": "Q1", "b": 0}, draft, [draft]]))
    assert not any(map(is_valid, [{"title": "T"}, {"id": "Q1", "stme": "x"}, {**draft, "status": "pretest"}]))


def test_a_key_may_be_split_and_no_output_replaces_its_parts():
    save("key.yaml", "include: part.yaml")
    save("part.yaml", (ROOT / "examples/quiz.yaml").read_text("utf-8").partition("items:")[2])
    calibrate = ["calibrate", ROOT / "examples/answers.csv", "--blank", "wrong", "--key", "key.yaml", "--force", "-o"]
    assert "is an input" in run(*calibrate, "part.yaml").output
    assert "is an input" in run("build", *calibrate[1:], "r.txt", "--save-bank", "part.yaml").output
    done(*calibrate, "new.yaml")
    save("bank.yaml", "include: part2.yaml")
    save("part2.yaml", Path("new.yaml").read_text("utf-8").partition("\nitems:")[2].partition("observed:")[0])
    anchored = [*calibrate[:4], "--anchor", "bank.yaml", "--force", "-o"]
    assert "is an input" in run(*anchored, "part2.yaml").output
    assert "is an input" in run("link", "new.yaml", "--to", "bank.yaml", "--force", "-o", "part2.yaml").output


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 120])
def test_a_split_bank_with_drafts_and_pictures_passes_a_strict_mkdocs_build(count):
    pytest.importorskip("mkdocs")
    save("bank/img/x.svg", SVG.format(9))
    save("bank/bank.yaml", "title: Geometry\ninclude: items/*.yaml")
    for n in range(count):
        numbers = "status: draft" if n % 2 else f"a: {n / 10}\nb: 0"
        one_item(f"bank/items/Q{n}.yaml", f"{numbers}\nstem: Is $x^{n}$ shown?\nimage: ../img/x.svg")
    done("build", "bank/bank.yaml", "-o", "docs/index.md")
    save("mkdocs.yml", "site_name: Bank\nvalidation: {anchors: warn, unrecognized_links: warn}")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"], check=True)
    pages = {page: page.read_text("utf-8") for page in Path("site").rglob("index.html")}
    assert sum(text.count("It has no parameters yet.") for text in pages.values()) == count // 2
    pattern = r'<img alt="Picture for item[^"]*" src="([^"]+)"'
    pictures = [page.parent / source for page, text in pages.items() for source in re.findall(pattern, text)]
    assert [picture.read_text() for picture in pictures] == [SVG.format(9)] * count


def test_a_pattern_takes_neither_the_bank_nor_its_sittings():
    save("q1.yaml", "id: Q1\nstem: Why?")
    save("2025.yaml", "D: 1.7\nitems: [{id: Q1, b: 0.5}]")
    bank = load_bank(save("bank.yaml", "include: '*.yaml'\nsittings: [2025.yaml]"))
    assert [(item.id, item.stem, item.parameters["b"]) for item in bank.everything] == [("Q1", "Why?", 0.5)]


def test_an_emptied_part_is_a_mistake():
    one_item("a.yaml")
    save("b.yaml", "# nothing")
    assert places("include: '*.yaml'") == [("b.yaml", 1)]
