"""Import Winsteps' IFILE, from a spreadsheet or from text with spaces, commas or tabs between its fields."""

import math
import re
from collections.abc import Iterator, Mapping

from icc_report import Imported, Source
from icc_report.builtin.importers.collector import Collector, RowError, number
from icc_report.builtin.importers.programs.text_files import estimates, text_lines

HEADER = re.compile(r"\W*ENTRY\W+MEASURE\W+(ST|STTS|STATUS)\W+COUNT\W+SCORE\b", re.IGNORECASE)
HEAD_LINES = 8  # the header must be among this many first lines
SYNONYMS = {"STTS": "ST", "STATUS": "ST", "ERROR": "MODLSE", "REALSE": "MODLSE"}
ESTIMATED = 1  # the lowest status of an item that was estimated
EXTREME = -1  # the lowest status of an item that everyone got right or everyone got wrong
LARGEST_LOGIT = 15
# In logits, the standard error of a 0/1 item is at least 1/√(COUNT·p·(1 - p)). Even if the people's SD is as large as
# 3.5, the error is only this many times that minimum.
LARGEST_ERROR_RATIO = 1.7
SMALLEST_ERROR_RATIO = 0.98  # a little under 1, because estimation stops before it has fully converged
ERROR_ROUNDING = 0.005

NOT_ZERO_OR_ONE = (
    "Its error is too small for an item scored 0 or 1 in logits: it has a rating scale, whose SFILE is not supported, "
    "or its measures are rescaled."
)
RESCALED = (
    "The measures seem to be rescaled, as their errors are too large for logits. Export them with UMEAN=0 and "
    "USCALE=1 or, if they are logits, pass --D 1."
)


def _head(source: Source) -> list[str]:
    """Return the first few lines of the file, or the first few rows of a spreadsheet as text."""
    return text_lines(source, HEAD_LINES) or [
        " ".join(row.cells) for rows in source.sheets.values() for row in rows[:HEAD_LINES]
    ]


def recognizes(source: Source) -> bool:
    """Return whether one of the file's first lines is the header of a Winsteps file."""
    return any(map(HEADER.match, _head(source)))


def _rows(source: Source) -> Iterator[tuple[int, Mapping[str, str]]]:
    """Yield the line number of each row below the header, and its cells by column name.

    Winsteps starts the header and the rows of unestimated items with a semicolon, which is removed.
    """
    header = next(filter(HEADER.match, _head(source)))
    if text_lines(source, 1) and " MEASURE " in header:
        width = len(header.replace(";", " ").split())
        rows = [
            (line, row.lstrip("; ").rstrip().split(None, width - 1)) for line, row in enumerate(text_lines(source), 1)
        ]
    else:
        rows = [
            (line, [cell.strip("; ") for cell in cells]) for sheet in source.sheets.values() for line, cells in sheet
        ]
    names: list[str] = []
    for line, cells in rows:
        if names and cells:
            yield line, dict(zip(names, cells, strict=False))
        elif HEADER.match(" ".join(cells)):
            names = [SYNONYMS.get(cell.upper(), cell.upper()) for cell in cells]


def read(source: Source) -> Imported:
    """Return the file's items as right-or-wrong Rasch items. Rating scales and rescaled measures are refused."""
    if not recognizes(source):
        source.refuse("A Winsteps IFILE needs its header line, which starts ENTRY MEASURE. Export it with HLINES=Y.")
    if re.match(r"\W*PERSON\b", _head(source)[0]):
        source.refuse("This is a Winsteps PFILE, of persons. Export the IFILE.")
    rows = list(_rows(source))
    labels = [row.get("NAME", "") for _, row in rows]
    named = all(labels) and len(set(labels)) == len(labels)
    collector = Collector(source, "Winsteps IFILE, read as right-or-wrong Rasch items in logits: b = MEASURE.")
    ratios = []
    for (line, row), label in zip(rows, labels, strict=True):
        name = label if named else row.get("ENTRY", "")
        with collector.row(line, name):
            b, status, count, score = [number(row.get(key, ""), key) for key in ("MEASURE", "ST", "COUNT", "SCORE")]
            error = number(row.get("MODLSE", "0"), "MODLSE")
            if status < ESTIMATED:
                collector.set_aside("not estimated" if status < EXTREME else "all right or all wrong", name)
                continue
            if score > count:
                raise RowError("SCORE exceeds COUNT, so it has a rating scale. Winsteps' SFILE is not supported.")
            if error and 0 < score < count:
                ratios.append(_error_ratio(error, score, count))
            meta = {"name": label} if label and not named else {}
            collector.add(line, {"id": name, **estimates(b=(b, error)), "meta": meta})
    largest = max((abs(item["b"]) for _, item in collector.items.values()), default=0)
    errors_are_large = min(ratios, default=0) > LARGEST_ERROR_RATIO and source.options.D is None
    if largest > LARGEST_LOGIT or errors_are_large:
        source.refuse(RESCALED)
    return collector.finish({})


def _error_ratio(error: float, score: float, count: float) -> float:
    """Return an item's standard error divided by the smallest that is possible for a 0/1 item, in logits.

    That minimum is 1/√(count·p·(1 - p)), where p = score / count. Raise a `RowError` if the standard error is clearly
    below it, because the item is then polytomous or its measure is not in logits.
    """
    smallest_error = 1 / math.sqrt(score * (1 - score / count))
    if error + ERROR_ROUNDING < SMALLEST_ERROR_RATIO * smallest_error:
        raise RowError(NOT_ZERO_OR_ONE)
    return (error - ERROR_ROUNDING) / smallest_error
