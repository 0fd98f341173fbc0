"""Word documents, read back with python-docx and as XML."""

import re
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import docx
import numpy as np
import pytest
import yaml
from helpers import AWKWARD, SAMPLE, done, run, save
from lxml import etree
from PIL import Image

from icc_report.formats.word.equations import equation
from icc_report.formats.word.markup import NAMESPACES, part

ACCENT = (0x1B, 0x5A, 0x96)
# From the schema's sequences, for the elements whose order Word insists on.
ORDER = {
    "pPr": "pStyle keepNext keepLines widowControl numPr pBdr shd spacing ind jc outlineLvl",
    "rPr": "rStyle rFonts b bCs i iCs color sz szCs vertAlign rtl lang",
    "tblPr": "tblStyle tblW tblBorders tblLayout tblCellMar tblLook tblCaption",
    "tcPr": "tcW gridSpan tcBorders vAlign",
    "style": "name basedOn next qFormat pPr rPr tblPr tblStylePr",
    "sectPr": "headerReference footerReference pgSz pgMar titlePg",
    "numbering": "abstractNum num",
}


def find(element, path):
    return etree.XPath(path, namespaces=NAMESPACES)(element)


def words(element):
    return "".join(find(element, ".//w:t/text()"))


class Word:
    def __init__(self, path):
        self.path = Path(path).resolve()
        self.document = docx.Document(str(path))
        with zipfile.ZipFile(path) as package:
            self.parts = {name: package.read(name) for name in package.namelist()}
        self.body = self.xml("document")

    def xml(self, name):
        return etree.fromstring(self.parts[f"word/{name}.xml"])

    def styled(self, style):
        return [words(each) for each in find(self.body, f"//w:p[w:pPr/w:pStyle/@w:val='{style}']")]

    def picture(self, alt):
        (reference,) = find(self.body, f"//wp:inline[starts-with(wp:docPr/@descr, '{alt}')]//a:blip/@r:embed")
        return Image.open(BytesIO(self.document.part.related_parts[reference].blob))


def built(*items, options=(), **top):
    """Return a report of items with these fields."""
    entries = [{"id": f"Q{number}", "a": 1, "b": 0} | item for number, item in enumerate(items, 1)]
    save("bank.yaml", yaml.safe_dump(top | {"items": entries}, allow_unicode=True))
    done("build", "bank.yaml", "-o", "report.docx", *options)
    return Word("report.docx")


def share_of(picture, colour):
    return (np.asarray(picture.convert("RGB")) == colour).all(axis=2).mean()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    save(folder / "d.csv", "id,decision,note,reviewer\nNUM-01,revise,The price is unclear.,Bo")
    done("build", SAMPLE, "--decisions", folder / "d.csv", "-o", folder / "report.docx")
    return Word(folder / "report.docx")


