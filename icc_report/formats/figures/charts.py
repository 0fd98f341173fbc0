"""A document's charts as SVG, each drawn once. Those that can be are drawn in workers, while the pages are made."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from icc_report.core.blocks import Chart
from icc_report.formats.templating.theme import Theme
from icc_report.support.processes import jobs

BATCH = 6
FEWEST_FOR_WORKERS = 24  # take about as long as two workers' start


class _Job(NamedTuple):
    draw: Callable[[Any], object]
    half: bool
    theme: tuple[tuple[str, str], ...]


def draw_ahead(charts: Iterable[Chart], theme: Theme) -> None:
    portable = [_job(chart, theme) for chart in charts if chart.portable]
    jobs.start(_draw, portable, batch=BATCH, is_much=len(portable) > FEWEST_FOR_WORKERS)


def svg_of(chart: Chart, theme: Theme) -> bytes:
    return jobs.result(_draw, _job(chart, theme))


def _job(chart: Chart, theme: Theme) -> _Job:
    return _Job(chart.draw, chart.half, tuple(theme.items()))


def _draw(job: _Job) -> bytes:
    from icc_report.formats.figures.matplotlib_setup import report_svg

    return report_svg(Chart("", job.draw, half=job.half), dict(job.theme))
