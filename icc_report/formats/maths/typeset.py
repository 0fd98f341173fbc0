"""A formula as a picture, typeset once for all of a command's outputs."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from icc_report.formats.maths.latex import complain
from icc_report.support import jobs

EM = 20 / 1.08  # the maths font runs small beside a sans-serif
BATCH = 100  # formulas that take about as long as starting a worker
FEWEST_FOR_WORKERS = 300
USE = re.compile(r'<use href="#([^"]+)" x="([^"]+)" y="([^"]+)"')


class DrawnFormula(NamedTuple):
    latex: str
    view_box: str
    content: str  # which uses the outlines
    outlines: Mapping[str, str]

    @property
    def ems(self) -> tuple[float, float, float]:
        """Its width, its height, and its depth below the baseline."""
        _left, top, width, height = map(float, self.view_box.split())
        return width / EM, height / EM, (top + height) / EM

    @property
    def svg(self) -> bytes:
        """As a file of its own. WeasyPrint draws a path sooner than a reference to one."""
        *_corner, width, height = self.view_box.split()
        paths = USE.sub(
            lambda use: f'<path transform="translate({use[2]} {use[3]})" d="{self.outlines[use[1]]}"', self.content
        )
        size = f'width="{width}" height="{height}" viewBox="{self.view_box}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{paths}</svg>'.encode()


Piece = str | DrawnFormula  # a string is plain text, unless it is Markup


def typeset(latex: str, inline: bool = True) -> Piece:
    """The formula as a picture, or as typed if it cannot be typeset."""
    if drawn := jobs.result(_draw, (latex, inline)):
        return drawn
    complain(latex)
    return f"${latex}$"


def typeset_ahead(formulas: Iterable[tuple[str, bool]]) -> None:
    """Each is its LaTeX and whether it is inline. Many are quicker on all cores."""
    distinct = list(dict.fromkeys(formulas))
    jobs.start(_draw, distinct, batch=BATCH, is_much=len(distinct) > FEWEST_FOR_WORKERS)


def typeset_now(formulas: Collection[tuple[str, bool]]) -> None:
    if len(set(formulas)) > FEWEST_FOR_WORKERS:
        typeset_ahead(formulas)
    for task in formulas:
        jobs.result(_draw, task)


def failures(formulas: Iterable[str]) -> set[str]:
    """Those of many inline formulas that cannot be typeset."""
    tasks = [(latex, True) for latex in formulas]
    with jobs.remembering():
        typeset_ahead(tasks)
        return {task[0] for task in tasks if jobs.result(_draw, task) is None}


def _draw(task: tuple[str, bool]) -> DrawnFormula | None:
    from icc_report.formats.maths.layout import lay_out

    latex, inline = task
    try:
        return DrawnFormula(latex, *lay_out(latex, inline))
    except Exception:  # ziamath raises many types, AssertionError among them
        return None
