"""Each layout, in a small file of our own. Parameters are those of published items, or converted by hand."""

import json
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from conftest import BUILT_IN, CLOGLOG, SAMPLE, run, save
from test_outputs import AWKWARD

from icc_report import IccReportError, ImportOptions, analyze, load_bank, make_bank, write_report

BILOG = "title\n\n   1   2\n   2\n" + "".join(
    f"{name:8}MATHS   "
    + "".join(f"{x:10.5f}" for x in (-a * b, 0.1, a, 0.02, b, 0.05, 0.5, 0, c, c / 10, 0, 0, 0))
    + "   110\n"
    for name, a, b, c in [("E01", 0.6, -100.25, 0.2), ("E02", 1, 1, 0)]
)
PARSCALE = """\
title
title
TEST        1    2    3    0    1
    2
GROUP 01
BLOCK       30001   2.00000   0.10000   0.50000   0.05000   0.00000   0.00000
BLOCK       30002   1.00000   0.10000   1.00000   0.05000   0.00000   0.00000
   0.80000  -0.80000   0.00000
   0.02000   0.02000   0.00000
"""
WINSTEPS = """\
; ITEM  a test
;ENTRY MEASURE ST   COUNT    SCORE MODLSE G M R NAME
     1    -.81  1  1000.0    870.0    .11 1 R . Item 1
;    2     .00 -3      .0       .0    .00 1 R . Item 2
"""
PY_IRT = {"irt_model": "4pl", "diff": [0.5], "disc": [2], "lambdas": [0.9], "item_ids": {"0": "x"}, "subject_ids": {}}
OFFSETS = "id,b,d1,d2\nx,0.5,1,-1"

