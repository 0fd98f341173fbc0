"""Recognising kinds of file that cannot be read, so that the error can say what the file is and how to convert it."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icc_report.support.errors import BankError, IccReportError, PluginError, Problem
from icc_report.support.questions import QuestionError

HEAD_BYTES = 65_536
QUESTIONS_ONLY = "which holds questions, but neither parameters nor responses. Export the quiz's results as CSV"

SPSS = re.compile(rb"\$FL[23]")
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0")  # an older one starts with its version
RESPONSE_FILE_KINDS = {
    SPSS.pattern: "an SPSS file, which holds responses. Pass it to build or calibrate, which can make a bank of it",
    STATA.pattern: "a Stata file, which holds responses. Pass it to build or calibrate, which can make a bank of it",
}
PRINTED = "printed output, which is not supported. Put the estimates in a table with a row for each item"
ZIP = "a ZIP archive. Unpack it, and give the file inside"
WEB_PAGE = rb"(?i)\s*(<[?!][^>]*>\s*)*<(html|head|meta|body|table)[\s>]"
TEXT_KINDS = {
    rb".{0,5000}Q#[^\n]{0,200}Facility index[^\n]{0,200}Discriminative efficiency": (
        "Moodle's report of statistics, which has no answers. In the quiz's Results, download Responses or Grades"
    ),
    rb"\W?Question Id\W+Question Title\W+Answered Student Count": (
        "Canvas's Item Analysis, which has no answers. In Quiz Statistics, download the Student Analysis"
    ),
    rb"\s*Mplus VERSION": f"Mplus's {PRINTED}",
    rb"(ConQuest[^\n]*)?\s*={40}.{0,600}(ConQuest|SUMMARY OF THE ESTIMATION|MODEL PARAMETER ESTIMATES)": (
        f"ConQuest's {PRINTED}"
    ),
    WEB_PAGE: "a web page (HTML). If it holds a table, open it in a spreadsheet program and save it as CSV",
    rb'\s*(\{\s*"|\[\s*[\[{])': (
        "JSON, in a layout that no importer knows. Save it as CSV, with a row for each person or each item"
    ),
}
KINDS = {
    rb".{32}SAS FILE|\0{12}\xc2\xea\x81\x60": "a SAS file. Export it as CSV",
    rb"PK.*(imsmanifest\.xml|_qti\.xml)": f"a QTI archive, {QUESTIONS_ONLY}",
    rb"\W*<.*<(questestinterop|assessmentItem|qti-assessment-item)\b": f"a QTI file, {QUESTIONS_ONLY}",
    rb"\W*<.*?quiz>.*<question\b": f"Moodle XML, {QUESTIONS_ONLY}",
    rb"PK.*word/document\.xml": "a Word document. Copy its table into a spreadsheet",
    rb"%PDF-": "a PDF. Copy its table into a spreadsheet",
    rb"\x1f\x8b|BZh|\xfd7zXZ|RD[AX][23]\n": "an R data file or a compressed one. Unpack it, or use write.csv in R",
    rb"PAR1": "a Parquet file. Save it as CSV",
    rb"PK\x03\x04(?!.*(xl/|opendocument|\[Content_Types\]))": ZIP,
    WEB_PAGE: TEXT_KINDS[WEB_PAGE],  # a web page named .xls fails before any importer can recognise it
}


def refuse_unsupported_text(path: Path | None) -> None:
    """Raise BankError if the file is text of a known kind that cannot be read, such as JSON or a web page.

    Call this only if no importer for a specific program has recognised the file. The check is needed because almost any
    text can be read as a plain table, so that reading such a file might give nonsense and no error.
    """
    if path and (kind := _kind_of(path, TEXT_KINDS)):
        raise BankError([Problem(str(path), None, None, f"This is {kind}.")])


@contextmanager
def explain_unsupported_file(path: Path | None, wants_responses: bool = False) -> Iterator[None]:
    """Replace an error in the `with` block by one that names the kind of file, if it is a known unsupported kind.

    Without `wants_responses`, SPSS and Stata files count as unsupported too, because they hold no parameters.
    """
    try:
        yield
    except (PluginError, QuestionError):
        raise
    except IccReportError as error:
        kinds = KINDS if wants_responses else RESPONSE_FILE_KINDS | KINDS
        if path and path.suffix.lower() == ".zip":  # an archive that holds a workbook looks like a workbook
            kinds = kinds | {rb"PK\x03\x04": ZIP}
        if path and (kind := _kind_of(path, kinds)):
            raise BankError([Problem(str(path), None, None, f"This is {kind}.")]) from error
        raise


def _kind_of(path: Path, kinds: dict[bytes, str]) -> str | None:
    """Return a description of the file, such as "a PDF. Copy its table into a spreadsheet", or None.

    `kinds` maps patterns to descriptions, and the first pattern that matches the start of the file is used.
    """
    try:
        if not path.is_file():  # reading from a pipe would take the data away from the importer
            return None
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return None
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        head = head.decode("utf-16", "replace").encode()
    head = head.removeprefix(BOM_UTF8)
    return next((kind for pattern, kind in kinds.items() if re.match(pattern, head, re.DOTALL)), None)
