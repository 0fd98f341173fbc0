"""Files that we cannot read, named for what they are, with the way to one that we can."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icc_report.support.errors import BankError, IccReportError, PluginError, Problem
from icc_report.support.questions import QuestionError

HEAD_BYTES = 65_536
QUESTIONS_ONLY = "which holds questions, but neither parameters nor responses. Export the quiz's results as CSV"

SPSS = re.compile(rb"\$FL[23]")
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0")  # an older one starts with its version
OF_RESPONSES = {
    SPSS.pattern: "an SPSS file, which holds responses. Pass it to build or calibrate, which can make a bank of it",
    STATA.pattern: "a Stata file, which holds responses. Pass it to build or calibrate, which can make a bank of it",
}
# The first pattern that the start of the file matches gives its name.
KINDS = {
    rb".{32}SAS FILE|\0{12}\xc2\xea\x81\x60": "a SAS file. Export it as CSV",
    rb"PK.*(imsmanifest\.xml|_qti\.xml)": f"a QTI archive, {QUESTIONS_ONLY}",
    rb"\W*<.*<(questestinterop|assessmentItem|qti-assessment-item)\b": f"a QTI file, {QUESTIONS_ONLY}",
    rb"\W*<.*?quiz>.*<question\b": f"Moodle XML, {QUESTIONS_ONLY}",
    rb".{0,600}ConQuest.*(SUMMARY OF THE ESTIMATION|PARAMETER ESTIMATES|TERM 1|={40})": (
        "ConQuest's printed output, which is not supported. Put the estimates in a table with a row an item"
    ),
    rb"PK.*word/document\.xml": "a Word document. Copy its table into a spreadsheet",
    rb"%PDF-": "a PDF. Copy its table into a spreadsheet",
    rb"\x1f\x8b|BZh|\xfd7zXZ|RD[AX][23]\n": "an R data file or a compressed one. Unpack it, or use write.csv in R",
    rb"PAR1": "a Parquet file. Save it as CSV",
    rb"PK\x03\x04(?!.*(xl/|opendocument|\[Content_Types\]))": "a ZIP archive. Unpack it, and give the file inside",
}


@contextmanager
def naming_the_kind(path: Path | None, wants_responses: bool = False) -> Iterator[None]:
    """If the file cannot be read and is of a known kind, say that instead of how reading it failed."""
    try:
        yield
    except (PluginError, QuestionError):
        raise
    except IccReportError as error:
        if path and (kind := _kind_of(path, KINDS if wants_responses else OF_RESPONSES | KINDS)):
            raise BankError([Problem(str(path), None, None, f"This is {kind}.")]) from error
        raise


def _kind_of(path: Path, kinds: dict[bytes, str]) -> str | None:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return None
    return next((kind for pattern, kind in kinds.items() if re.match(pattern, head, re.DOTALL)), None)
