"""A table's reading rests on evidence. What is left in doubt is asked, all at once, with a command to paste."""

import shlex
import sys

import pytest
from helpers import imported, read_json, run, save

from icc_report import analyze, write_report

# Headers that are in no list of ours. The first item's parameters follow each table.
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


def pasted(result):
    assert result.exit_code == 2
    command = shlex.split(result.stderr.splitlines()[-1])
    assert command[0] == "icc-report"
    return command[1:]


@pytest.mark.parametrize("name", UNLISTED)
def test_an_unknown_column_is_asked_about_and_the_command_to_paste_is_right(name):
    text, parameters = UNLISTED[name]
    asked = run("build", save("my table.csv", text), "-o", "out.json")
    assert run(*pasted(asked)).exit_code == 0
    assert read_json("out.json")["items"][0]["parameters"] == parameters


def test_all_questions_come_in_one_message():
    table = save("t.csv", "With D = 1.7\nid,a,b,b1,b2,gamma,omega\nx,1.2,0.5,1,-1,7.1,8.2")
    asked = run("build", table, "-o", "out.json")
    assert all(words in asked.stderr for words in ("'gamma'", "'omega'", "--step-sign", "--model", "--D 1.7"))
    assert run(*pasted(asked)).exit_code == 0
    assert pasted(run("check", table))[:2] == ["check", "t.csv"]


def test_the_command_is_quoted_for_cmd_on_windows(monkeypatch):
    table = save("my table.csv", "b,guess rate\n1,0.2")
    run("check", table)  # loads the libraries, which ask for the platform too
    monkeypatch.setattr(sys, "platform", "win32")
    assert run("check", table).stderr.endswith('icc-report check "my table.csv" --map "c=guess rate"\n')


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
