"""Knowing a tool's table by its header, and its quiz by the file's name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from markupsafe import Markup

from icc_report import ResponseImporter, ResponseSource
from icc_report.internal import LaidOut, find_rows, without
from icc_report.toolkit import Frame, to_number

MARKUP = re.compile(r"</\w+>|<br ?/?>|<img ")
DOWNLOADED_AGAIN = r"(?: ?\(\d+\))?"  # a browser adds (1) to the name


def importer_by_header(
    name: str, is_header: Callable[[Sequence[str]], bool], lay_out: Callable[[ResponseSource, Frame], LaidOut]
) -> ResponseImporter:
    """Return a tool's importer. `lay_out` is given the table without its rows of totals and the like."""

    def recognizes(source: ResponseSource) -> bool:
        return source.header(is_header) is not None

    def read(source: ResponseSource) -> LaidOut:
        header = source.header(is_header)
        assert header
        table = with_blanks_restored(source.frame(header))
        rows = find_rows(source, table)
        people, layout = lay_out(source, without(table, rows))
        return LaidOut(people, replace(layout, rows={**rows, **layout.rows}))

    return ResponseImporter(name, recognizes, read)


def with_blanks_restored(frame: Frame) -> Frame:
    """Return the table with an empty cell for each NA, if R has saved it. Otherwise NA may be an answer."""
    with_na = [at for at, cells in enumerate(frame.columns) if "NA" in cells.counts]
    if not any(frame[at].share(lambda text: text == "NA" or to_number(text) is not None) > 0.9 for at in with_na):
        return frame
    return frame.with_columns({at: frame[at].map(lambda text: "" if text == "NA" else text) for at in with_na})


def without_markup(text: str) -> str:
    """Return the words of some HTML. A text that is nothing but markup, such as a picture, stays as it is."""
    if not MARKUP.search(text):
        return text
    return Markup(text).striptags() or text


def with_repeats_restored(frame: Frame) -> Frame:
    """pandas calls the second column of a name 'name.1', and the third 'name.2'."""
    filled = [name for name in frame.header if name]
    if len(set(filled)) < len(filled):  # pandas would have left no repeats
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
    """`pattern` is the file's name as the tool gives it, with the title as its group."""
    if source.path is None:
        return ""
    found = re.fullmatch(pattern + DOWNLOADED_AGAIN, source.path.stem, re.IGNORECASE)
    return found[1].replace("_", " ").strip() if found else ""
