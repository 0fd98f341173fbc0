"""BILOG-MG's .PAR file: four header lines, then a fixed-width line an item."""

import re

from icc_report import Imported, Source
from icc_report.builtin.importers.collector import Collector, RowError
from icc_report.builtin.importers.programs.fixed_width import columns, estimates, lines, require_constant

COUNTS = re.compile(r" *(\d{1,4}) +(\d{1,5}) *")  # subtests and items


def recognizes(source: Source) -> bool:
    head = lines(source, 5)
    return (
        len(head) == 5
        and bool(COUNTS.fullmatch(head[2]))
        and head[3].replace(" ", "").isdecimal()
        and len(head[4]) > 115
    )


def read(source: Source) -> Imported:
    if not recognizes(source):
        source.refuse("This is not a BILOG-MG .PAR file as the program writes it, with its four header lines.")
    require_constant(source, "BILOG-MG", "it is 1.7 unless the command file says LOGISTIC")
    text = lines(source)
    subtests, total = map(int, text[2].split())
    rows = [(line, row) for line, row in enumerate(text[4:], 5) if row.strip()]
    if len(rows) != total:
        source.refuse(f"The header counts {total} items, but {len(rows)} lines follow. Export the file again.", 3)
    collector = Collector(source, "BILOG-MG parameters: a is the slope, b the threshold and c the asymptote.")
    for line, row in rows:
        with collector.row(line, name := row[:8].strip()):
            intercept, _, a, a_se, b, b_se, _, _, c, c_se = columns(row, 16, 10)
            if len(row) < 116 or abs(intercept + a * b) > 1e-3 * (1 + abs(a) + abs(b)):
                raise RowError("The line is cut short or shifted: its intercept is not -slope × threshold.")
            scale = row[8:16].strip() if subtests > 1 else ""
            collector.add(line, {"id": name, "scale": scale, **estimates(a=(a, a_se), b=(b, b_se), c=(c, c_se))})
    return collector.finish({})
