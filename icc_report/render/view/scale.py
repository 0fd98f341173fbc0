"""One scale's section: its charts and tables."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import NamedTuple

from icc_report.analysis.results import ItemAnalysis, ScaleAnalysis
from icc_report.irt.grid import TABLE
from icc_report.language import NOTHING, _, decimal, percent
from icc_report.render.view import numbers
from icc_report.render.view.table import Table


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    svg: bytes


class ScaleView(NamedTuple):
    title: str  # empty for the only scale of a bank, if it has no name
    anchor: str
    text: str
    charts: list[Chart]
    tables: list[Table]


def scale_tables(scale: ScaleAnalysis) -> list[Table]:
    tables = [_along_the_scale(scale)]
    if scale.cuts:
        tables.append(_at_cut_scores(scale))
    if any(result.item.topic for result in scale.items):
        tables.append(_by_topic(scale.items))
    return tables


def _along_the_scale(scale: ScaleAnalysis) -> Table:
    population = scale.scale.population
    information = scale.information[TABLE] * numbers.information_unit(population)
    rows = [
        [numbers.information_label(_("Information"), population), *map(numbers.compact, information)],
        [_("Standard error"), *(numbers.error(value, population) for value in scale.standard_error[TABLE])],
    ]
    if scale.expected_score is not None:
        rows.append([_score_heading(scale), *(decimal(value, 1) for value in scale.expected_score[TABLE])])
    return Table(_("Along the scale"), ["θ", *(population.tick(z) for z in range(-3, 4))], rows)


def _score_heading(scale: ScaleAnalysis) -> str:
    return _("Expected score, of {maximum}", maximum=f"{scale.maximum_score:,}")


def _at_cut_scores(scale: ScaleAnalysis) -> Table:
    population = scale.scale.population
    head = [_("Cut score"), "θ", _("Standard error"), _score_heading(scale), _("Population at or above")]
    rows = [
        [
            name,
            population.show(point.theta),
            numbers.error(point.standard_error, population),
            decimal(point.expected_score, 1),
            percent(1 - population.share_below(point.theta)),
        ]
        for name, point in scale.cuts.items()
    ]
    return Table(_("At the cut scores"), head, rows)


def _by_topic(results: Sequence[ItemAnalysis]) -> Table:
    topics: dict[str, list[ItemAnalysis]] = {}
    for result in results:
        topics.setdefault(result.item.topic, []).append(result)
    head = [
        _("Topic"),
        _("Items"),
        _("Median discrimination"),
        _("Median difficulty"),
        _("Mean expected"),
        _("To review"),
    ]
    rows = []
    for topic, members in topics.items():
        shares = [
            result.curves.expected_percent / 100 for result in members if result.curves.expected_percent is not None
        ]
        rows.append(
            [
                topic or _("No topic"),
                f"{len(members):,}",
                _median(members, "discrimination"),
                _median(members, "difficulty"),
                percent(fmean(shares)) if shares else NOTHING,
                f"{sum(result.needs_review for result in members):,}",
            ]
        )
    return Table(_("By topic"), head, rows)


def _median(results: Iterable[ItemAnalysis], name: str) -> str:
    verdicts = (result.verdicts.get(name) for result in results)
    values = [verdict.number for verdict in verdicts if verdict and verdict.number is not None]
    return decimal(median(values) if values else None)
