"""Microsoft Forms: the workbook of a quiz or of a survey."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, by_date, first_attempts
from icc_report.builtin.response_importers.marked import marked_export, title_from_name, with_omissions
from icc_report.toolkit import N_, fold

STARTED = "start time|startzeit|heure de début|hora de in[ií]cio|ora di inizio|begintijd|开始时间|開始時刻"
LEAD = 5  # columns: the id, two times, the address and the name
ABOUT = re.compile(r"[^\W\d][^-–:]{0,20}(?: [-–] |\s?: )(.+)", re.DOTALL)  # Points - question
FILE_NAME = r"(.+?) ?\(\d+-\d+\)"


def _marked(header: Sequence[str]) -> list[int]:
    """The places of the questions that have their points and their feedback after them."""
    about = [found[1].strip() if (found := ABOUT.fullmatch(name)) else "" for name in header]
    places = []
    for at, name in enumerate(header[:-2]):
        # A header that is taken gets a digit at its end, which the other two need not share.
        question, points, feedback = (text.rstrip("0123456789") for text in (name, about[at + 1], about[at + 2]))
        if question and question == points == feedback:
            places.append(at)
    return places


def _is_header(header: Sequence[str]) -> bool:
    starts_alike = len(header) > LEAD and fold(header[0]) == "id" and re.fullmatch(STARTED, fold(header[1]))
    return bool(starts_alike or _marked(header))


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    frame = source.frame(header)
    places = _marked(frame.header)
    lead = frame.columns[: places[0] if places else LEAD]
    frame = first_attempts(source, frame, addresses(lead), by_date(frame.find(STARTED)))
    title = title_from_name(source, FILE_NAME)
    if not places:
        questions = [ItemColumn(*named) for named in zip(frame.header, frame.columns, strict=True)][LEAD:]
        return Export(N_("Microsoft Forms survey"), questions, frame.lines, survey=True, title=title)
    columns = [ItemColumn(frame.header[at], frame[at], frame[at + 1], stem=frame.header[at]) for at in places]
    columns = [with_omissions(source, column) for column in columns]
    return marked_export(source, N_("Microsoft Forms quiz"), frame, columns, title)


IMPORTER = ResponseImporter("microsoft-forms", lambda source: source.header(_is_header) is not None, read)
