"""Draw each chart of a document as SVG, only once. Worker processes may draw them while the pages are written."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from icc_report.core.blocks import Chart
from icc_report.formats.templating.theme import Theme
from icc_report.support.processes import jobs

BATCH = 6
FEWEST_FOR_WORKERS = 24  # this many charts take about as long as starting two workers


class _Job(NamedTuple):
    """Everything that is needed to draw a chart, in a form that can be hashed and sent to a worker."""

    draw: Callable[[Any], object]
    half: bool
    theme: tuple[tuple[str, str], ...]


def prefetch_charts(charts: Iterable[Chart], theme: Theme) -> None:
    """Start to draw the charts that can be sent to a worker."""
    portable = [_job(chart, theme) for chart in charts if chart.portable]
    jobs.start(_draw, portable, batch=BATCH, is_large_job=len(portable) > FEWEST_FOR_WORKERS)


def svg_of(chart: Chart, theme: Theme) -> bytes:
    """Return a chart as SVG. Draw it now, unless it has been drawn already or a worker process is drawing it."""
    return jobs.result(_draw, _job(chart, theme))


def _job(chart: Chart, theme: Theme) -> _Job:
    return _Job(chart.draw, chart.half, tuple(theme.items()))


def _draw(job: _Job) -> bytes:
    from icc_report.formats.figures.matplotlib_setup import report_svg

    return report_svg(Chart("", job.draw, half=job.half), dict(job.theme))