def assert_well_formed(word):
    for root in (word.body, word.xml("styles"), word.xml("numbering")):
        for parent, order in ORDER.items():
            for element in find(root, f"//w:{parent}"):
                places = [order.split().index(etree.QName(child).localname) for child in element]
                assert places == sorted(places)
    used = find(word.body, "//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= set(find(word.xml("styles"), "//@w:styleId"))
    assert not find(word.body, "//w:tc[not(*[last()][self::w:p])] | //w:tbl[following-sibling::*[1][self::w:tbl]]")
    for path in ("//wp:docPr/@id", "//w:bookmarkStart/@w:id", "//w:bookmarkStart/@w:name"):
        values = [value.lower() for value in find(word.body, path)]
        assert len(set(values)) == len(values)
    bookmarks = find(word.body, "//w:bookmarkStart/@w:name")
    assert all(re.fullmatch(r"[A-Za-z]\w{0,39}", name, re.ASCII) for name in bookmarks)
    assert set(find(word.body, "//w:hyperlink/@w:anchor")) <= set(bookmarks)
    assert all(find(word.body, "//wp:docPr/@descr"))


def test_the_report_has_styles_properties_and_page_numbers(report):
    assert_well_formed(report)
    headings = [each.text for each in report.document.paragraphs if each.style.name == "Heading 1"]
    assert {"Items that need attention", "Item by item", "Method"} <= set(headings)
    assert report.styled("TOC1") == headings
    assert r' TOC \o "1-1" \n \h ' in find(report.body, "//w:instrText/text()")
    properties, (section,) = report.document.core_properties, report.document.sections
    assert (properties.title, properties.language) == ("Grade 8 mathematics (invented sample)", "en")
    assert round(section.page_width.mm) == 210
    assert find(section.footer._element, "//w:instrText/text()") == [" PAGE ", " NUMPAGES "]
    assert report.styled("Caption")[0].startswith("Figure 1. Information and standard error")


def test_tables_repeat_their_header_and_align_numbers(report):
    (index,) = [table for table in report.document.tables if "Flag" in [cell.text for cell in table.rows[0].cells[1:]]]
    assert len(find(index._tbl, "w:tr[w:trPr/w:cantSplit]")) == len(index.rows) == 17
    assert find(index._tbl, "w:tr[w:trPr/w:tblHeader]") == [index.rows[0]._tr]
    right = {cell.text: cell.paragraphs[0].style.paragraph_format.alignment == 2 for cell in index.rows[1].cells}
    assert (right["NUM-01"], right["Number"], right["1.70"], right["−1.00"]) == (False, False, True, True)
    (target,) = find(index.rows[1]._tr, ".//w:hyperlink/@w:anchor")
    assert [words(each) for each in find(report.body, f"//w:p[w:bookmarkStart/@w:name='{target}']")] == ["NUM-01"]


def test_a_card_keeps_together_and_ends_in_boxes(report):
    (heading,) = find(report.body, "//w:p[w:bookmarkStart][.//w:t='NUM-01']")
    table = find(heading, "following-sibling::w:tbl")[0]
    question = heading.getparent()[heading.getparent().index(heading) + 1 : heading.getparent().index(table)]
    *kept, decision = [*question, *find(table, ".//w:p")]
    assert all(find(each, "w:pPr/w:keepNext") for each in kept)
    assert words(kept[-1]) == "Bo · Revise The price is unclear."
    assert words(decision).split() == ["☐", "Accept", "☐", "Revise", "☐", "Reject", "Notes:"]
    assert len(find(decision, ".//w14:checkbox")) == 3
    assert not find(decision, "w:pPr/w:keepNext")


def test_each_part_of_a_card_has_its_style():
    question = {"topic": "Primes", "stem": "Which?", "options": ["4", "5"], "key": "B", "meta": {"source": "Book"}}
    weak = {"a": 0.2, "accept": {"low-discrimination": "It is a warm-up."}, "options": ["long " * 10, "longer " * 10]}
    word = built(question | {"a": -1, "c": 0.1}, weak)
    assert word.styled("CardLabel") == ["Primes · 3PL", "source: Book", "2PL"]
    assert word.styled("CardText") == ["Which?"]
    short, *long = [line.split() for line in word.styled("Option")]
    assert short == ["A", "4", "B", "5", "✓", "key"]
    assert [line[0] for line in long] == ["A", "B"]
    assert find(word.body, "//w:r[w:rPr/w:rStyle/@w:val='Key']/w:t/text()") == [" ✓ key"]
    assert word.styled("Alert")[-1].startswith("Negative discrimination · review")
    assert word.styled("CardDetail")[0].split()[:3] == ["a", "=", "−1.000"]
    (accepted,) = find(word.body, "//w:tc[w:tcPr/w:gridSpan]/w:p[w:pPr/w:pStyle/@w:val='Flag']")
    assert words(accepted).endswith("It is a warm-up.")


def test_a_long_passage_may_break_across_pages():
    word = built({"stem": "A long passage. " * 500})
    assert find(word.body, "//w:p[starts-with(w:r/w:t, 'A long')][not(w:pPr/w:keepNext)]")


@pytest.mark.slow
def test_a_cards_curve_is_sharp_and_in_its_place(report):
    picture = report.picture("Curves of item NUM-01;")
    assert picture.width / (76 / 25.4) == pytest.approx(300, abs=1)
    ys, xs = np.nonzero((np.asarray(picture) == ACCENT).all(axis=2))
    unit = picture.width / 1560
    theta, probability = (xs / unit - 130 - 700) / 200, (540 - (ys / unit - 25)) / 520
    assert np.ptp(theta) > 6.9
    assert probability == pytest.approx(1 / (1 + np.exp(-1.7 * (theta + 1))), abs=0.02)
    assert share_of(report.picture("Information and standard error"), ACCENT) > 0.002


@pytest.mark.slow
def test_bytes_repeat_in_another_process_without_weasyprint_or_python_docx(report):
    script = "import sys; sys.modules.update(weasyprint=None, docx=None); from icc_report.cli import main; main()"
    arguments = ["build", SAMPLE, "--decisions", report.path.parent / "d.csv", "-o", "report.docx"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    assert Path("report.docx").read_bytes() == report.path.read_bytes()


@pytest.mark.slow
def test_only_our_own_unsaved_file_is_replaced(report):
    save("bank.yaml", "items: [{id: Q1, a: 1, b: 0}]")
    resaved, edited = BytesIO(), BytesIO()
    report.document.save(resaved)
    with zipfile.ZipFile(report.path) as source, zipfile.ZipFile(edited, "w") as target:
        for entry in source.infolist():
            target.writestr(entry, source.read(entry).replace(b"A jacket", b"A cape"))
    for theirs in (resaved.getvalue(), edited.getvalue(), report.path.read_bytes()[:5000]):
        Path("report.docx").write_bytes(theirs)
        assert "--force" in run("build", "bank.yaml", "-o", "report.docx").output
        assert Path("report.docx").read_bytes() == theirs
    Path("report.docx").write_bytes(report.path.read_bytes())
    done("build", "bank.yaml", "-o", "report.docx")
    assert "Q1" in Word("report.docx").styled("Heading2")


@pytest.mark.slow
def test_users_text_stays_text():
    texts = [*AWKWARD, "</w:t>&amp;", "{page}"]
    ids = ["q", "Q", "题 1", "题 2", "x" * 50 + "1", "x" * 50 + "2"]
    title = "<&>" * 100
    word = built(*({"id": each} for each in ids), *({"stem": text} for text in texts), title=title)
    assert_well_formed(word)
    assert word.styled("CardText") == texts
    assert word.styled("Title") == [title]
    assert set(ids) <= {words(link) for link in find(word.body, "//w:hyperlink")}


def test_markdown_becomes_words_own_lists_and_tables():
    stem = "**Bold** `code` <b> $x^2$\n\n3. one\n4. two\n\n| a | b |\n|---|--:|\n| 1 | 2 |"
    word = built({"stem": stem, "options": ["*this*", "that"], "key": "A"}, markdown=True)
    assert_well_formed(word)
    (first,) = [each for each in word.document.paragraphs if each.text.startswith("Bold")]
    assert [(each.text, each.style.name) for each in first.runs if each.text in ("Bold", "code")] == [
        ("Bold", "Strong"),
        ("code", "Code"),
    ]
    assert "<b>" in first.text
    assert find(first._p, "m:oMath/m:sSup")
    assert word.styled("ListNumber") == ["one", "two"]
    assert find(word.xml("numbering"), "//w:startOverride/@w:val") == ["3"]
    assert [["a", "b"], ["1", "2"]] in [[[c.text for c in row.cells] for row in t.rows] for t in word.document.tables]
    assert word.styled("Option")[0].split() == ["A", "this", "✓", "key", "B", "that"]


def outline(element):
    """Return an equation's structure, as name(content)."""
    name = etree.QName(element).localname
    if name == "r":
        return "".join(find(element, "m:t/text()")).replace("\u200b", "□").replace("\u2009", " ")
    if name.endswith("Pr"):
        return "".join(find(element, "m:chr/@m:val | m:begChr/@m:val | m:endChr/@m:val"))
    inside = "".join(map(outline, element))
    return inside if name == "oMath" else f"{name}<{inside}>"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{3}{8}", "f<num<3>den<8>>"),
        (r"\sqrt[3]{x}<\sqrt2", "rad<deg<3>e<x>><rad<deg<>e<2>>"),
        (r"(x+1)^2", "sSup<e<d<()e<x+1>>>sup<2>>"),
        (r"|x|+P(A|B)", "d<||e<x>>+Pd<()e<A∣B>>"),
        (r"\sum_{i=1}^n 2i=k", "nary<∑sub<i=1>sup<n>e<2i>>=k"),
        (r"\begin{cases}a&b\\c\end{cases}", "d<{e<m<mr<e<a>e<b>>mr<e<c>e<>>>>>"),
        (r"\overline{AB}\vec v", "bar<e<AB>>acc<\u20d7e<v>>"),
        (r"\sin x\not=\text{甲 & 乙}", "sin x≠甲\xa0&\xa0乙"),
        ("x=", "x=□"),
    ],
)
def test_formulas_are_native_equations(latex, expected):
    (maths,) = etree.fromstring(part("p", equation(latex)))
    assert outline(maths) == expected


