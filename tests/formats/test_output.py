"""What the files hold, in every format."""

import json
import re
from pathlib import Path

import pytest
from helpers import AWKWARD, BUILT_IN, FORMATS, IDS, analysis_of, csv_rows, everything_in, pdf_text, run, save
from PIL import Image
from python_calamine import CalamineWorkbook

from icc_report import analyze, make_bank, plot, write_report
from icc_report.formats.html.prose import prose


def test_json_follows_the_contract(sample):
    report = json.loads((sample / "report.json").read_bytes(), parse_constant=pytest.fail)
    (scale,), first, graded = report["scales"], report["items"][0], report["items"][12]
    assert (report["format"], scale["theta"], scale["D"]) == (1, [-3, -2, -1, 0, 1, 2, 3], 1)
    assert (first["id"], first["model"], first["parameters"]) == ("NUM-01", "2pl", {"a": 1.7, "b": -1})
    assert first["discrimination"].items() >= {"value": 1.7, "assumed": False, "label": "very high"}.items()
    assert first["guessing"]["assumed"] and graded["guessing"] is None
    assert [len(row) for row in graded["probabilities"]] == [7] * 4
    assert report["items"][3]["flags"][0].items() >= {"code": "negative-discrimination", "level": "review"}.items()


def test_plain_text_has_only_the_words_of_a_plugins_html():
    plugin = """
        from icc_report import *
        HTML = "<style>p {}</style><p>One &amp; t<b>wo</b></p><script>no()</script><table><tr><td>3<td>4</table>"
        @hookimpl
        def icc_sections(): return [Section("own", "Own", blocks=lambda analysis: [Html(HTML)])]
    """
    run("build", save("bank.yaml", "- {b: 0}"), "--plugin", save("own.py", plugin), "-o", "report.txt")
    assert "Own\n---\n\nOne & two 3 4\n" in Path("report.txt").read_text("utf-8")


def test_spreadsheets_have_a_row_an_item(sample):
    rows = csv_rows(sample / "report.csv")
    assert (len(rows), rows[0]["scaling_constant"], rows[0]["b"], rows[12]["thresholds_3"]) == (
        16,
        "1.0",
        "-1.0",
        "1.2",
    )
    book = CalamineWorkbook.from_path(sample / "report.xlsx")
    assert book.sheet_names == ["items", "scales", "score_table"]
    assert book.get_sheet_by_name("items", load_merged_cells=False).to_python()[0] == [
        *("id", "decision", "note", "reviewer", "stem", "key", "flag_text"),
        *(name for name in rows[0] if name not in ("id", "stem", "key", "flag_text")),
        "decided_at",
        "fingerprint",
    ]
    assert all(part in everything_in(sample / "report.xlsx") for part in ('state="frozen"', "<autoFilter"))


def test_users_text_stays_text(visit):
    ids = [*IDS, "_q1", "a$_$b"]
    items = [{"id": name, "a": -1, "b": 0, "stem": stem} for name, stem in zip(ids, AWKWARD, strict=True)]
    analysis = analyze(make_bank({"cut_scores": {"$5 and $10": 0}, "items": items}, plugins=BUILT_IN))
    write_report(analysis, *FORMATS)
    for name in FORMATS:
        space = "" if name.endswith("pdf") else " "  # pdftotext only guesses where the spaces are
        found = everything_in(name).replace(" ", space)
        assert [text for text in ids + AWKWARD if text.replace(" ", space) not in found] == []
    assert visit("report.html").locator(".stem").all_text_contents() == AWKWARD
    assert "<f>" not in everything_in("report.xlsx")
    assert [row["stem"] for row in csv_rows("report.csv")][2::4] == ["'=1+1", "'- 3 + 5 = ?"]
    assert pdf_text("report.pdf").count("$5 and $10") == 11  # the stem, and the cut score wherever it is named
    assert [text.get_text() for text in plot(analysis, ids[-2:]).legends[0].texts] == ids[-2:]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$x$ and $$y$$", ["x", "y"]),
        ("$ x$", []),
        ("$5 or $6", []),
        (r"\$x\$", []),
        (r"$5\text{厘米}$", [r"5\text{厘米}"]),
        (r"$\frac{1$", []),
    ],
)
def test_maths_follows_pandocs_rule(text, formulas):
    assert re.findall(r'alt="(.*?)"', prose(text)) == formulas


