"""Knowing a tool's table by its header, and its quiz by the file's name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from icc_report import Export, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.summary_rows import without_summary_rows
from icc_report.toolkit import Frame

DOWNLOADED_AGAIN = r"(?: ?\(\d+\))?"  # a browser adds (1) to the name


def importer_by_header(
    name: str, is_header: Callable[[Sequence[str]], bool], read_frame: Callable[[ResponseSource, Frame], Export]
) -> ResponseImporter:
    def recognizes(source: ResponseSource) -> bool:
        return source.header(is_header) is not None

    def read(source: ResponseSource) -> Export:
        header = source.header(is_header)
        assert header
        return read_frame(source, without_summary_rows(source, source.frame(header)))

    return ResponseImporter(name, recognizes, read)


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
