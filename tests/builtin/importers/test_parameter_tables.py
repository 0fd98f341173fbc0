"""Each preset reads a small file. The expected parameters are published ones, or were converted by hand."""

from pathlib import Path

import pytest
import xlsxwriter
from helpers import AWKWARD, BUILT_IN, CLOGLOG, SAMPLE, imported, opendocument, run, save, workbook
from layouts import BILOG, LAYOUTS, REFUSALS, WINSTEPS

from icc_report import IccReportError, analyze, load_bank, make_bank, write_report


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout(layout):
    name, text, options, model, parameters = LAYOUTS[layout]
    item = imported(name, text, **options).items[0]
    assert item.model == model
    assert item.parameters == {name: pytest.approx(value, abs=1e-6) for name, value in parameters.items()}


@pytest.mark.parametrize("kind", REFUSALS)
def test_what_a_file_cannot_settle_is_refused_by_name(kind):
    name, text, options, words = REFUSALS[kind]
    with pytest.raises(IccReportError) as caught:
        imported(name, text, **options)
    assert words in str(caught.value)


def test_standard_errors_are_kept():
    assert imported("t.PAR", BILOG, D=1).items[0].se == {"a": 0.02, "b": 0.05, "c": 0.02}
    assert imported("t.csv", "a,SE,b,SE\n1,(0.1),2,0.2").items[0].se == {"a": 0.1, "b": 0.2}
    assert imported("t.csv", "a,b,b s.e.,SE(a)\n1,2,0.2,0.1").items[0].se == {"a": 0.1, "b": 0.2}


def test_a_timss_workbook_gives_the_published_probabilities():
    head = [
        "Item",
        "",
        "",
        "Slope (ai)",
        "",
        "Location (bi)",
        "",
        "Guessing (ci)",
        "",
        "Step 1 (di1)",
        "",
        "Step 2 (di2)",
        "",
    ]
    rows = [
        ["TIMSS"],
        head,
        ["", "M01", "M042302B", 0.98414, 0.03, 0.41051, 0.02, "", "", -0.61729, 0.04, 0.61729, 0.05],
    ]
    bank = imported(
        workbook("t.xlsx", MAT=rows, SCI=[head, ["", "S01", "S1", 1, 0.1, 0, 0.1]], Notes=[["Read me"]]), ""
    )
    assert list(bank.scales) == ["MAT", "SCI"] and "sheets without parameters: Notes" in " ".join(bank.notes)
    # IEA, TIMSS 2019 grade 8 mathematics, at θ = 0
    assert analyze(bank)["M042302B"].curves.probabilities[:, 70] == pytest.approx(
        [0.698158, 0.125073, 0.17677], abs=1e-6
    )
    assert list(imported("t.xlsx", "", sheet="sci").scales) == [""]


def test_repeats_merge_and_dropped_items_are_listed():
    bank = imported(
        "t.csv",
        """
        CO_POSICAO;SG_AREA;CO_ITEM;IN_ITEM_ABAN;TX_MOTIVO_ABAN;NU_PARAM_A;NU_PARAM_B;NU_PARAM_C
        1;MT;7.0;0;;1;0.5;0.2
        9;MT;7.0;0;;1;0.5;0.2
        2;LC;8.0;0;;1;0.5;0.2
        3;LC;9.0;1;Convergência;;;
        """,
    )
    assert [(item.id, item.scale) for item in bank.items] == [("7", "MT"), ("8", "LC")]
    assert "Set aside, dropped (Convergência): 9." in bank.notes
    assert "Set aside, not estimated: Item 2." in imported("t.txt", WINSTEPS).notes


def test_a_spreadsheets_error_is_not_an_empty_cell():
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["b", "c"])
        sheet.write(1, 0, 0.5)
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    assert "t.xlsx:2: error item 1: c is '#DIV/0!'" in run("check", "t.xlsx").stdout


def test_summary_rows_are_no_items_unless_items_are_words():
    assert len(imported("t.csv", "id,b\nAlgebra\nQ1,0\nMean,0\nQ2,1\nM,1\nSD,1\nOverall mean,1").items) == 2
    assert len(imported("t.csv", "id,b\nmean,0\nkind,1\nAverage,0.5").items) == 2


def test_an_opendocument_spreadsheet():
    cells = ['office:value-type="string" office:string-value="b"', 'office:value-type="float" office:value="0.5"']
    opendocument("t.ods", "".join(f"<table:table-row><table:table-cell {cell}/></table:table-row>" for cell in cells))
    assert imported("t.ods", "").items[0].parameters == {"b": 0.5}


def test_a_merged_scale_cell_holds_for_its_rows():
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(1, 2, ["b", 0, 1, 2])
        sheet.write_column(1, 1, ["scale", "", "", "Maths"])
        sheet.merge_range(2, 1, 3, 1, "Reading")
    assert [item.scale for item in imported("t.xlsx", "").items] == ["Reading", "Reading", "Maths"]