LAYOUTS = {
    "plain": ("t.csv", "Item,Discrimination (a),IRT b,Guess\nx,1.2,1,0.2", {}, "3pl", {"a": 1.2, "b": 1, "c": 0.2}),
    "chinese": ("t.csv", "题号,区分度a,难度参数,猜测参数(c)\nx,1.2,1,0.2", {}, "3pl", {"a": 1.2, "b": 1, "c": 0.2}),
    "mapped": ("t.csv", "b,b new\n1,2", {"columns": {"b": "B NEW"}}, "rasch", {"b": 2}),
    "mapped list": ("t.csv", "p,q\n1,2", {"columns": {"steps": "q,p"}}, "pcm", {"steps": (2, 1)}),
    "words for difficulty": ("t.csv", "difficulty,b\nhard,2", {}, "rasch", {"b": 2}),
    "r table": ("t.txt", '"a"\t"b"\n"x"\t1.5\t0.5', {}, "2pl", {"a": 1.5, "b": 0.5}),
    "spaces": ("t.txt", '"a" "b"\n"Q 1" 1.5 0.5', {}, "2pl", {"a": 1.5, "b": 0.5}),
    "ltm": ("t.csv", ",Gussng,Dffclt,Dscrmn\nx,0.2,1,1.2", {}, "3pl", {"a": 1.2, "b": 1, "c": 0.2}),
    "stacked": ("t.csv", "id,a,b\nx,1,2\n\nPart 2\nid,a,step1,step2\ny,1,0,1", {}, "2pl", {"a": 1, "b": 2}),
    "two-row header": ("t.csv", "id,Slope,,Location,\n,Est,SE,Est,SE\nx,1,0.1,2,0.2", {}, "2pl", {"a": 1, "b": 2}),
    "options": ("t.csv", "A,B,C,D,Answer,Difficulty\n3,4,7,8,B,-1", {}, "rasch", {"b": -1}),
    "option shares": ("t.csv", "A,B,C,Measure\n0.6,0.3,0.1,-1\n0.2,0.5,0.3,1", {}, "rasch", {"b": -1}),
    "stray control character": ("t.csv", "b\n1\x1d", {}, "rasch", {"b": 1}),
    "positions": ("t.csv", "a,b1,b2\n2,-1,1", {"model": "grm"}, "grm", {"a": 2, "thresholds": (-1, 1)}),
    "steps and their mean": ("t.csv", "b,step1,step2\n1,0,2", {}, "pcm", {"steps": (0, 2)}),
    "minus": ("t.csv", OFFSETS, {"step_sign": "minus"}, "pcm", {"steps": (-0.5, 1.5)}),
    "pisa": ("t.csv", OFFSETS, {"preset": "pisa"}, "pcm", {"steps": (1.5, -0.5)}),
    "pisa zeros": ("t.csv", "b,d1,d2\n0.5,0,0", {"preset": "PISA"}, "rasch", {"b": 0.5}),
    "naep": ("t.csv", "NAEPid,subtest,a,b,c,d1,d2\nx,s,1,0.5,NA,1,-1", {}, "gpcm", {"a": 1, "steps": (-0.5, 1.5)}),
    "mirt": ("t.csv", '"","a1","d","g","u"\n"x",5.742,-2.248,0,1', {}, "2pl", {"a": 5.742, "b": 0.391501}),
    "mirt graded": ("t.csv", ",a1,d1,d2,ak0,d0\nx,2,2,-1,NA,NA", {}, "grm", {"a": 2, "thresholds": (-1, 0.5)}),
    "mirt gpcm": ("t.csv", ",a1,ak0,ak1,ak2,d0,d1,d2\nx,2,0,1,2,0,2,1", {}, "gpcm", {"a": 2, "steps": (-1, 0.5)}),
    "mirt list": ("t.csv", ",items.a1,items.d,items.g,items.u,means,F1\nx,1,2,0,1,0,4", {}, "2pl", {"a": 1, "b": -2}),
    "tam": ("t.csv", "item,alpha,beta,tau.Cat1,tau.Cat2\nx,1,1,-2,2", {}, "gpcm", {"a": 1, "steps": (-1, 3)}),
    "tam item": (
        "t.csv",
        "item,AXsi_.Cat1,AXsi_.Cat2,B.Cat1.Dim1,B.Cat2.Dim1\nx,-2,4,2,4",
        {},
        "gpcm",
        {"a": 2, "steps": (-1, 3)},
    ),
    "catr": ("t.txt", "a\tb\tc\td\n2\t1\t0.2\t0.9", {"preset": "catr"}, "4pl", {"a": 2, "b": 1, "c": 0.2, "u": 0.9}),
    "catr gpcm": ("t.txt", "\talphaj\tdeltaj1\tdeltaj2\nx\t2\t1\t-1", {}, "gpcm", {"a": 2, "steps": (1, -1)}),
    "testdesign": (
        "t.csv",
        "ID,MODEL,PAR1,PAR2,PAR3\nx,GPC,2,0,0.2\ny,3PL,2,0,0.2",
        {},
        "gpcm",
        {"a": 2, "steps": (0, 0.2)},
    ),
    "promis": ("t.csv", "item_id,item_model,a,cb1,cb2\nx,GR,4,0,1", {}, "grm", {"a": 4, "thresholds": (0, 1)}),
    "flexmirt": (
        "t.txt",
        "1\tx\t1\t1\t1\t2\t-1.0381591\t-1.1151547\t0.7627842",
        {},
        "3pl",
        {"a": 0.762784, "b": 1.461953, "c": 0.261505},
    ),
    "flexmirt graded": (
        "t.txt",
        "1\tx\t1\t1\t2\t3\t2\t-1\t2\n0\tG\t1\t1\t0\t0\t1",
        {},
        "grm",
        {"a": 2, "thresholds": (-1, 0.5)},
    ),
    "flexmirt gpcm": ("t.txt", "1\tx\t1\t1\t3\t3\t0\t1\t0\t2\t0\t0.5\t1.5", {}, "gpcm", {"a": 2, "steps": (-1, 0.5)}),
    "bilog": ("t.PAR", BILOG, {"D": 1.7}, "3pl", {"a": 0.6, "b": -100.25, "c": 0.2}),
    "parscale": ("t.PAR", PARSCALE, {"D": 1}, "grm", {"a": 2, "thresholds": (-0.3, 1.3)}),
    "winsteps": ("t.txt", WINSTEPS, {}, "rasch", {"b": -0.81}),
    "winsteps csv": ("t.csv", '; ITEM\n";ENTRY","MEASURE","ST","COUNT","SCORE"\n1,.5,1,9,4', {}, "rasch", {"b": 0.5}),
    "py-irt": ("t.json", json.dumps(PY_IRT), {}, "4pl", {"a": 2, "b": 0.5, "c": 0, "u": 0.9}),
}

