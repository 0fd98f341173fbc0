"""The PDF's tags, links, bookmarks and page numbers, in one part and in several."""

import re
from collections import Counter, defaultdict
from io import BytesIO

import pikepdf
import pytest
from helpers import BUILT_IN, SAMPLE, analysis_of, pdf_text, run, save

from icc_report import IccReportError, analyze, make_bank, write_report
from icc_report.formats.pdf import parts
from icc_report.formats.pdf.layout import lay_out
from icc_report.formats.templating.environment import Templates
from icc_report.support.language import use_language


def pages_of(path):
    return pdf_text(path).split("\f")[:-1]


def bookmarks(pdf, entries):
    for entry in entries:
        yield entry.title, pdf.pages.index(pikepdf.Page(entry.destination[0])) + 1
        yield from bookmarks(pdf, entry.children)


def assert_navigable(path, ids):
    """Assert that the footers, bookmarks, links and the index's page numbers all agree with where the cards are."""
    pages = pages_of(path)
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
    with pikepdf.open(path) as pdf, pdf.open_outline() as outline:
        bookmark_pages = dict(bookmarks(pdf, outline.root))
        index_pages = pdf.pages[bookmark_pages["Index of items"] - 1 : bookmark_pages["Item by item"]]
        linked = {pdf.pages.index(pikepdf.Page(link.Dest[0])) + 1 for page in index_pages for link in page.Annots}
    index = "".join(pages[bookmark_pages["Index of items"] - 1 :])
    for name in ids:
        assert re.search(rf"{name}\s.*?Accept", pages[bookmark_pages[name] - 1], re.DOTALL)
        assert re.search(rf"{name}\s.*\s(\d+)\n", index)[1] == str(bookmark_pages[name])
    assert linked >= {bookmark_pages[name] for name in ids}
    assert re.search(r"Method\s+(\d+)", pages[0])[1] == str(bookmark_pages["Method"])


def kids_of(tag):
    return list(tag.K) if isinstance(tag.K, pikepdf.Array) else [tag.K]


def tags_in(tag):
    return [kid for kid in kids_of(tag) if isinstance(kid, pikepdf.Dictionary) and "/S" in kid]


def tags_of(tag, *roles):
    """Return this tag and all the tags inside it, in reading order. With `roles`, return only those that have one."""
    own = [tag] if not roles or tag.S in roles else []
    return own + [inner for kid in tags_in(tag) for inner in tags_of(kid, *roles)]


def texts_on(page):
    """Return the text of each piece of marked content on the page, by its number."""
    letters = {
        name: dict(re.findall(r"<(\w+)> <(\w+)>", font.ToUnicode.read_bytes().decode()))
        for name, font in page.Resources.Font.items()
    }
    texts, number = defaultdict(str), None
    for operands, operator in pikepdf.parse_content_stream(page, "BDC BMC Tf TJ"):
        if str(operator) == "Tf":
            font = letters[str(operands[0])]
        elif str(operator) == "TJ":
            glyphs = "".join(bytes(run).hex() for run in operands[0] if isinstance(run, pikepdf.String))
            texts[number] += bytes.fromhex("".join(map(font.get, re.findall("....", glyphs)))).decode("utf-16-be")
        else:
            number = None if operands[0] == "/Artifact" else operands[1].MCID
    return texts


def read_aloud(path):
    """Return each tag's role and then its words, in the order in which a screen reader meets them."""

    def heard(tag):
        yield str(tag.S)[1:]
        if "/Alt" in tag:
            yield f"<{tag.Alt}>"
            return
        for kid in kids_of(tag):
            if isinstance(kid, int):
                yield texts[tag.Pg.objgen][kid]
            elif "/MCID" in kid:
                yield texts[kid.Pg.objgen][kid.MCID]
            elif "/S" in kid:
                yield from heard(kid)

    with pikepdf.open(path) as pdf:
        texts = {page.objgen: texts_on(page) for page in pdf.pages}
        return " ".join(" ".join(heard(pdf.Root.StructTreeRoot.K)).split())


def content_numbers_on(page):
    """Return the numbers of a page's marked content. Assert that everything else that it draws is an artifact."""
    numbers, depth = [], 0
    for operands, operator in pikepdf.parse_content_stream(page, "BDC BMC EMC TJ Do S f"):
        depth += {"BDC": 1, "BMC": 1, "EMC": -1}.get(str(operator), 0)
        assert depth == (0 if str(operator) == "EMC" else 1)
        if str(operator) in ("BDC", "BMC") and operands[0] != "/Artifact":
            numbers.append(operands[1].MCID)
    return numbers