def test_a_merged_cell_of_an_opendocument_spreadsheet_holds_for_its_rows():
    def cell(text, rows=1):
        value = f'office:value-type="string" office:string-value="{text}"'
        return f'<table:table-cell table:number-rows-spanned="{rows}" {value}/>'

    margin, covered = '<table:table-cell table:number-columns-repeated="2"/>', "<table:covered-table-cell/>"
    rows = [
        cell("scale") + cell("topic") + cell("b"),
        cell("Reading", rows=3) + cell("Poems") + cell(0),
        covered + cell("Prose", rows=2) + cell(1),
        covered + covered + cell(2),
        cell("Maths") + "<table:table-cell/>" + cell(3),
    ]
    above = '<table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>'
    opendocument("t.ods", above + "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows))
    read = [(item.scale, item.topic) for item in imported("t.ods", "").items]
    assert read == [("Reading", "Poems"), ("Reading", "Prose"), ("Reading", "Prose"), ("Maths", "")]


@pytest.mark.parametrize(
    ("text", "words", "field", "columns", "model"),
    [
        (",item,alpha,beta\n1,x,1.2,-0.7", "$item_irt", "a", "alpha", "2pl"),
        ("item,alpha,beta,tau.Cat1,tau.Cat2\nx,1.2,1,-2,2", "$item_irt", "a", "alpha", "gpcm"),
        (",a1,d\nx,0.3,-0.6", "ideal", "intercept", "d", "2pl"),
        (",items.a1,items.d,items.g,items.u\nx,0.3,-0.6,NA,NA\ny,1.1,0.8,0,1", "ideal", "intercept", "items.d", "2pl"),
        (",a1,d1,d2\nx,1,2,-1\ny,1,1,-2", "Tutz", "intercepts", "d1,d2", "grm"),
    ],
)
def test_an_export_that_may_be_of_another_model_is_asked_about(text, words, field, columns, model):
    asked = run("import", save("t.csv", text), "-o", "bank.yaml")
    assert asked.exit_code == 2 and words in asked.stderr and f"--map {field}={columns}" in asked.stderr
    assert run("import", "t.csv", "-o", "bank.yaml", "--map", f"{field}={columns}").exit_code == 0
    assert load_bank("bank.yaml").items[0].model == model


def test_two_tests_may_number_their_items_alike():
    assert [item.id for item in imported("t.csv", "test,item,b\nA,1,0\nB,1,1").items] == ["1 (A)", "1 (B)"]


CLEAN = "id,a,b,c,topic\n7,1.5,-0.25,0.2,Géométrie et mesures\n8,1,0.5,,Données\n"
SAVED_OTHERWISE = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "tabs and utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr and cp1252": CLEAN.replace("\n", "\r").encode("cp1252"),
    "title": f"Parameters, a first try\n,,,,\n{CLEAN}\nSource: the board\nMean,1.25,0.1,,\n".encode(),
    "blank column": ("," + CLEAN.replace("\n", ",\n,")).encode(),
    "loud": CLEAN.replace("id,a,b,c", " ID , A,B ,C").replace(",,", ",N/A,").replace("7,", "7.0,").encode(),
}


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_a_table_as_people_save_it(form):
    Path("saved.csv").write_bytes(SAVED_OTHERWISE[form])
    assert imported("saved.csv", "") == imported("clean.csv", CLEAN)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_our_own_tables_come_back_with_the_same_curves_and_text(suffix):
    texts = [*AWKWARD, "'quoted", " 1.0", "NA", "two\nlines"]
    odd = {
        "scales": {"wide": {"D": 1.7, "population": {"mean": 500, "sd": 100}, "kind": "survey"}, "": {}},
        "items": [{"id": text, "stem": text, "a": 0.01, "b": 600, "scale": "wide"} for text in texts] + [{"b": 0}],
    }
    for bank in (load_bank(SAMPLE, plugins=BUILT_IN), make_bank(odd, plugins=BUILT_IN)):
        write_report(before := analyze(bank), f"out.{suffix}")
        for was, now in zip(before.items, analyze(imported(f"out.{suffix}", "")).items, strict=True):
            assert now.curves.probabilities == pytest.approx(was.curves.probabilities, abs=1e-12)
            assert (now.item, now.scale.kind) == (was.item, was.scale.kind)


def test_the_import_command():
    source = save("t.csv", "id,model,a,b\nx,cloglog,1,0.5")
    plugin = "--plugin", save("cloglog.py", CLOGLOG)
    result = run("import", source, "-o", "bank.yaml", *plugin)
    assert "1 cloglog. D = 1." in result.stderr
    text = Path("bank.yaml").read_text()
    assert text.startswith("# Imported from t.csv") and "- {id: x, model: cloglog, a: 1, b: 0.5}" in text
    assert run("import", source, "-o", "bank.yaml", "--D", "1.7", *plugin).exit_code == 0
    assert "\nD: 1.7\n" in Path("bank.yaml").read_text()


@pytest.mark.parametrize("start", [b"<stata_dta>", b"\x72\x02\x01\0"], ids=["new", "old"])
def test_a_stata_file_is_named_as_responses(start):
    Path("survey.dta").write_bytes(start + bytes(range(256)))
    result = run("import", "survey.dta")
    assert result.exit_code == 2 and "This is a Stata file" in result.stderr
