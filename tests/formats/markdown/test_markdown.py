import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import AWKWARD, BUILT_IN, SAMPLE, run, save
from hypothesis import given
from hypothesis import strategies as st
from markdown import markdown as python_markdown
from markdown_it import MarkdownIt
from markupsafe import Markup

from icc_report import analyze, make_bank, write_report
from icc_report.formats.markdown.escape import escape

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
DIALECTS = [COMMONMARK, lambda text: python_markdown(text, extensions=["tables", "attr_list"])]


def build(items, path="docs/index.md", **top):
    write_report(analyze(make_bank({"items": items, **top}, plugins=BUILT_IN)), path)
    return Path(path).read_text("utf-8")


def files():
    return {path: path.stat().st_mtime_ns for path in Path("docs").rglob("*") if path.is_file()}


@pytest.mark.slow
@given(st.text("ab1 \\`*_{}[]()<>#+-.!|&~=:$;", min_size=1).filter(str.strip))
def test_any_text_stays_text(text):
    for render in DIALECTS:
        (inner,) = re.fullmatch(r"<p>([^<]*)</p>\n?", render(str(escape(text)))).groups()
        assert Markup(inner).unescape() == text


@pytest.mark.slow
@pytest.mark.parametrize("render", DIALECTS)
def test_users_text_stays_text_everywhere(render):
    items = [{"id": text, "b": 9, "stem": text, "topic": text, "options": [text, "x"]} for text in AWKWARD]
    html = render(build(items))
    assert "<script" not in html
    for text in AWKWARD:
        assert Markup(html).striptags().count(text) >= 6, text


def test_markdown_stems_and_formulas():
    html = COMMONMARK(build([{"b": 0, "stem": "Is *this* $x^2$?\n\n- one\n- [two](http://a)"}], markdown=True))
    assert re.search(r'<em>this</em> <img src="index-files/formula-\w+\.svg"', html)
    assert "<li>one</li>" in html and 'href="http' not in html


@pytest.mark.slow
def test_any_ids_give_safe_and_distinct_files():
    ids = ["q1", "Q1", "../up", "a/b", "a:b", "CON", "分数", "小数", ".", "x" * 200]
    build([{"id": name, "b": 0} for name in ids])
    names = [path.name for path in Path().rglob("item-*")]
    assert len({name.lower() for name in names}) == len(ids)
    assert all(re.fullmatch(r"[a-z0-9-]{1,60}\.svg", name) for name in names)


@pytest.mark.slow
def test_a_rebuild_touches_only_what_changed_and_removes_only_its_own():
    items = [{"id": name, "b": 0} for name in ("kept", "gone", "edited")]
    build(items)
    before = files()
    build(items)
    assert files() == before
    kept, gone, edited = (next(Path("docs").rglob(f"item-{item['id']}-*")) for item in items)
    edited.write_text("mine now")
    mine, outside = save("docs/index-files/item-mine.svg", "mine"), save("outside.svg", gone.read_text())
    manifest = Path("docs/.index.md.icc-report.json")
    listed = json.loads(manifest.read_text())
    manifest.write_text(json.dumps(listed | {"../outside.svg": listed[f"index-files/{gone.name}"]}))
    build(items[:1])
    assert [path.exists() for path in (gone, edited, mine, outside)] == [False, True, True, True]
    assert files()[kept] == before[kept]


@pytest.mark.slow
def test_nothing_from_an_earlier_build_stays_beside_a_redacted_one():
    run("build", SAMPLE, "-o", "docs/index.md")
    Path("docs/.index.md.icc-report.json").unlink()
    assert "may not be redacted" in run("build", SAMPLE, "-o", "docs/index.md", "--redact").stderr


@pytest.mark.slow
def test_someone_elses_file_is_not_overwritten():
    theirs = save("docs/index-files/scale-1-information.svg", "mine")
    assert "is in the way" in run("build", SAMPLE, "-o", "docs/index.md").stderr
    assert theirs.read_text() == "mine"


@pytest.mark.slow
def test_the_sample_and_a_bank_of_many_pages_pass_a_strict_site_build():
    assert run("build", SAMPLE, "-o", "docs/index.md").exit_code == 0
    build([{"b": number / 50, "topic": "AB"[number < 20]} for number in range(160)], "docs/large/my bank.md")
    assert len(list(Path("docs/large").rglob("items-*.md"))) == 3
    save("mkdocs.yml", "site_name: Items")
    done = subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for page in Path("site").rglob("index.html"):
        sources = re.findall(r'<img [^>]*src="([^"]+\.svg)"', page.read_text("utf-8"))
        assert sources and all((page.parent / source).is_file() for source in sources)