def assert_tagged(pdf):
    """Assert that one tree holds all marked content and links once each, and that each leads back to its tag."""
    root = pdf.Root.StructTreeRoot
    assert root.K.S == "/Document" and len(tags_of(root.K, "/Document", "/H1")) == 2 and pdf.Root.MarkInfo.Marked
    assert all(page.Tabs == "/S" for page in pdf.pages)
    owners = pikepdf.NumberTree(pdf.make_indirect(root.ParentTree))
    contents, links = [], []
    for tag in tags_of(root.K):
        for kid in kids_of(tag):
            if isinstance(kid, int) or "/MCID" in kid:
                page, number = (tag.Pg, kid) if isinstance(kid, int) else (kid.Pg, kid.MCID)
                assert owners[page.StructParents][number].objgen == tag.objgen
                contents.append((page.objgen, number))
            elif "/Obj" in kid:
                assert tag.S == "/Link" and str(kid.Obj.Contents) and owners[kid.Obj.StructParent].objgen == tag.objgen
                links.append(kid.Obj.objgen)
            else:
                assert kid.P.objgen == tag.objgen
    assert sorted(contents) == sorted(
        (page.objgen, number) for page in pdf.pages for number in content_numbers_on(page)
    )
    assert sorted(links) == sorted(link.objgen for page in pdf.pages for link in page.Annots)
    assert all(str(tag.Alt) for tag in tags_of(root.K, "/Figure", "/Formula"))
    assert pdf.open_metadata()["pdfuaid:part"] == "1"


def outline(tag):
    inner = " ".join(map(outline, tag.tags))
    return f"{tag.role}({inner})" if inner else tag.role


def test_the_sample_is_tagged(sample):
    with pikepdf.open(sample / "report.pdf") as pdf:
        assert_tagged(pdf)
        assert pdf.Root.Lang == "en" and pdf.open_metadata()["dc:title"].startswith("Grade 8 mathematics")
        card = tags_of(pdf.Root.StructTreeRoot.K, "/Art")[1]
        head, first_row, _ = tags_of(card, "/TR")
        assert [cell.A.Scope for cell in tags_in(head)] == ["/Column"] * 8 and tags_in(first_row)[0].A.Scope == "/Row"


def test_the_sample_reads_in_order_without_noise(sample):
    heard = read_aloud(sample / "report.pdf")
    assert heard.count("Grade 8 mathematics") == 1 and not re.search(r"Page \d+ of", heard)
    assert "TOCI Link Items that need attention Link 1 TOCI" in heard
    assert "TH Discrimination TH Difficulty TH Guessing TH Expected TH Flag TH Page TR" in heard
    assert re.search(r"TH Link NUM-04 TD Number · 2PL TD −0.75 TD – TD – TD 50% TD review TD Link \d TR", heard)
    assert "P Key: $60 Figure <Curves of item NUM-01; the table below gives their values.> Table TR TH θ TH −3" in heard
    assert "TR TH P TD 0.03 TD 0.15 TD 0.50 TD 0.85 TD 0.97 TD 0.99 TD 1.00 TR" in heard
    assert r"P Write Formula <\frac{3}{8}> as a decimal." in heard
    assert "L LI LBody A 5 and 6 LI LBody B 6 and 7" in heard


@pytest.mark.parametrize(
    ("html", "tags"),
    [
        ("<div>a<h2>b<div>c</div>d</h2>e</div>", "P H2 P"),
        ("<ul><li>a<ol><li>b</ol></ul>", "L(LI(Lbl LBody(L(LI(Lbl LBody)))))"),
        ("<dl><dt>a<dd>b<dt>c<dd>d</dl>", "L(LI(Lbl LBody) LI(Lbl LBody))"),
        ("<p aria-hidden=true>a</p><img alt='' src='data:image/svg+xml,<svg/>'><p>b", "P"),
        ("<table><thead><tr><th>a<tbody>" + "<tr><td>b" * 99, "Table(TR(TH)" + " TR(TD)" * 99 + ")"),
        ("<p aria-hidden=true style='transform: scale(0)'>a<p style='transform: scale(2)'>b", "P"),
    ],
    ids=["loose text", "lists", "terms", "decoration", "a table over pages", "scaled"],
)
def test_anyones_html_gets_tags_that_nest_as_they_must(html, tags):
    part = lay_out(html.encode())
    assert outline(part.tags) == f"Document({tags})" and not part.faults


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ("<svg width=9 height=9></svg>", "a picture has no alt text"),
        ("<table><tr><td>a", "a table has no header cells"),
        ("<table><tr><th>a<th>b<tr><td>c", "a table's rows differ in length"),
        ("<p style='opacity: .5'>a", "something translucent cannot be tagged"),
        ("<p style='transform: scale(0)'>a", "something that is scaled to nothing cannot be tagged"),
        ("<svg style='transform: scaleY(0)'></svg>", "something that is scaled to nothing cannot be tagged"),
    ],
)
def test_what_breaks_pdf_ua_is_noticed(html, fault):
    assert lay_out(html.encode()).faults == {fault}


