"""Find the header row of a plain table, which is a table that no known tool wrote."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from icc_report.core.responses.source import ResponseSource
from icc_report.support.tables.read import Row, whole_numbers
from icc_report.support.text import fold, to_number

DEPTH = 4  # how many well-filled rows are tried as the header, since a key or the maximums may be above it


def header_row(source: ResponseSource) -> Row:
    """Return the table's header row, or a row of empty cells if the table has no header.

    An empty or repeated name in the header is completed with the text in the rows above it.
    """
    head = source.head
    if source.path is None and not source.options.transpose:
        return head[0]
    widest = max(len(_filled(row)) for row in head)
    full = [row for row in head if len(_filled(row)) >= max(widest / 2, min(widest, 2))]
    header = (
        _stated_header(source)
        if "header" in source.options.rows
        else _row_with_known_ids(source) or _header_by_shape(full)
    )
    if header is None:
        return Row(full[0].line - 1, [""] * max(len(row.cells) for row in full))
    below = [row for row in full if row.line > header.line]
    if below and all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in below):
        return Row(header.line, ["", *header.cells])  # R writes no header above the row names
    return _completed(header, [row for row in head if row.line < header.line])


def _stated_header(source: ResponseSource) -> Row | None:
    """Return the row that --row header names, or None for --row header=0."""
    header = source.header(any)
    if header is None and source.options.rows["header"] != (0,):
        source.refuse(
            "--row header must name one of the first 30 rows that are not empty, or be 0 if the table has no header."
        )
    return header


def _row_with_known_ids(source: ResponseSource) -> Row | None:
    """Return the row that contains the most item ids of the user's bank or key file.

    Return None if no row contains over half of those ids.
    """
    known, rows = set(map(fold, source.known)), source.head
    counts = [len(known.intersection(whole_numbers(list(map(fold, set(row.cells)))))) for row in rows]
    return rows[counts.index(max(counts))] if max(counts) > len(known) / 2 else None


def _header_by_shape(full: Sequence[Row]) -> Row | None:
    """Return the row that looks most like a header, or None if every row looks like a person's answers.

    The candidates are the first few rows for which `is_unlike_people` is true. The first candidate that has nearly as
    many different cells as any other candidate is chosen. If the next candidate fills several of its empty cells, as
    happens below merged cells, that next candidate is chosen instead.
    """
    unlike = [row for i, row in enumerate(full[:DEPTH]) if is_unlike_people(row, full[i + 1 :])]
    names = {row.line: len(set(_filled(row))) for row in unlike}
    header = next((row for row in unlike if names[row.line] >= max(0.75 * max(names.values()), 2)), None)
    following = next((row for row in unlike if header and row.line > header.line), None)
    if header and following and _is_second_header_row(header, following):
        return following
    return header or next(iter(unlike), None)


def _is_second_header_row(header: Row, following: Row) -> bool:
    """Return whether a row is the second line of a header, which names the columns under merged cells."""
    pairs = zip(header.cells, following.cells, strict=False)
    return sum(bool(lower.strip()) and not upper.strip() for upper, lower in pairs) > 1


def is_unlike_people(row: Row, below: Sequence[Row]) -> bool:
    """Return whether a row looks like a header and not like a person's answers.

    That is so if the row has rising numbers, such as 1, 2, 3, or mostly words that the rows in `below` do not have.
    """
    filled = _filled(row)
    numbers = [number for cell in filled if (number := to_number(cell)) is not None]
    if len(numbers) > max(len(filled) / 2, 2) and all(low < high for low, high in pairwise(numbers)):
        return True
    others = [other.cells for other in below if other.cells != row.cells]
    words = [(i, cell.strip()) for i, cell in enumerate(row.cells) if cell.strip() and to_number(cell) is None]
    texts = {cell.strip() for cell in set().union(*others)}
    own = [text for i, text in words if text not in texts or (len(text) > 1 and not _is_in_column(text, i, others))]
    return len(own) >= len(filled) / 2 and (len(set(own)) > 1 or len(filled) == 1)


def _is_in_column(text: str, index: int, rows: Sequence[Sequence[str]]) -> bool:
    return any(index < len(cells) and cells[index].strip() == text for cells in rows)


def _completed(header: Row, above: Sequence[Row]) -> Row:
    """Return the header row with each empty or repeated name completed by the text in the rows above it.

    For example, two columns named "Score" below the merged cells "Q1" and "Q2" become "Q1 Score" and "Q2 Score".
    """
    own = [cell.strip() for cell in header.cells]
    titles = [row.cells[: len(own)] + [""] * (len(own) - len(row.cells)) for row in above if len(_filled(row)) > 1]
    if not titles:
        return header
    merged = [cell.strip() for cell in titles[-1]]
    for i in range(1, len(merged)):  # a merged cell spans to the right
        merged[i] = merged[i] or merged[i - 1]
    counts = Counter(own)
    names = []
    for i, name in enumerate(own):
        if not name:
            name = next((title[i] for title in reversed(titles) if title[i].strip()), "")
        elif counts[name] > 1:
            name = f"{merged[i]} {name}"
        names.append(name)
    return Row(header.line, names)


def _filled(row: Row) -> list[str]:
    """Return a row's cells that are not empty, without surrounding spaces."""
    return list(filter(None, map(str.strip, row.cells)))
