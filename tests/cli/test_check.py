"""What a CI pipeline relies on: check and --fail-on, the schema, --watch, and reproducible files."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from helpers import CLOGLOG, COMMAND, ROOT, SAMPLE, run, save

FLAGGED = "- {id: fine, b: 0}\n- {id: noted, steps: [1, 0]}\n- {id: bad, a: -1, b: 0%s}"


@pytest.mark.parametrize(
    ("accept", "gate", "status"),
    [
        ("", [], 0),
        ("", ["--fail-on", "review"], 1),
        ("", ["--fail-on", "reversed-steps"], 1),
        ("", ["--fail-on", "high-guessing"], 0),
        ("", ["--fail-on", "high-guesing"], 2),
        (", accept: {negative-discrimination: Meant.}", ["--fail-on", "review,negative-discrimination"], 0),
        (", accept: {negative-discrimination: Meant.}", ["--fail-on", "note"], 1),
    ],
)
def test_the_gate(accept, gate, status):
    assert run("check", save("bank.yaml", FLAGGED % accept), *gate).exit_code == status


def test_many_banks_in_each_format():
    banks = save("broken.yaml", "\n- b: 0\n  c: 7"), save("a,b.yaml", FLAGGED % "")
    text, github, as_json = (run("check", *banks, "--format", style) for style in ("text", "github", "json"))
    assert [line.split(" item")[0] for line in text.stdout.splitlines()] == [
        "broken.yaml:2: error",
        "a,b.yaml:2: reversed-steps",
        "a,b.yaml:3: negative-discrimination",
    ]
    assert "::warning file=a%2Cb.yaml,line=3,title=negative-discrimination::" in github.stdout
    assert [finding["fails"] for finding in json.loads(as_json.stdout)] == [True, False, False]
    assert text.exit_code == 2


@pytest.mark.slow
def test_check_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "check", SAMPLE], capture_output=True, text=True
    )
    assert done.returncode == 0 and " numpy" in done.stderr
    assert not re.search(r" (matplotlib|weasyprint|scipy|jinja2)", done.stderr)


def test_the_schema_accepts_the_sample_and_knows_each_model():
    schema = json.loads(run("schema", "--plugin", save("cloglog.py", CLOGLOG)).stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    validator.validate(yaml.safe_load(SAMPLE.read_bytes()))
    validator.validate([{"model": "cloglog", "discrimination": 1, "b": 0}])
    wrong = [{"b": 0, "guesing": 0}, {"b": 0, "c": 2}, {"model": "cloglog", "b": 0}, {"model": "grm", "a": 1, "b": 0}]
    assert [item for item in wrong if validator.is_valid({"items": [item]})] == []


@pytest.mark.slow
def test_watch_follows_the_bank_its_parts_and_images_and_survives_a_broken_save():
    def said_after(name, text):
        save(name, text)
        return "".join(iter(lambda: watcher.stderr.readline() or stop, stop))

    stop, svg = "Watching for changes. Ctrl-C stops.\n", '<svg xmlns="http://www.w3.org/2000/svg"/>'
    save("bank.yaml", "- b: 0")
    Path("look").mkdir()
    command = ["timeout", "100", COMMAND, "build", "bank.yaml", "-o", "out.json", "--watch", "--templates", "look"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watcher:
        try:
            assert "1 item" in said_after("unrelated.txt", "")
            assert "not found" in said_after("bank.yaml", "- b: 0\n- {b: 1, image: new.svg}")
            assert len(json.loads(Path("out.json").read_bytes())["items"]) == 1
            assert "2 items" in said_after("new.svg", svg)
            assert "2 items" in said_after("look/theme.css", "")
            assert "matches no YAML" in said_after("bank.yaml", "include: 'items/**/*.yaml'")
            assert "1 item" in said_after("items/a.yaml", "{id: A, b: 0}")
            assert "2 items" in said_after("items/a.yaml", "[{id: A, b: 0}, {id: B, b: 1}]")
            assert "3 items" in said_after("items/new/b.yaml", "{id: C, b: 0}")
            save("years/1.yaml", "- {id: A, b: 0}")
            assert "1 item" in said_after("bank.yaml", "sittings: years/*.yaml")
            assert "2 items" in said_after("years/2.yaml", "- {id: B, b: 0}")
        finally:
            watcher.terminate()


@pytest.mark.slow
def test_every_format_repeats_byte_for_byte(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)  # the command must set it itself

    def build(folder, prefix, **environment):
        Path(folder).mkdir(parents=True)
        more = "".join(f"  - {{b: {number / 100}, topic: 分数}}\n" for number in range(170))
        Path(folder, "bank.yaml").write_text(SAMPLE.read_text("utf-8") + more, "utf-8")
        outputs = [f"-oout.{suffix}" for suffix in ("html", "pdf", "json", "md", "csv", "xlsx", "docx")]
        decisions = [f"--decisions={ROOT}/examples/reviewer-{number}.csv" for number in (1, 2)]
        for command in (
            ["build", "bank.yaml", *decisions, *outputs],
            ["build", "bank.yaml", "--cards", "review", "-opacket.html"],
            ["plot", "bank.yaml", "-ofigure.pdf"],
            ["plot", "bank.yaml", "NUM-01", "DAT-01", "--show", "categories", "--size", "85mm", "-opanels.png"],
        ):
            subprocess.run([*prefix, COMMAND, *command], cwd=folder, env=os.environ | environment, check=True)
        return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}

    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if shutil.which("taskset") else []
    first = build("one", [], PYTHONHASHSEED="1", TZ="UTC", LC_ALL="C.UTF-8")
    second = build("two/deep er", one_core, PYTHONHASHSEED="2", TZ="Asia/Tokyo", LC_ALL="POSIX", LANGUAGE="ja")
    assert len(first) > 190
    assert [path for path in first | second if first.get(path) != second.get(path)] == []


def test_the_hook_checks_banks_and_the_banks_of_parts_and_nothing_else():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    others = {"mkdocs.yml": "nav:\n  - A: a.md", "banking.yaml": "x: [", ".github/ci.yml": "items: 1"}
    banks = {"sample_items.yaml": "x: 1", "banks/maths.yml": "x: 1", "exam.yaml": "- {id: Q1, b: x}"}
    save("whole.yaml", "include: [algebra.yaml, 'geometry/*.yaml']")
    parts = {"algebra.yaml": "- {id: Q1, steps: [1]}", "geometry/g.yaml": "id: Q1\nsteps: [1]"}

    def checked(files):
        names = [save(name, text) for name, text in files.items() if re.search(hook["files"], name)]
        return run(*hook["entry"].split()[1:], *names)

    assert (checked(others).exit_code, checked(others).output) == (0, "")
    assert "in 3 banks" in checked(others | banks).stderr
    assert "is taken by the item on line 1 of algebra.yaml" in checked(parts).stdout
    assert "in 1 bank: 1 error" in checked(others | parts).stderr


def test_the_gate_sees_responses_and_refuses_to_go_without_them():
    answers = [ROOT / "examples/answers.csv", "--blank", "wrong"]
    run("calibrate", *answers, "--key", ROOT / "examples/quiz.yaml", "-o", "bank.yaml")
    without = run("check", "bank.yaml", "--fail-on", "possible-miskey")
    assert without.exit_code == 2 and "--responses" in without.stderr
    result = run("check", "bank.yaml", "--fail-on", "possible-miskey", "--responses", *answers)
    assert result.exit_code == 1 and "possible-miskey item Q9" in result.stdout


def test_annotations_come_worst_first():
    bank = save("bank.yaml", "[{b: 0, c: 0.5}, {b: 4}, {a: -1, b: 0}]")
    titles = re.findall(r"title=([\w-]+)", run("check", bank, "--format", "github").stdout)
    assert titles == ["negative-discrimination", "extreme-difficulty", "high-guessing"]