@pytest.mark.slow
def test_a_template_that_breaks_pdf_ua_ends_the_claim_but_keeps_the_tags():
    footer = "<h6>Small print</h6><svg width=9 height=9></svg><a href='https://example.org/'>Our site</a>"
    save("look/report.html.j2", '{% extends "base.html.j2" %}{% block footer %}' + footer + "{% endblock %}")
    result = run("build", save("bank.yaml", "- {b: 0}"), "--templates", "look", "-o", "out.pdf")
    assert "does not claim to meet PDF/UA: a picture has no alt text" in result.stderr
    assert "H4 Small print" in read_aloud("out.pdf")
    with pikepdf.open("out.pdf") as pdf:
        assert "pdfuaid:part" not in pdf.open_metadata()
        link = pdf.pages[-1].Annots[-1]
        assert (link.Contents, link.A.URI) == ("Our site", "https://example.org/")


@pytest.mark.slow
def test_redaction_reaches_the_tags(sample):
    def descriptions(path):
        with pikepdf.open(path) as pdf:
            found = [each for each in pdf.objects if isinstance(each, pikepdf.Dictionary)]
            return " ".join(str(each.get("/Alt")) for each in found)

    assert run("build", SAMPLE, "--redact", "-o", "out.pdf").exit_code == 0
    assert r"\frac{3}{8}" in descriptions(sample / "report.pdf") and r"\frac{3}{8}" not in descriptions("out.pdf")
    assert "jacket" in read_aloud(sample / "report.pdf") and "jacket" not in read_aloud("out.pdf")


def test_the_sample_is_navigable_and_no_card_is_split(sample):
    assert_navigable(sample / "report.pdf", [f"{topic}-0{n}" for topic in ("NUM", "ALG", "GEO", "DAT") for n in "1234"])
    pages = pages_of(sample / "report.pdf")
    facts = [len(re.findall("Expected (correct|score):", page)) for page in pages]
    assert facts == [page.count("Reject") for page in pages] and sum(facts) == 16
    assert all("Grade 8 mathematics" in page for page in pages)
    assert b"/Image" not in (sample / "report.pdf").read_bytes()


@pytest.mark.slow
def test_a_pdf_in_many_parts_is_navigable(monkeypatch):
    monkeypatch.setattr(parts, "PART_WORK", 3)
    ids = [f"Q{number:03}" for number in range(30)]
    write_report(analyze(make_bank([{"id": name, "a": 1, "b": 0} for name in ids], plugins=BUILT_IN)), "report.pdf")
    assert_navigable("report.pdf", ids)
    with pikepdf.open("report.pdf") as pdf:
        assert_tagged(pdf)
        chapters = tags_in(pdf.Root.StructTreeRoot.K)
        assert all({"/H1", "/H2"} & {str(tag.S) for tag in tags_in(chapter)[:2]} for chapter in chapters)
        assert [count for chapter in chapters if (count := len(tags_of(chapter, "/Art")))] == [30]
    heard = read_aloud("report.pdf")
    assert re.findall(r"H3 (Q\d+)", heard) == ids
    assert heard.count("Item by item") == 2  # in the contents and as a heading, but not as a running head
    with_cards = [page for page in pages_of("report.pdf") if "Accept" in page]
    only_cards = with_cards[1:-1]  # the first and the last page are shared with other chapters
    heads = {" ".join(page.strip().splitlines()[0].split()) for page in only_cards}
    assert heads == {"Item analysis Item by item"}


@pytest.mark.slow
def test_each_page_of_a_long_chinese_pdf_has_its_number_in_the_same_place():
    context = {"total": 150, "paper": "A4", "language": "zh-CN", "pdf": True}
    with use_language("zh-CN", "test"):
        sheet = lay_out(Templates().render("html/page_numbers.html.j2", **context))
    with pikepdf.open(BytesIO(sheet.pdf)) as pdf:
        heights = Counter(line.operands[5] for line in pikepdf.parse_content_stream(pdf.pages[0], "Tm"))
    assert list(heights.values()) == [150, 150]


@pytest.mark.slow
def test_letter_paper_and_a_card_longer_than_a_page():
    stem = " ".join(f"word{number}" for number in range(2000))
    write_report(analysis_of(f"- {{b: 0, stem: {stem}}}"), "report.pdf", paper="letter")
    with pikepdf.open("report.pdf") as pdf:
        assert list(pdf.pages[0].mediabox) == [0, 0, 612, 792]
    assert re.findall(r"word\d+", pdf_text("report.pdf")) == stem.split()


@pytest.mark.slow
def test_long_ids_stay_readable():
    ids = [f"MATH_G8_ALG_LINEAR_EQ_2026_{number:03}" for number in range(200)]
    analysis = analyze(make_bank([{"id": name, "a": 1, "b": 0} for name in ids], plugins=BUILT_IN))
    write_report(analysis, "report.pdf")
    assert set(re.findall(r"MATH\w+", pdf_text("report.pdf"))) >= set(ids)


@pytest.mark.slow
def test_a_missing_glyph_stops_the_pdf(tmp_path):
    with pytest.raises(IccReportError, match=r"No installed font has .*U\+10FFF0.* Install"):
        write_report(analysis_of("- {b: 0, stem: \U0010fff0}"), "report.html", "report.pdf")
    assert [path.name for path in tmp_path.iterdir()] == ["bank.yaml"]