REFUSALS = {
    "sign": ("t.csv", OFFSETS, {}, "--step-sign"),
    "location and steps": ("t.csv", "b,Step 1,Step 2\n0.5,1,-1", {}, "--step-sign"),
    "model": ("t.csv", "a,b1,b2\n2,-1,1", {}, "--model grm or --model gpcm"),
    "d": ("t.csv", "a,b,c,d\n1,0,0.2,1", {}, "--map u=d"),
    "two difficulties": ("t.csv", "b,difficulty\n1,2", {}, "--map b=COLUMN"),
    "lookalike": ("t.csv", "a,b,guess rate\n1,2,0.2", {}, "'guess rate' may be a parameter"),
    "no header": ("t.csv", "x,1,2", {}, "No header names a parameter"),
    "no such column": ("t.csv", "b,lokation\n1,2", {"columns": {"a": "location"}}, "Did you mean 'lokation'"),
    "split number": ("t.csv", "id,b\nx,0,5", {}, "t.csv:2: This row has 3 cells"),
    "gap": ("t.csv", "step1,step2,step3\n1,,2\n1,2,3", {}, "Fill the gap"),
    "text": ("t.csv", "id,b\nx,1\ny,high", {}, "t.csv:3: item y: b is 'high'"),
    "impossible": ("t.csv", "title\n\nid,b,c\nx,1,20", {}, "t.csv:4: item x: c is 20"),
    "no slope": ("t.csv", "a,b\n1,0\nNA,0", {}, "t.csv:3: item 2: It has no slope"),
    "classical": ("t.csv", "Difficulty,Discrimination\n.85,.3\n.5,.4\n.3,.2", {}, "classical"),
    "stated D": ("t.csv", "Parameters (D = 1.7)\na,b\n1,0", {}, "--D 1.7"),
    "repeat": ("t.csv", "id,b\nx,1\nx,2", {}, "also on line 2"),
    "open quote": ("t.csv", 'id,b,stem\nx,1,"a\ny,2,b', {}, "t.csv:2: this row cannot be read"),
    "dimensions": ("t.csv", ",a1,a2,d\nx,1,1,0", {}, "Multidimensional"),
    "nominal": ("t.csv", ",a1,ak0,ak1,ak2,d0,d1,d2\nx,2,0,1.4,2,0,2,1", {}, "nominal"),
    "xsi": ("t.csv", ",xsi,se.xsi\nx_Cat1,1,0.1", {}, "$item_irt"),
    "flexmirt dimensions": ("t.txt", "1\tx\t1\t2\t2\t2\t0.5\t1\t1", {}, "Multidimensional"),
    "irtpro": ("t-prm.txt", "x\t1\t2\t2\t1.5\t0.3\t-0.2", {}, "IRTPRO"),
    "bilog D": ("t.PAR", BILOG, {}, "--D"),
    "bilog shifted": ("t.PAR", BILOG.replace("  60.15000", "   6.15000"), {"D": 1}, "shifted"),
    "parscale D": ("t.PAR", PARSCALE, {}, "--D"),
    "parscale code": ("t.PAR", PARSCALE.replace("2    3", "2    7"), {"D": 1}, "model code 7"),
    "winsteps scores": ("t.txt", WINSTEPS.replace(" 870", "1870"), {}, "SFILE"),
    "winsteps units": ("t.txt", WINSTEPS.replace(" .11", "1.10"), {}, "USCALE"),
    "py-irt dimensions": ("t.json", json.dumps(PY_IRT | {"disc": [[1, 2]]}), {}, "Multidimensional"),
    "options for yaml": ("t.yaml", "- b: 0", {"D": 1.7}, "do not apply"),
    "not a workbook": ("t.xlsx", "id,b", {}, "cannot be read"),
}


def imported(name, text, **options):
    return load_bank(save(name, text) if text else name, ImportOptions(**options), plugins=BUILT_IN)


def workbook(name, **sheets):
    with xlsxwriter.Workbook(name) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return name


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


def opendocument(name, rows):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>', zipfile.ZIP_DEFLATED, 1)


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
    assert run("import", source, "-o", "bank.yaml", *plugin).exit_code == 2
    assert run("import", source, "-o", "bank.yaml", "--force", "--D", "1.7", *plugin).exit_code == 0
    assert "\nD: 1.7\n" in Path("bank.yaml").read_text()
