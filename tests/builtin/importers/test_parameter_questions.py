"""A question about a file of parameters lists the possible readings, and answering the questions gives a bank."""

import sys

import pytest
from helpers import BUILT_IN, done, imported, read_json, run, save, workbook
from layouts import BILOG

from icc_report import BankError, QuestionError, analyze, load_bank, write_report
from icc_report.cli.inputs import import_options
from icc_report.cli.subcommands.importing import import_bank

# Headers that no preset knows. The first item's parameters follow each table.
UNLISTED = {
    "german": ("Aufgabe;Trennschärfe;Schwierigkeit\nx;1,3;-0,4\ny;0,8;0,9", {"a": 1.3, "b": -0.4}),
    "spanish": ("item,pendiente,b,azar\nx,1.3,-0.4,0.2\ny,0.8,0.9,0.1", {"a": 1.3, "b": -0.4, "c": 0.2}),
    "floor": ("id,a,b,floor,ceiling\nx,1.3,-0.4,0.2,0.95", {"a": 1.3, "b": -0.4, "c": 0.2, "u": 0.95}),
    "steepness": ("id,steepness,difficulty\nx,1.3,-0.4\ny,0.8,0.9", {"a": 1.3, "b": -0.4}),
    "typed slopes": ("id,Gewicht,b\nx,2,-0.4\ny,1,0.9\nz,3,0", {"a": 2, "b": -0.4}),
    "sas": ("Item,p_slp,p_loc,p_low\nx,1.3,-0.4,0.2\ny,0.8,0.9,0.1", {"a": 1.3, "b": -0.4, "c": 0.2}),
    "with errors": ("id,a,b,psi\nx,1.3,-0.4,0.2\ny,0.8,0.9,0.1", {"a": 1.3, "b": -0.4, "c": 0.2}),
    "cuts": ("id,a,kappa_lo,kappa_hi\nx,1.3,-0.9,-0.2\ny,0.8,-1.1,0.9", {"a": 1.3, "steps": [-0.9, -0.2]}),
    "japanese": ("項目,識別力,困難度\nx,1.3,-0.4\ny,0.8,0.9", {"a": 1.3, "b": -0.4}),
    "unrelated": ("id,a,b,c,u,Flesch ease\nx,1.3,-0.4,0.2,0.9,61.5", {"a": 1.3, "b": -0.4, "c": 0.2, "u": 0.9}),
}


AWKWARD = {
    "offsets": "id,b,d1,d2\nx,0.5,1,-1",
    "offsets without b": "id,a,d1,d2\nx,1.2,1,-1",
    "rivals": "b,difficulty,measure\n1,2,3",
    "rival steps": "step1,step2,Step 2\n-1,0.5,0.7",
    "zeros": "a,step1,step2\n2,-0.4,0.7\n2,0.3,0",
    "classical": "Difficulty,Discrimination\n.85,.3\n.5,.4\n.3,.2",
    "intercept": "a,c,b\n1.2,0.6,-0.5\n0.9,0.27,-0.3",
    "normal metric": "id,a,b\nx,1,0\nSlopes are on the normal metric",
    "commas in headers": 'b,"x, old","y, new"\n1,-2.5,-3.5',
    "no header": "id,b,\nx,1,0.2",
    "several": "With D = 1.7\nid,a,b,b1,b2,omega\nx,1.2,0.5,1,-1,8.2",
}


def load(path, words):
    """Read a file with options as the command line gives them."""
    with import_bank.make_context("import", [str(path), *words]) as context:
        return load_bank(path, import_options(context.params), plugins=BUILT_IN)


def banks(path, words=()):
    """Yield the bank at the end of every way through the questions. Only a reading that says so may fail."""
    assert len(words) < 20, "The questions do not end."
    try:
        yield load(path, words)
    except QuestionError as error:
        readings = [reading for reading in error.questions[0].readings if reading.options]
        assert readings
        for reading in readings:
            if not reading.result.startswith("an error"):
                yield from banks(path, (*words, *reading.options))


def readings(text):
    with pytest.raises(QuestionError) as caught:
        imported("t.csv", text)
    return {" ".join(each.options): each.result for each in caught.value.questions[0].readings if each.options}


@pytest.mark.parametrize("name", UNLISTED)
def test_the_right_reading_of_an_unknown_column_is_among_those_listed(name):
    text, parameters = UNLISTED[name]
    expected = {key: tuple(value) if isinstance(value, list) else value for key, value in parameters.items()}
    assert expected in [bank.items[0].parameters for bank in banks(save("t.csv", text))]


@pytest.mark.parametrize("name", AWKWARD)
def test_choosing_readings_ends_in_a_bank(name):
    path = save("t.csv", AWKWARD[name])
    with pytest.raises(QuestionError):
        load(path, ())
    assert list(banks(path))


def test_each_reading_says_what_it_would_give():
    assert readings("id,a,b,c,feasibility\nx,1.49,-2.12,0.15,0.85\ny,1,0,0.1,0.3") == {
        "--map u=feasibility": "2 items: 2 4pl; item x has a = 1.49, b = -2.12, c = 0.15, u = 0.85, D = 1",
        "--map meta=feasibility": "2 items: 2 3pl; item x has a = 1.49, b = -2.12, c = 0.15, D = 1",
    }


