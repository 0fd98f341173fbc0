import os
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from helpers import BUILT_IN, ROOT, SAMPLE, analysis_of, everything_in, pdf_text, save, shown_text

from icc_report import IccReportError, analyze, gettext, load_bank, write_report
from icc_report.support.language import LOCALES, use_language

EVERY_KIND_OF_ITEM = """
    cut_scores: {"1": 0}
    items:
    - {a: -1, b: 0, topic: "2", options: ["3", "4"], key: A}
    - {a: 0.2, b: 5, c: 0.5, se: {a: 0.3, b: 1, c: 0.1}, key: "5", accept: {high-guessing: "6"}}
    - {a: 3, b: -1, c: 0.1, u: 0.9, options: 4}
    - {b: 1}
    - {model: normal-ogive, a: 3, b: -2.5}
    - {a: 2, thresholds: [-1, 1]}
    - {a: 1.5, steps: [1, 0]}
    - {steps: [0, 1]}
"""


def first(message):
    return message if isinstance(message, str) else message[0]


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.fixture(scope="module")
def marked():
    """Every message that the source marks for translation."""
    methods = [("icc_report/**.py", "python"), ("templates/**.j2", "jinja2")]
    return {first(found[2]) for found in extract_from_dir(ROOT, methods)}


@pytest.mark.slow
@pytest.mark.xdist_group("catalogues")
@pytest.mark.parametrize("path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.name)
def test_catalogues_match_the_source(path, marked):
    with path.open("rb") as file:
        translated = {first(message.id): first(message.string) for message in read_po(file) if message.id}
    assert translated.keys() <= marked if "survey" in path.name else translated.keys() == marked
    assert [source for source, text in translated.items() if not text or fields(text) != fields(source)] == []


def test_no_english_is_left_in_a_chinese_report(visit):
    write_report(analysis_of(EVERY_KIND_OF_ITEM, language="zh-CN"), "report.html", "report.pdf")
    names = {"Baker", "icc", "report", "Rasch", "GRM", "GPCM", "PCM"}
    for text in (shown_text(visit("report.html")), pdf_text("report.pdf")):
        assert set(re.findall(r"[A-Za-z]{3,}", text)) == names
        assert all(term in text for term in ("区分度", "难度", "猜测参数", "能力水平"))


@pytest.mark.parametrize(
    ("language", "wrong", "right"),
    [
        ("en", r"(?i)\b(easy|hard(?!ly)|correct\w*|ability|examinee|difficult|guess)", "endors"),
        ("zh-CN", "难|容易|答对|能力|考生|猜", "认同"),
    ],
)
def test_a_survey_speaks_of_endorsing(visit, language, wrong, right):
    write_report(analysis_of("    kind: survey" + EVERY_KIND_OF_ITEM, language=language), "report.html")
    text = shown_text(visit("report.html"))
    assert re.findall(wrong, text) == [] and right in text


def test_labels_stay_english_in_json():
    write_report(analyze(load_bank(SAMPLE, plugins=BUILT_IN), language="zh"), "report.json")
    assert '"label": "very high", "text": "较弱考生' in everything_in("report.json")


@pytest.mark.slow
def test_chinese_text_needs_a_font_in_any_report():
    save("bank.yaml", "- {b: 0, stem: 下列哪个分数最大}")
    command = [Path(sys.executable).with_name("icc-report"), "build", "bank.yaml", "-o", "report.pdf"]
    dejavu = Path(subprocess.check_output(["fc-match", "-f", "%{file}", "DejaVu Sans"], text=True)).parent
    config = save("fonts.conf", f"<fontconfig><dir>{dejavu}</dir><cachedir>{Path.cwd()}</cachedir></fontconfig>")
    without = subprocess.run(command, env=os.environ | {"FONTCONFIG_FILE": str(config.resolve())}, capture_output=True)
    assert without.returncode == 2 and b"fonts-noto-cjk" in without.stderr
    assert not Path("report.pdf").exists()
    subprocess.run(command, check=True)
    assert "下列哪个分数最大" in pdf_text("report.pdf")


def test_a_catalogue_needs_no_header_and_its_drafts_are_left_out():
    text = 'msgid "Mine"\nmsgstr "我的"\n\n#, fuzzy\nmsgid "Draft"\nmsgstr "草稿"\n\nmsgid "Blank"\nmsgstr ""\n'
    with use_language("zh-CN", "test", (save("words/zh_CN.po", text).parent.resolve(),)):
        assert [gettext(message) for message in ("Mine", "Draft", "Blank")] == ["我的", "Draft", "Blank"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'msgid "a"\nmsgstr "b"\n\nmsgid "{n}"\nmsgstr "{m}"', "zh_CN.po:4: the message has no field {m}"),
        (b'msgid "a"\nmsgid_plural "{n}"\nmsgstr[0] "{m}"', "zh_CN.po:1: the message has no field {m}"),
        ('msgid "a"\nmsgstr "我的"'.encode("gbk"), "not a catalogue in UTF-8"),
        (b"Mine = ours", "not a catalogue in UTF-8"),
    ],
)
def test_a_faulty_catalogue_is_refused(data, words):
    Path("zh_CN.po").write_bytes(data)
    with pytest.raises(IccReportError, match=re.escape(words)), use_language("zh-CN", "test", (Path.cwd(),)):
        pass
