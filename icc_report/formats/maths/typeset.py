"""Typeset formulas as pictures. Each is typeset only once for all the outputs of a command."""

from collections.abc import Iterable

from icc_report.formats.maths.formula import DrawnFormula, Piece
from icc_report.formats.maths.latex import warn_of_failure
from icc_report.support.processes import jobs

BATCH = 100  # this many formulas take about as long as starting a worker
FEWEST_FOR_WORKERS = 300


def typeset(latex: str, inline: bool = True) -> Piece:
    """Return the formula as a picture. If it cannot be typeset, warn the user and return it as typed."""
    if drawn := jobs.result(_draw, (latex, inline)):
        return drawn
    warn_of_failure(latex)
    return f"${latex}$"


def prefetch_formulas(formulas: Iterable[tuple[str, bool]], has_time: bool = False) -> None:
    """Start to typeset the formulas, each given as its LaTeX and whether it is inline.

    More than FEWEST_FOR_WORKERS go to worker processes. Fewer are typeset in this process before the function returns,
    if `has_time` is true.
    """
    distinct = list(dict.fromkeys(formulas))
    are_many = len(distinct) > FEWEST_FOR_WORKERS
    if has_time and not are_many:
        for task in distinct:
            jobs.result(_draw, task)
    else:
        jobs.start(_draw, distinct, batch=BATCH, is_large_job=are_many)


def failures(formulas: Iterable[str]) -> set[str]:
    """Return those of the inline formulas that cannot be typeset."""
    tasks = [(latex, True) for latex in formulas]
    with jobs.job_cache():
        prefetch_formulas(tasks)
        return {task[0] for task in tasks if jobs.result(_draw, task) is None}


def _draw(task: tuple[str, bool]) -> DrawnFormula | None:
    from icc_report.formats.maths.layout import lay_out

    latex, inline = task
    try:
        return lay_out(latex, inline)
    except Exception:  # ziamath raises many types, AssertionError among them
        return None