def test_the_order_of_readings_does_not_depend_on_the_values():
    low, high = (list(readings(f"b,psi\n1,{value}")) for value in (0.2, 0.95))
    assert low == high == ["--map a=psi", "--map c=psi", "--map u=psi", "--map meta=psi"]


def test_a_reading_that_leaves_a_question_or_an_error_says_so():
    assert readings("b,psi,omega\n1,0.2,0.9")["--map c=psi"].endswith("if no other column is a parameter")
    assert readings("b,d1,d2\n1,0.5,-0.5\nD = 1.7")["--step-sign plus"] == "a further question"
    assert readings("a,b1,b2\n1,0.5,-0.5")["--model grm"].startswith("an error: ")


def test_a_programs_file_without_its_constant_is_a_question():
    assert [bank.scales[bank.items[0].scale].D for bank in banks(save("t.PAR", BILOG))] == [1, 1.7]


def test_all_questions_come_in_one_message_with_no_command_to_paste():
    asked = run("build", save("t.csv", AWKWARD["several"]), "-o", "out.json")
    assert asked.exit_code == 2 and "icc-report " not in asked.stderr
    assert all(words in asked.stderr for words in ("'omega'", "--step-sign", "--model", "--D 1.7"))
    done("build", "t.csv", "-o", "out.json", "--rest-meta", "--step-sign", "plus", "--model", "gpcm", "--D", "1")
    assert read_json("out.json")["items"][0]["parameters"] == {"a": 1.2, "steps": [1.5, -0.5]}


def test_a_column_that_only_one_sheet_has_can_be_mapped():
    path = workbook("t.xlsx", One=[["id", "a", "b"], ["x", 1, 0]], Two=[["id", "a", "b", "psi"], ["y", 2, 0, 0.2]])
    assert [item.model for item in next(banks(path)).items] == ["2pl", "3pl"]


@pytest.mark.parametrize("notes", [[["Read me"], ["Fitted in", 2024]], [["a", "slope"], ["b", "difficulty"]]])
@pytest.mark.parametrize("header", ["b", "Schwierigkeit"])
def test_parameters_are_found_behind_a_sheet_of_notes(notes, header):
    path = workbook("t.xlsx", Notes=notes, Items=[["id", header], ["x", -0.5]])
    assert next(banks(path)).items[0].parameters == {"b": -0.5}


def test_the_sheets_are_listed_if_none_has_parameters():
    with pytest.raises(BankError, match="The sheets are 'Notes', 'People'"):
        imported(workbook("t.xlsx", Notes=[["Read me"]], People=[["name"], ["Ann"]]), "")


def test_a_question_can_be_answered_where_a_command_takes_two_files():
    old, new = save("old.yaml", "- {id: x, a: 1, b: 0, c: 0.1}"), save("new.csv", "id,a,b,psi\nx,1,0,0.2")
    assert "--map c=psi" in run("compare", old, new).stderr
    assert "0.2" in done("compare", old, new, "--map", "c=psi").stdout
    assert "icc-report import new.csv" in run("calibrate", "answers.csv", "--anchor", new).stderr


def test_options_are_quoted_for_cmd_on_windows(monkeypatch):
    table = save("my table.csv", "b,guess rate\n1,0.2")
    run("check", table)  # loads the libraries, which ask for the platform too
    monkeypatch.setattr(sys, "platform", "win32")
    assert '--map "c=guess rate"' in run("check", table).stdout


@pytest.mark.parametrize("cell", ["0.20 (0.05)", "20.5%", "0.2**"])
def test_a_number_with_trimmings_is_still_asked_about(cell):
    assert "'psi' may be a parameter" in run("check", save("t.csv", f"a,b,psi\n1.2,1,{cell}")).stdout


def test_a_rasch_fit_keeps_its_model_and_variance():
    bank = imported("t.csv", ",items.a1,items.d,items.g,items.u,means,Maths\nx,1,1,0,1,0,2.25\ny,1,-1,0,1,0,2.25")
    assert ([item.model for item in bank.items], bank.scales[""].population.sd) == (["rasch", "rasch"], 1.5)
    assert "assumed" not in " ".join(bank.notes)


def test_an_assumed_population_is_said_to_be_so(visit):
    bank = imported("t.csv", ",a1,d,g,u\nx,1,1,0,1\ny,1,-1,0,1")
    write_report(analyze(bank), "report.html")
    assert "SD 1 is assumed" in bank.notes[-1] and "assumes a population" in visit("report.html").inner_text("header")


def test_a_flexmirt_histogram_has_a_mean_and_variance():
    bank = imported("t.txt", "1\tx\t1\t1\t2\t2\t0.5\t1.1\n0\tG\t1\t1\t1\t3\t6.0\t0.3\t1.44\t0.2\t0.5\t0.3")
    assert (bank.scales[""].population.mean, bank.scales[""].population.sd) == (0.3, 1.2)
