"""Read and check the size and the resolution of a figure."""

import math
import re
from numbers import Real
from typing import NamedTuple

from icc_report.support.errors import IccReportError, quoted

MM = 1 / 25.4  # in inches, like every length of a figure
UNITS = {"in": 1.0, "cm": 10 * MM, "mm": MM}
LENGTH = r"(\d+\.?\d*|\.\d+) *(in|cm|mm)?"
SIZE = re.compile(rf"{LENGTH}(?: *[x×] *{LENGTH})?")
LONGEST_TEXT = 60
SHORTEST_SIDE, LONGEST_SIDE = 20, 1500  # mm
MIN_DPI, MAX_DPI = 50, 2400
MAX_PIXELS = 100_000_000  # a journal's page at 1,200 dpi; each takes four bytes of memory


class Size(NamedTuple):
    """A figure's width and height in inches. The height is None if only a width was given."""

    width: float
    height: float | None = None


def read_size(text: object) -> Size:
    """Parse a size such as "85mm" or "17x12cm". Raise an error if it is malformed or out of range."""
    match = None
    if isinstance(text, str) and len(text) <= LONGEST_TEXT:
        match = SIZE.fullmatch(text.strip().lower())
    if not match or not match[0].endswith(tuple(UNITS)):
        raise IccReportError(
            "A size is a width, or a width and a height, in mm, cm or in: 85mm, 17x12cm or 6.5x4in. "
            f"It cannot be {quoted(str(text))}."
        )
    width, width_unit, height, height_unit = match.groups()
    sides = [float(width) * UNITS[width_unit or height_unit]]
    if height:
        sides.append(float(height) * UNITS[height_unit])
    if not all(SHORTEST_SIDE * MM <= side <= LONGEST_SIDE * MM for side in sides):
        raise IccReportError(
            f"Each side of a figure must be from {SHORTEST_SIDE} to {LONGEST_SIDE:,} mm, not {quoted(match[0])}."
        )
    return Size(*sides)


def grid_size(count: int, max_columns: int, panel: tuple[float, float]) -> tuple[float, float]:
    """Return the width and height of a grid of `count` panels, each of the size `panel`."""
    columns = min(max_columns, count)
    return panel[0] * columns, panel[1] * math.ceil(count / columns)


def check_dpi(dpi: float) -> None:
    """Raise an error unless the dpi is a number in the allowed range."""
    if not isinstance(dpi, Real) or not MIN_DPI <= dpi <= MAX_DPI:
        raise IccReportError(f"The dpi must be a number from {MIN_DPI} to {MAX_DPI:,}, not {quoted(str(dpi))}.")


def pixels(width: float, height: float, dpi: float) -> tuple[int, int]:
    """Return a picture's width and height in pixels. Raise an error if it would have too many."""
    across, down = round(width * dpi), round(height * dpi)
    if across * down > MAX_PIXELS:
        raise IccReportError(
            f"The picture would have {across:,} × {down:,} pixels, and the limit is {MAX_PIXELS:,} in all. "
            "Lower the size or the dpi, or write .svg or .pdf."
        )
    return across, down
