"""Winsteps' IFILE, with spaces, commas or tabs between its fields, or as a spreadsheet."""

import re
from collections.abc import Iterator, Mapping

from icc_report.bank.source import Source
from icc_report.builtin.importers.gathering import Gathering, RowError, number
from icc_report.builtin.importers.programs.text import estimates, lines
from icc_report.hooks import Imported

HEADER = re.compile(r"\W*ENTRY\W+MEASURE\W+(ST|STTS|STATUS)\W+COUNT\W+SCORE\b", re.IGNORECASE)
LARGEST_LOGIT = 15
LARGEST_ERROR_RATIO = 4  # of the reported error to the smallest that its counts allow, in logits


def _head(source: Source) -> list[str]:
    return lines(source, 8) or [" ".join(row.cells) for rows in source.sheets.values() for row in rows[:8]]


def recognizes(source: Source) -> bool:
    return any(map(HEADER.match, _head(source)))


def _rows(source: Source) -> Iterator[tuple[int, Mapping[str, str]]]:
    """A semicolon starts the header, and also the row of an item that was not estimated."""
    header = next(filter(HEADER.match, _head(source)))
    if lines(source, 1) and " MEASURE " in header:
        width = len(header.replace(";", " ").split())
        rows = [(at, row.lstrip("; ").rstrip().split(None, width - 1)) for at, row in enumerate(lines(source), 1)]
    else:
        rows = [(at, [cell.strip("; ") for cell in cells]) for sheet in source.sheets.values() for at, cells in sheet]
    names: list[str] = []
    for line, cells in rows:
        if names and cells:
            yield line, dict(zip(names, cells, strict=False))
        elif HEADER.match(" ".join(cells)):
            names = [re.sub(r"^(STTS|STATUS)$", "ST", re.sub(r"^(ERROR|REALSE)$", "MODLSE", c.upper())) for c in cells]


def read(source: Source) -> Imported:
    if not recognizes(source):
        source.refuse("A Winsteps IFILE needs its header line, which starts ENTRY MEASURE. Export it with HLINES=Y.")
    if re.match(r"\W*PERSON\b", _head(source)[0]):
        source.refuse("This is a Winsteps PFILE, of persons. Export the IFILE.")
    rows = list(_rows(source))
    labels = [row.get("NAME", "") for _, row in rows]
    named = all(labels) and len(set(labels)) == len(labels)
    gathering = Gathering(source, "Winsteps IFILE, read as right-or-wrong Rasch items in logits: b = MEASURE.")
    ratios = []
    for (line, row), label in zip(rows, labels, strict=True):
        with gathering.row(line, name := label if named else row.get("ENTRY", "")):
            b, status, count, score = (number(row.get(key, ""), key) for key in ("MEASURE", "ST", "COUNT", "SCORE"))
            error = number(row.get("MODLSE", "0"), "MODLSE")
            if status < 1:
                gathering.set_aside("not estimated" if status < -1 else "all right or all wrong", name)
                continue
            if score > count:
                raise RowError("SCORE exceeds COUNT, so it is not scored 0 or 1. Winsteps' SFILE is not supported.")
            ratios += [error * (score * (1 - score / count)) ** 0.5] if 0 < score < count else []
            gathering.add(
                line, {"id": name, **estimates(b=(b, error)), "meta": {} if named or not label else {"name": label}}
            )
    measures = [abs(item["b"]) for _, item in gathering.items.values()]
    if max(measures, default=0) > LARGEST_LOGIT or min(ratios, default=0) > LARGEST_ERROR_RATIO:
        source.refuse("The measures are not in logits. Export them with UMEAN=0 and USCALE=1.")
    return gathering.finish({})
