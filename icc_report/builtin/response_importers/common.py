"""Helpers for importing the files that quiz and survey tools export.

They find the header, undo changes made by R and pandas, and take a quiz's title from the file's name.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from markupsafe import Markup

from icc_report import ResponseImporter, ResponseSource
from icc_report.internal import TableWithLayout, find_rows, without_rows
from icc_report.toolkit import Frame, to_number

MARKUP = re.compile(r"</\w+>|<br ?/?>|<img ")
DOWNLOADED_AGAIN = r"(?: ?\(\d+\))?"  # a browser adds (1) to the name


def importer_by_header(
    name: str, is_header: Callable[[Sequence[str]], bool], lay_out: Callable[[ResponseSource, Frame], TableWithLayout]
) -> ResponseImporter:
    """Return an importer for the files that have a header row for which `is_header` is true.

    The importer first removes the rows that are not people, such as rows of averages. It then calls `lay_out` with the
    remaining table, to get the role of each row and column.
    """

    def recognizes(source: ResponseSource) -> bool:
        return source.header(is_header) is not None

    def read(source: ResponseSource) -> TableWithLayout:
        header = source.header(is_header)
        assert header
        table = with_blanks_restored(source.frame(header))
        rows = find_rows(source, table)
        people, layout = lay_out(source, without_rows(table, rows))
        return TableWithLayout(people, replace(layout, rows={**rows, **layout.rows}))

    return ResponseImporter(name, recognizes, read)


def with_blanks_restored(frame: Frame) -> Frame:
    """Return the table with each NA as an empty cell, if the file seems to have been saved by R.

    R writes NA for an empty cell. The file is taken to be from R if a column of numbers has NA. In any other file, NA
    may be a real answer, and is kept.
    """
    with_na = [index for index, cells in enumerate(frame.columns) if "NA" in cells.counts]
    if not any(frame[index].share(lambda text: text == "NA" or to_number(text) is not None) > 0.9 for index in with_na):
        return frame
    return frame.with_columns({index: frame[index].map(lambda text: "" if text == "NA" else text) for index in with_na})


def without_markup(text: str) -> str:
    """Return a text without its HTML tags. If no text would remain, as for a picture, the HTML is returned."""
    if not MARKUP.search(text):
        return text
    return Markup(text).striptags() or text


def with_repeats_restored(frame: Frame) -> Frame:
    """Return the table with its repeated headers as they were before pandas renamed them.

    pandas renames the second 'name' to 'name.1', and the third to 'name.2'.
    """
    filled = [name for name in frame.header if name]
    if len(set(filled)) < len(filled):  # so pandas did not save this file
        return frame
    seen: Counter[str] = Counter()
    header = []
    for name in frame.header:
        original, _, copy = name.rpartition(".")
        if original in seen and copy == str(seen[original]):
            name = original
        seen[name] += 1
        header.append(name)
    return replace(frame, header=header)


def title_from_name(source: ResponseSource, pattern: str) -> str:
    """Return the quiz's title from the name of the file, or an empty text.

    `pattern` is a regular expression for the name that the quiz tool gives its files, and its first group is the title.
    With the pattern "(.+)_scores", the file Week_3_scores.csv gives "Week 3".
    """
    if source.path is None:
        return ""
    found = re.fullmatch(pattern + DOWNLOADED_AGAIN, source.path.stem, re.IGNORECASE)
    return found[1].replace("_", " ").strip() if found else ""