@pytest.mark.parametrize("latex", [r"\SI{3}{m}", "{x" * 40 + "}" * 40, r"\sqrt" * 40 + "2"])
def test_an_unknown_command_or_endless_nesting_is_shown_as_typed(latex):
    assert prose(f"${latex}$") == f"${latex}$"


def test_markdown_is_on_request_and_never_html_or_a_url():
    result = prose("**bold** $a*b*c$ `$x$` <b> ![](http://localhost/a.png)", markdown=True)
    assert result.startswith("<strong>bold</strong> <img") and 'alt="a*b*c"' in result
    assert result.endswith("<code>$x$</code> &lt;b&gt; ![](http://localhost/a.png)")


def test_where_narrows_the_scale_and_says_so():
    text = "[{b: 0, topic: A}, {b: 0, topic: B}, {b: 0, topic: a2, meta: {tags: [x, y]}}, {b: 0, topic: A}]"
    save("bank.yaml", text)
    run("build", "bank.yaml", "--where", "topic=a", "--where", "topic=B", "-o", "report.html", "-o", "report.json")
    assert "3 of 4" in everything_in("report.html")
    assert json.loads(everything_in("report.json"))["scales"][0]["information"][3] == 0.75
    assert [result.item.id for result in analysis_of(text, where={"tags": "y"}).items] == ["3"]


@pytest.mark.slow
def test_redaction_leaves_no_secret_and_changes_no_label():
    Image.new("RGB", (40, 40)).save("SECRET.png")
    save(
        "bank.yaml",
        """
        - {b: 0, c: 0.5, stem: SECRET $SECRET$, options: {SECRET: SECRET, B: no}, key: SECRET, image: SECRET.png,
           alt: SECRET, meta: {SECRET: SECRET}}
        - {id: 'SECRET?', a: -1, b: 0, key: SECRET, meta: {SECRET: SECRET},
           accept: {negative-discrimination: SECRET}}
        """,
    )
    save(
        "quoting.py",
        """
        from icc_report import Flag, Interpreter, Verdict, hookimpl

        @hookimpl
        def icc_interpreters():
            quote = lambda r: [Verdict("seen", f"It asks {r.item.stem}"), Flag("keyed", "note", f"Key {r.item.key}")]
            return [Interpreter("quote", quote)]
        """,
    )
    command = ["build", "bank.yaml", "--plugin", "quoting.py", "--where", "SECRET=SECRET", *(f"-o{n}" for n in FORMATS)]

    def labels():
        items = json.loads(everything_in("report.json"))["items"]
        return [(item["guessing"]["label"], [flag["code"] for flag in item["flags"]]) for item in items]

    assert run(*command).exit_code == 0
    assert all("SECRET" in everything_in(name) for name in FORMATS)
    before = labels()
    assert run(*command, "--redact").exit_code == 0
    assert [name for name in FORMATS if "secret" in everything_in(name).lower()] == []
    assert "image/png" not in everything_in("report.html") and b"/Image" not in Path("report.pdf").read_bytes()
    assert labels() == before == [("at chance", ["keyed"]), ("none", ["keyed", "negative-discrimination"])]


def test_one_sentence_replaces_a_flag_that_nearly_all_items_share():
    write_report(analysis_of("- {a: 0.2, b: 0}\n" * 9 + "- {b: 5}"), "report.html")
    opening = everything_in("report.html").partition('id="scales"')[0]
    assert "9 of the 10 items are flagged “Low discrimination”" in opening
    assert 'Every item but <a href="#item-10">10</a>.' in opening and 'href="#item-5"' not in opening


def test_the_method_names_only_the_models_in_use_and_whose_cut_offs_apply():
    text = "{D: 1.7, cutoffs: {source: The board, guessing: {unacceptable: 0.31}}, items: [{b: 0, c: 0.1}]}"
    write_report(analysis_of(text), "report.html")
    method = everything_in("report.html").partition('id="method"')[2]
    assert "Three-parameter" in method and "Two-parameter" not in method
    for words in ("D is 1.7", "high: 0.26 to 0.30", "The board", "Baker", "alone cannot show"):
        assert words in method


def test_names_that_differ_on_every_item_share_a_column():
    items = [{"b": 0, "meta": {f"name{number}": f"value{number}", "year": 2027}} for number in range(700)]
    write_report(analyze(make_bank(items, plugins=BUILT_IN)), "report.csv")
    rows = csv_rows("report.csv")
    assert len(rows[0]) < 350 and rows[0]["meta_name0"] == "value0" and rows[-1]["meta_year"] == "2027"
    assert rows[-1]["more_meta_text"] == "meta_name699: value699"
