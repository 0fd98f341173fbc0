"""Google Forms: a quiz's own CSV, which has the marks, and the sheet of responses, which has none."""

import re
from collections.abc import Sequence

import numpy as np

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, by_date, first_attempts
from icc_report.builtin.response_importers.marked import marked_export, title_from_name, with_omissions
from icc_report.toolkit import N_, Frame, fold, to_number

TIMESTAMP = (
    "timestamp|zeitstempel|horodateur|marca temporal|marca de tiempo|carimbo de data/hora|informazioni cronologiche|"
    "tijdstempel|отметка времени|タイムスタンプ|时间戳记|時間戳記"
)
OUT_OF = re.compile(r"(\S+) / (\d\S*)")  # 1.00 / 1, or -- / 1 if it has no mark yet
NO_MARKS = "This sheet lacks the marks: in the form's Responses tab, choose Download responses (.csv)."


def _marked(header: Sequence[str]) -> list[int]:
    """The places of the questions that have 'question [Score]' and 'question [Feedback]' after them."""
    places = []
    for at, name in enumerate(header[:-2]):
        if name and all(re.fullmatch(re.escape(name) + r"\s+\[[^][]+\]", after) for after in header[at + 1 : at + 3]):
            places.append(at)
    return places


def _is_header(header: Sequence[str]) -> bool:
    """Any table may start with a time, so a form must also have questions for headers."""
    starts_with_time = re.fullmatch(TIMESTAMP, fold(header[0]))
    questions = sum(" " in name or not name.isascii() for name in header)
    return bool(starts_with_time and questions > len(header) / 2) or ("]" in "".join(header) and bool(_marked(header)))


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    frame = source.frame(header)
    places = _marked(frame.header)
    lead = frame.columns[: places[0] if places else 3]
    frame = first_attempts(source, frame, addresses(lead), by_date(frame.find(TIMESTAMP)))
    title = title_from_name(source, r"(.+) \(Responses\).*")
    if places:
        columns = [_column(source, frame, at) for at in places]
        return marked_export(source, N_("Google Forms quiz"), frame, columns, title)
    questions = [ItemColumn(*named) for named in zip(frame.header, frame.columns, strict=True)][1:]
    if any(column.cells.share(OUT_OF.fullmatch) == 1 for column in questions):
        return Export(N_("Google Forms quiz"), questions, frame.lines, blank="wrong", title=title, without_key=NO_MARKS)
    return Export(N_("Google Forms survey"), questions, frame.lines, survey=True, title=title)


def _column(source: ResponseSource, frame: Frame, at: int) -> ItemColumn:
    scores = frame[at + 1]
    maximums = scores.each(lambda text: to_number(text.partition(" / ")[2]))
    maximum = float(np.nanmax(maximums)) if np.isfinite(maximums).any() else None
    marks = scores.map(lambda text: text.partition(" / ")[0].replace("--", ""))
    return with_omissions(
        source, ItemColumn(frame.header[at], frame[at], marks, stem=frame.header[at], maximum=maximum)
    )


IMPORTER = ResponseImporter("google-forms", lambda source: source.header(_is_header) is not None, read)
