"""Text and settings are unchanged when a table is written and read again, or else a note says what was lost."""

from pathlib import Path

import pytest
from helpers import BUILT_IN, imported, pdf_text, read_json, run, save

from icc_report import load_bank

WHOLE = """
    title: '=Finals'
    language: zh-CN
    markdown: true
    cutoffs: {source: The board, difficulty: {hard: 1}, guessing: {margin: 0.05}}
    calibration: {log_likelihood: -5.5, converged: true, n: 30}
    scales: {A: {cut_scores: {Pass mark: -0.5, Top_theta: 1.25}}, B: {D: 1.7}}
    items:
    - {id: Q1, scale: A, steps: [-1, 0], scores: [0, 2, 3], accept: {misfit: 'Known; extreme-step: no.'}}
    - {id: Q2, scale: B, a: -1, b: 0, alt: A triangle, accept: {negative-discrimination: Meant.}}
"""
STEMS = {
    "cp1251": ["Сколько будет два плюс два?", "Найдите площадь треугольника", "Решите уравнение"],
    "cp949": ["다음 중 가장 큰 수는 무엇입니까?", "삼각형의 넓이를 구하시오", "방정식을 푸시오"],
    "cp1250": ["Która z podanych liczb jest największa?", "Oblicz pole trójkąta", "Rozwiąż równanie"],
    "big5": ["下列哪一個分數最大？", "請計算三角形的面積", "請解這個方程式"],
    "gbk": ["下列哪一个分数最大？", "请计算三角形的面积", "请解这个方程"],
    "cp932": ["次のうち最も大きい数はどれですか", "三角形の面積を求めなさい", "方程式を解きなさい"],
    "cp1252": ["Qual é a maior fração?", "Calcule a área do triângulo", "Résolvez l'équation à côté"],
}


def test_the_workbook_is_the_same_bank():
    bank = load_bank(save("bank.yaml", WHOLE), plugins=BUILT_IN)
    assert "cannot hold" not in run("build", "bank.yaml", "-o", "t.xlsx").stderr
    assert imported("t.xlsx", "") == bank


def test_a_csv_holds_the_items_and_says_what_it_cannot():
    bank = load_bank(save("bank.yaml", WHOLE), plugins=BUILT_IN)
    said = run("build", "bank.yaml", "-o", "t.csv").stderr
    assert all(words in said for words in ("t.csv cannot hold", "title", "cut scores", "cut-offs"))
    assert imported("t.csv", "").items == bank.items


def test_a_cell_that_is_too_long_for_excel_is_said_to_be_cut():
    bank = save("bank.yaml", f"- {{id: Q1, b: 0, meta: {{log: [{'x' * 19_000}, {'y' * 19_000}]}}}}")
    assert "item Q1's meta_log, which is cut at 32,767" in run("build", bank, "-o", "t.xlsx").stderr


@pytest.mark.parametrize("encoding", STEMS)
def test_a_table_in_a_national_encoding(encoding):
    stems = STEMS[encoding] * 4
    Path("t.csv").write_bytes("\n".join(["b;stem", *(f"0,5;{stem}" for stem in stems)]).encode(encoding))
    assert [item.stem for item in imported("t.csv", "").items] == stems


def test_the_encoding_of_the_responses_does_not_garble_the_bank():
    bank = save("bank.yaml", "- {id: Вопрос, b: 0, stem: Решите}")
    Path("answers.csv").write_bytes("Вопрос\n0\n1".encode("cp1251"))
    assert run("build", bank, "--responses", "answers.csv", "--encoding", "cp1251", "-o", "out.json").exit_code == 0
    (item,) = read_json("out.json")["items"]
    assert (item["stem"], item["evidence"]["n"]) == ("Решите", 2)


@pytest.mark.slow
def test_a_line_separator_is_a_line_break_in_the_pdf():
    bank = save("bank.yaml", r'- {b: 0, stem: "First\u2028Second", topic: "a\u2029b"}')
    assert run("build", bank, "-o", "out.pdf").exit_code == 0
    assert "First\nSecond" in pdf_text("out.pdf")


@pytest.mark.slow
@pytest.mark.parametrize("stem", ["What is 5 × 3?", "The “best” answer", "It costs £5", "Bilog não converge", "½ of 8"])
def test_a_few_western_letters_among_many_numbers(stem):
    Path("t.csv").write_bytes((f"b,stem\n0,{stem}\n" + "-1.234,\n" * 3000).encode("cp1252"))
    assert imported("t.csv", "").items[0].stem == stem
