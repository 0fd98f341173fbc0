"""Telling a file that we wrote from one that is the user's, or has become theirs by being edited."""

import codecs
import re
import zipfile
from collections.abc import Callable
from io import BytesIO, StringIO
from pathlib import Path

from icc_report.documents.linking_data import ANCHOR_COLUMNS
from icc_report.support import drafts
from icc_report.support.errors import IccReportError
from icc_report.support.files import MAKER, digest

SEAL = re.compile(rb"<!-- icc-report (\w+) -->")
FIXED_DATE = b'<dcterms:modified xsi:type="dcterms:W3CDTF">2000-01-01T00:00:00Z<'
JSON_OPENING = re.compile(
    rb'\{\s+"format": \d+,\s+"title": ".*",\s+"language": "[\w-]+",\s+"(bank_size|summary|old_title)"'
)
OUR_COLUMN = re.compile(
    r"id|scale|topic|model|scaling_constant|stem|alt|key|scores|marks|mark_means|mark_range|reverse|unestimated|kind|expected_percent|(accepted_)?flags|"
    r"(peak|population|evidence|statistic|option|meta|accept|se)_.+|.+_(standardized|number|label|text|\d+)",
    re.DOTALL,
)
ALWAYS_FILLED = ("scaling_constant", "population_sd")
LONGEST_CSV_CELL = 2**31 - 1  # the most that the csv module takes on Windows
COMPARISON_OPENING = re.compile(
    r"(## .*\s+|.*\s+=+\s+)?(Added: [\d,]+\. Removed: |No item has changed\.|新增 [\d,]+ 题，删除|没有题目发生变化)"
)
# Version 0.1 put no seal on its pages.
UNSEALED_HTML = (
    b"default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)
UNSEALED_REPORT = re.compile(r"(Made with|由) icc-report 0\.1\.0")


def refuse_theirs(path: Path, is_ours: Callable[[bytes], bool]) -> None:
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise drafts.failure(path, error) from error
    if data.strip() and not is_ours(data):
        raise IccReportError(
            f"{path} already exists, and is not as icc-report wrote it. Choose another name, or pass --force."
        )


def sealed(page: bytes) -> bytes:
    """HTML or Markdown that ends in a comment with its own digest."""
    page = page.rstrip()
    return b"%s\n\n<!-- icc-report %s -->\n" % (page, digest(page).encode())


def is_our_page(data: bytes) -> bool:
    page, comment, rest = data.rpartition(b"<!-- icc-report ")
    if comment:
        seal = SEAL.fullmatch((comment + rest).rstrip())
        return bool(seal and seal[1].decode() == digest(page.rstrip()))
    text = data.decode(errors="replace")
    is_report = UNSEALED_REPORT.search(text) and ("<html" in text or "-files/" in text)
    return bool(is_report or _is_comparison(data) or (UNSEALED_HTML in data and b"--review-panel" in data))


def sealed_text(text: bytes) -> bytes:
    text = text.rstrip()
    return b"%s\n\n[icc-report %s]\n" % (text, digest(text).encode())


def is_our_text(data: bytes) -> bool:
    text, opening, rest = data.rpartition(b"[icc-report ")
    return rest.rstrip() == b"%s]" % digest(text.rstrip()).encode() if opening else _is_comparison(data)


def _is_comparison(data: bytes) -> bool:
    return bool(COMPARISON_OPENING.match(data[:10_000].decode(errors="replace")))


def is_our_json(data: bytes) -> bool:
    return bool(JSON_OPENING.match(data))


def is_our_csv(data: bytes) -> bool:
    """A CSV has no place for a seal, so it is ours while its columns and rows are such as we write."""
    import csv

    usual_limit = csv.field_size_limit(LONGEST_CSV_CELL)
    try:
        rows = [row for row in csv.reader(StringIO(data.decode("utf-8-sig", "replace"), newline="")) if row]
    except csv.Error:
        return False
    finally:
        csv.field_size_limit(usual_limit)
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        return False
    header, *body = rows
    if header == ["id", "change", "movement", "differences"]:
        return all(row[1] in ("changed", "added", "removed") for row in body)
    if header == ANCHOR_COLUMNS:
        return all(row[3] in ("true", "false") for row in body)
    if not _are_our_columns(header):
        return False
    # A spreadsheet program pads a typed row to the full width, but leaves these empty.
    always_filled = [at for at, name in enumerate(header) if name in ALWAYS_FILLED]
    return all(row[at] for row in body for at in always_filled)


def _are_our_columns(header: list[str]) -> bool:
    """Parameters, which may have any name, stand before the verdicts. A column added elsewhere is the user's."""
    if not {"scaling_constant", "peak_information", "population_sd"} <= set(header):
        return False
    first_verdict = next(
        at for at, name in enumerate(header) if re.search("_(standardized|label|percent)$|^peak", name)
    )
    fixed = header[: header.index("scaling_constant")] + header[first_verdict:]
    return all(map(OUR_COLUMN.fullmatch, fixed))


def are_our_scores(data: bytes) -> bool:
    return data.removeprefix(codecs.BOM_UTF8).startswith(b"person,scale,answered,total,theta,se,reported,level\r\n")


def is_our_workbook(data: bytes) -> bool:
    return _is_unsaved_workbook(data, rb"items|changes|anchors")


def is_our_score_workbook(data: bytes) -> bool:
    return _is_unsaved_workbook(data, rb"scores")


def _is_unsaved_workbook(data: bytes, first_sheets: bytes) -> bool:
    """A spreadsheet program that saves it again changes the date."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as book:
            first_sheet = re.search(rb'<sheet name="(%s)" sheetId="1"' % first_sheets, book.read("xl/workbook.xml"))
            return bool(first_sheet) and FIXED_DATE in book.read("docProps/core.xml")
    except (zipfile.BadZipFile, KeyError, OSError):
        return False


def is_our_pdf(data: bytes) -> bool:
    """A viewer that saves a reviewer's marks adds annotations, or appends to the file."""
    import pikepdf

    try:
        with pikepdf.open(BytesIO(data)) as pdf:
            kinds = {str(note.get("/Subtype")) for page in pdf.pages for note in page.obj.get("/Annots", ())}
            is_ours = pdf.docinfo.get("/Creator") == "icc-report" and "/ModDate" not in pdf.docinfo
    except pikepdf.PikepdfError:
        return False
    return is_ours and kinds <= {"/Link"} and data.count(b"startxref") == 1


def is_our_figure(data: bytes) -> bool:
    """Its metadata, as SVG, PNG or PDF, names us. A drawing program would put its own name there, or add it."""
    maker = MAKER.encode()
    marks = (b"<dc:title>%s</dc:title>", b"Software\0%s", b"/Creator (%s)")
    return any(mark % maker in data for mark in marks) and b"inkscape" not in data
