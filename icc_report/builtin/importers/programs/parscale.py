"""Import PARSCALE's .PAR file, in which each block of items is followed by their shared category parameters."""

import re
from collections.abc import Iterator

from icc_report import Imported, Source
from icc_report.builtin.importers.collector import Collector, Fields, RowError, number, round_noise
from icc_report.builtin.importers.programs.text_files import (
    FIELD_WIDTH,
    estimates,
    fixed_width_numbers,
    require_constant,
    text_lines,
)

HEADER = re.compile(r".{8}" + r"([ \d]{4}\d)" * 5 + " *")  # name, blocks, items, model code and two more
GRADED_LOGISTIC = 3
CATEGORIES, NAME = slice(8, 13), slice(13, 17)  # of an item's line; six numbers follow
SHORTEST_LINE = 77


def recognizes(source: Source) -> bool:
    """Return whether the file starts like a PARSCALE .PAR file."""
    head = text_lines(source, 4)
    return len(head) == 4 and bool(HEADER.fullmatch(head[2])) and head[3].replace(" ", "").isdecimal()


def read(source: Source) -> Imported:
    """Return the items in the file. Only the graded logistic model is supported, and the user must give D."""
    if not recognizes(source):
        source.refuse("This is not a PARSCALE .PAR file as the program writes it, with its two title lines.")
    text = text_lines(source)
    header_fields = HEADER.findall(text[2])[0]
    blocks, total, code = [int(field.split()[-1]) for field in header_fields[:3]]
    if code != GRADED_LOGISTIC:
        source.refuse(f"PARSCALE's model code {code} is not supported; only 3, graded logistic, is. Use a table.", 3)
    require_constant(source, "PARSCALE", "see the run's command file or its output")
    rows = ((line, row) for line, row in enumerate(text[3:], 4) if row.strip())
    collector = Collector(source, "PARSCALE parameters, graded: threshold = location - category parameter.")
    try:
        sizes: list[int] = []
        while len(sizes) < blocks:
            sizes += map(int, next(rows)[1].split())
        next(rows)  # the group's name
        for size in sizes:
            _read_block(rows, size, collector)
    except (StopIteration, ValueError):
        source.refuse("The file ends before its last block, or its list of blocks is damaged. Export it again.")
    if sum(sizes) != total or next(rows, None):
        source.refuse("PARSCALE files with several groups or tests are not supported. Use a table.")
    return collector.finish({})


def _read_block(rows: Iterator[tuple[int, str]], size: int, collector: Collector) -> None:
    """Read the next `size` items and their two lines of category parameters, and add them to `collector`."""
    items = [next(rows) for _ in range(size)]
    _, offsets = next(rows)
    _, errors = next(rows)
    offset_count = len(offsets.rstrip()) // FIELD_WIDTH
    for line, row in items:
        name = row[NAME].strip()
        with collector.row(line, name):
            steps = number(row[CATEGORIES], "The number of categories") - 1
            if not 1 <= steps < offset_count or len(row.rstrip()) < SHORTEST_LINE:
                raise RowError("The line, or its block's line of categories, is cut short. Export the file again.")
            item = _item(
                fixed_width_numbers(row, NAME.stop, 6),
                fixed_width_numbers(offsets, 0, int(steps)),
                fixed_width_numbers(errors, 0, int(steps)),
            )
            collector.add(line, {"id": name, **item})


def _item(values: list[float], offsets: list[float], errors: list[float]) -> Fields:
    """Return an item's parameters from the numbers on its line and its block's category parameters.

    `values` has the slope, location and guessing, each followed by its standard error. `offsets` has the category
    parameters, and `errors` their standard errors. Each threshold is the location minus a category parameter.
    """
    a, a_se, location, location_se, c, c_se = values
    thresholds = [round_noise(location - offset) for offset in offsets]
    if len(thresholds) == 1:
        return estimates(a=(a, a_se), b=(thresholds[0], location_se), c=(c, c_se))
    # The standard error of a threshold would need a covariance that is not in the file.
    meta = {"SE of location": location_se, "SE of offsets": errors}
    return estimates(a=(a, a_se), c=(c, c_se)) | {"thresholds": thresholds, "meta": meta}