@pytest.mark.parametrize("latex", [r"\nosuch{x}", r"\frac{1}{", "x^", "5 % 3"])
def test_a_formula_that_cannot_be_converted_stays_as_typed(latex, caplog):
    assert words(etree.fromstring(part("p", equation(latex)))) == f"${latex}$"
    assert "shown as typed" in caplog.text


@pytest.mark.slow
def test_pictures_of_every_type_and_none_when_redacted():
    red, exif = Image.new("RGB", (80, 40), "red"), Image.Exif()
    exif[274] = 6  # taken with the camera on its side
    for kind in ("png", "gif", "webp"):
        red.save(f"secret.{kind}", lossless=True)
    red.save("secret.jpg", exif=exif)
    save("secret.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="40mm" height="20mm"><path d="M0 0H200V90H0" fill="red"/></svg>')  # fmt: skip  # noqa: E501
    kinds = ["png", "gif", "webp", "svg", "jpg"]
    items = [{"image": f"secret.{kind}", "alt": f"secret {kind}", "stem": "secret $x$"} for kind in kinds]
    word = built(*items)
    for kind in kinds[:-1]:
        picture = word.picture(f"secret {kind}")
        assert picture.format == "PNG"
        assert picture.width / picture.height == pytest.approx(2, abs=0.02)
        assert share_of(picture, (255, 0, 0)) > 0.99
    assert word.picture("secret jpg").size == (40, 80)
    assert find(word.body, "//wp:inline[wp:docPr/@descr='secret svg']/wp:extent/@cx") == [str(40 * 36_000)]
    redacted = built(*items, options=["--redact"])
    assert not [name for name, data in redacted.parts.items() if b"secret" in name.encode() + data]


@pytest.mark.slow
def test_the_theme_the_paper_and_chinese():
    save("look/theme.css", ":root { --accent: #aa0055; --font: Georgia, serif }")
    word = built({"stem": "求值"}, language="zh-CN", options=["--templates", "look", "--paper", "letter"])
    assert word.document.sections[0].page_width.inches == 8.5
    assert str(word.document.styles["Heading 1"].font.color.rgb) == "AA0055"
    (defaults,) = find(word.xml("styles"), "//w:rPrDefault/w:rPr")
    assert find(defaults, "w:rFonts/@w:ascii | w:lang/@w:val") == ["Georgia", "en"]  # or Latin words break anywhere
    assert find(defaults, "*/@w:eastAsia") == ["Microsoft YaHei", "zh-CN"]
    card = find(word.body, "//wp:docPr/@descr")[-1]
    assert share_of(word.picture(card), (0xAA, 0, 0x55)) > 0.002
    assert not [name for name in word.parts if name.endswith(".svg")]


@pytest.mark.slow
def test_without_chinese_fonts_the_labels_are_left_to_word(monkeypatch):
    from matplotlib.font_manager import fontManager

    monkeypatch.setattr(fontManager, "ttflist", [font for font in fontManager.ttflist if "mpl-data" in font.fname])
    save("bank.yaml", "language: zh-CN\nitems: [{id: Q1, a: 1, b: 0}]")
    assert "Noto Sans CJK SC" in done("build", "bank.yaml", "-o", "report.docx").output
    word = Word("report.docx")
    (reference,) = find(find(word.body, "//a:blip")[-1], ".//*[local-name()='svgBlip']/@r:embed")
    assert ">信息<" in word.document.part.related_parts[reference].blob.decode()
    picture = word.picture(find(word.body, "//wp:docPr/@descr")[-1])
    assert share_of(picture.crop((0, 370, 65, 430)), (255, 255, 255)) == 1  # no boxes where the label would be


@pytest.mark.slow
def test_a_plugins_blocks():
    plugin = r"""
        from icc_report import *
        HTML = "<style>p {}</style><p>One &amp; <b>two</b></p><!-- no --><script>no()</script><div>three</div>"
        def blocks(analysis):
            yield Paragraph(["bell\x07 ", Link("nowhere", "absent")])
            yield Html(HTML)
            yield Chart("Own", lambda axes: axes.set_xlabel("bell\x07"))
        @hookimpl
        def icc_sections(): return [Section("own", "Own chapter", blocks=blocks)]
    """
    word = built({}, options=["--plugin", save("own.py", plugin)])
    assert_well_formed(word)
    texts = [each.text for each in word.document.paragraphs]
    start = texts.index("Own chapter")
    assert texts[start + 1 : start + 4] == ["bell␇ nowhere", "One & two", "three"]
    assert word.picture("Own").width > 2000


def with_blocks(*blocks):
    """Return a report with a plugin's chapter of these blocks, each given as Python."""
    plugin = f"""
        from icc_report import *
        @hookimpl
        def icc_sections(): return [Section("own", "Own chapter", blocks=lambda analysis: [{", ".join(blocks)}])]
    """
    word = built({}, options=["--plugin", save("own.py", plugin)])
    assert_well_formed(word)
    return word


@pytest.mark.slow
def test_a_plugins_html_keeps_its_columns_and_its_powers():
    table = "<table><tr><th rowspan=2>Item<th colspan=2>Fit<th>n<tr><th>in<th>out<tr><td>Q1<td>1<td>2<td>3</table>"
    word = with_blocks(f"Html('{table}')", "Html('Of 10<sup>3</sup> and x<sub>i</sub>')")
    (written,) = [table for table in word.document.tables if "Fit" in words(table._tbl)]
    cells = [[cell.text for cell in row.cells] for row in written.rows]
    assert cells == [["Item", "Fit", "", "n"], ["", "in", "out", ""], ["Q1", "1", "2", "3"]]
    (line,) = [each for each in word.document.paragraphs if each.text.startswith("Of 10")]
    assert [each.text for each in line.runs if each.font.superscript] == ["3"]
    assert [each.text for each in line.runs if each.font.subscript] == ["i"]


@pytest.mark.slow
def test_a_long_narrow_table_is_set_in_halves():
    table = "Table(['{0}'], [[n] for n in range({1})], '{0} table', halves=True)"
    word = with_blocks(table.format("Long", 42), table.format("Short", 11))

    def rows(table):
        return [words(row) for row in find(table, "w:tr")]

    pairs = find(word.body, "//w:tr[w:tc/w:tbl/w:tr[1]//w:t='Long']")
    halves = [[rows(half) for half in find(pair, "w:tc/w:tbl")] for pair in pairs]
    spans = [[range(11), range(11, 22)], [range(22, 33), range(33, 42)]]
    assert halves == [[["Long", *map(str, span)] for span in pair] for pair in spans]
    assert sum("Long table" in caption for caption in word.styled("TableCaption")) == 1
    assert [len(rows(table)) for table in find(word.body, "w:body/w:tbl[w:tr[1]//w:t='Short']")] == [12]


@pytest.mark.slow
def test_a_comparison_and_a_linking():
    for name, shift in [("old", 0), ("new", 0.5)]:
        items = [{"id": f"Q{n}", "a": 1 + n / 10, "b": n / 2 - 1 + shift} for n in range(5)]
        save(f"{name}.yaml", yaml.safe_dump({"items": items}))
    done("compare", "old.yaml", "new.yaml", "-o", "changes.docx")
    done("link", "new.yaml", "--to", "old.yaml", "-o", "link.docx")
    changes, link = Word("changes.docx"), Word("link.docx")
    assert_well_formed(changes)
    assert_well_formed(link)
    assert "b: −1 → −0.5" in words(changes.body)
    assert share_of(changes.picture("Old and new curves of item Q0"), ACCENT) > 0.002
    assert "−0.5000" in link.styled("TableNumber")
