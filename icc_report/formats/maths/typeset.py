"""A formula as a picture, typeset once for all of a command's outputs."""

from collections.abc import Iterable

from icc_report.formats.maths.formula import DrawnFormula, Piece
from icc_report.formats.maths.latex import complain
from icc_report.support.processes import jobs

BATCH = 100  # formulas that take about as long as starting a worker
FEWEST_FOR_WORKERS = 300


def typeset(latex: str, inline: bool = True) -> Piece:
    """The formula as a picture, or as typed if it cannot be typeset."""
    if drawn := jobs.result(_draw, (latex, inline)):
        return drawn
    complain(latex)
    return f"${latex}$"


def typeset_ahead(formulas: Iterable[tuple[str, bool]], has_time: bool = False) -> None:
    """Each is its LaTeX and whether it is inline. Many go to workers; a few are done here, if the caller `has_time`."""
    distinct = list(dict.fromkeys(formulas))
    are_many = len(distinct) > FEWEST_FOR_WORKERS
    if has_time and not are_many:
        for task in distinct:
            jobs.result(_draw, task)
    else:
        jobs.start(_draw, distinct, batch=BATCH, is_much=are_many)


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
        return lay_out(latex, inline)
    except Exception:  # ziamath raises many types, AssertionError among them
        return None
