"""Import BILOG-MG's .PAR file, which has four header lines and then one fixed-width line for each item."""

import re

from icc_report import Imported, Source
from icc_report.builtin.importers.collector import Collector, RowError
from icc_report.builtin.importers.programs.text_files import (
    estimates,
    fixed_width_numbers,
    require_constant,
    text_lines,
)

COUNTS = re.compile(r" *(\d{1,4}) +(\d{1,5}) *")  # the numbers of subtests and of items
HEADER_LINES = 4
NAME, SUBTEST = slice(0, 8), slice(8, 16)  # ten numbers follow
SHORTEST_LINE = 116
ROUNDING = 1e-3  # comfortably more than the rounding error of the printed parameters


def recognizes(source: Source) -> bool:
    """Return whether the file starts like a BILOG-MG .PAR file."""
    head = text_lines(source, HEADER_LINES + 1)
    if len(head) <= HEADER_LINES:
        return False
    counts, subtest_sizes, first_item = head[2:]
    has_header = bool(COUNTS.fullmatch(counts)) and subtest_sizes.replace(" ", "").isdecimal()
    return has_header and len(first_item) >= SHORTEST_LINE


def read(source: Source) -> Imported:
    """Return the items in the file. The user must give D, because the file does not record it."""
    if not recognizes(source):
        source.refuse("This is not a BILOG-MG .PAR file as the program writes it, with its four header lines.")
    require_constant(source, "BILOG-MG", "it is 1.7 unless the command file says LOGISTIC")
    text = text_lines(source)
    subtests, total = map(int, text[2].split())
    rows = [(line, row) for line, row in enumerate(text[HEADER_LINES:], HEADER_LINES + 1) if row.strip()]
    if len(rows) != total:
        source.refuse(f"The header counts {total} items, but {len(rows)} lines follow. Export the file again.", 3)
    collector = Collector(source, "BILOG-MG parameters: a is the slope, b the threshold and c the asymptote.")
    for line, row in rows:
        name = row[NAME].strip()
        with collector.row(line, name):
            intercept, _, a, a_se, b, b_se, _, _, c, c_se = fixed_width_numbers(row, SUBTEST.stop, count=10)
            if len(row) < SHORTEST_LINE or abs(intercept + a * b) > ROUNDING * (1 + abs(a) + abs(b)):
                raise RowError(
                    "The line is cut short or shifted: its intercept is not -slope × threshold. Export the file again."
                )
            scale = row[SUBTEST].strip() if subtests > 1 else ""
            collector.add(line, {"id": name, "scale": scale, **estimates(a=(a, a_se), b=(b, b_se), c=(c, c_se))})
    return collector.finish({})
