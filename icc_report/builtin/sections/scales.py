"""Build the chapter on the scales, with each scale's charts and tables."""

from icc_report import Analysis, Block, Chapter, Chart, Number, Paragraph, Population, ScaleAnalysis, Table, Topic
from icc_report.builtin.sections.scale_charts import scale_charts
from icc_report.builtin.sections.scores import cut_sentences
from icc_report.internal import Units, share_of
from icc_report.toolkit import (
    _,
    compact,
    decimal,
    describe_precision,
    describe_quality,
    describe_sample,
    describe_weakness,
    information_label,
    information_unit,
    percent,
    scale_title,
    sentences,
    standard_error,
)

# The charts of a report with responses, in order of preference.
TEST_CHARTS = ("scores", "information", "item-map")
POOL_CHARTS = ("item-map", "discrimination")  # the chapter on the forms has the information of each form


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter on the scales, with a subsection for each scale that is not retired."""
    several = len(analysis.scales) > 1
    topics = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.is_retired:
            continue
        with analysis.use_language(scale.scale):
            parts = ["" if scale.tests_taken else describe_precision(scale), describe_sample(scale)]
            if several:  # with one scale, these sentences are in the summary
                parts = [describe_quality(scale), describe_weakness(scale), *parts]
            blocks: list[Block] = [Paragraph(sentences(parts), "intro")] if any(parts) else []
            anchor = f"scale-{number}"
            charts = scale_charts(scale, analysis, anchor)
            blocks += _main_charts(charts, scale, anchor) if scale.observed else charts
            blocks += _tables(scale, analysis)
            if not scale.needs_conversion:  # otherwise these sentences are above the conversion table
                blocks += cut_sentences(scale)
            topics.append(Topic(scale_title(scale) if several else scale.scale.name, blocks, anchor))
    return Chapter("scales", _("The scales") if several else _("The scale"), topics)


def every_chart(analysis: Analysis) -> list[Chart]:
    """Return each scale's charts, whether or not the report shows them."""
    numbered = enumerate(analysis.scales, 1)
    return [chart for number, scale in numbered for chart in scale_charts(scale, analysis, f"scale-{number}")]


def _main_charts(charts: list[Chart], scale: ScaleAnalysis, anchor: str) -> list[Chart]:
    """Return the charts for a report with responses: the first two of TEST_CHARTS or POOL_CHARTS that exist."""
    by_name = {chart.name.removeprefix(f"{anchor}-"): chart for chart in charts}
    wanted = POOL_CHARTS if scale.tests_taken else TEST_CHARTS
    return [by_name[name] for name in wanted if name in by_name][:2]


def _tables(scale: ScaleAnalysis, analysis: Analysis) -> list[Table]:
    """Return the tables for which this scale has data."""
    tables = [] if scale.observed else [_along_the_scale(scale)]
    if scale.cuts and not scale.is_part:
        tables.append(_at_cut_scores(scale))
    if scale.topics:
        tables.append(_by_topic(scale))
    if statistics := _statistics(scale, analysis):
        tables.append(statistics)
    return tables


def _along_the_scale(scale: ScaleAnalysis) -> Table:
    """Return the table of information, standard error and expected score at round values of θ."""
    population = scale.scale.population
    information = [point.information * information_unit(population) for point in scale.at_ticks]
    errors = [point.standard_error for point in scale.at_ticks]
    rows: list[list[str | Number]] = [
        [information_label(_("Information"), population), *(Number(compact(value), value) for value in information)],
        [_("Standard error"), *(Number(standard_error(value, population), value) for value in errors)],
    ]
    if scale.scale.reported:
        units = Units(scale.scale)
        rows[1:] = [
            [units.name, *map(units.at, population.ticks)],
            [_("Standard error ({units})", units=units.name), *map(units.error, errors)],
        ]
    if scale.expected_score is not None:
        scores = [point.expected_score for point in scale.at_ticks]
        rows.append([_score_heading(scale), *(Number(decimal(value, 1), value) for value in scores)])
    return Table(["θ", *population.tick_labels], rows, _("Along the scale"))


def _score_heading(scale: ScaleAnalysis) -> str:
    return _("Expected score, of {maximum}", maximum=f"{scale.maximum_score:,}")


def _at_cut_scores(scale: ScaleAnalysis) -> Table:
    """Return the table of the cut scores. If people took forms, the totals are in the chapter on the forms instead."""
    units, rates = Units(scale.scale), scale.pass_rates
    rows = []
    for name in scale.cuts:
        point, share = scale.at_cut(name), scale.share_above(name)
        cells: dict[str, str | Number] = {_("Cut score"): name}
        if rates and any(rates.everyone.at_level):
            reached = rates.reached(name)
            cells[_("Observed at or above")] = f"{reached.passed:,}\xa0({share_of(reached.passed, reached.n)})"
        cells[units.name] = units.at(point.theta)
        error = _("Standard error on the forms") if scale.tests_taken else _("Standard error")
        cells[error] = units.error(point.standard_error)
        if not scale.tests_taken:
            cells[_score_heading(scale)] = Number(decimal(point.expected_score, 1), point.expected_score)
        cells[_("Predicted share with true θ at or above")] = Number(percent(share), share)
        rows.append(cells)
    return Table(list(rows[0]), [list(cells.values()) for cells in rows], _("At the cut scores"))


def _by_topic(scale: ScaleAnalysis) -> Table:
    """Return the table with a row for each topic of the scale."""
    head = [
        _("Topic"),
        _("Items"),
        _("Median discrimination"),
        _("Median difficulty"),
        _("Mean expected"),
        _("To review"),
    ]
    rows: list[list[str | Number | float | None]] = [
        [
            topic.name or _("No topic"),
            topic.item_count,
            Number(decimal(topic.median_discrimination), topic.median_discrimination),
            _in_theta(topic.median_difficulty, scale.scale.population),
            None if topic.mean_expected is None else Number(percent(topic.mean_expected / 100), topic.mean_expected),
            topic.to_review,
        ]
        for topic in scale.topics
    ]
    return Table(head, rows, _("By topic"))


def _in_theta(z: float | None, population: Population) -> Number | None:
    """Return the cell for the θ that lies `z` SDs from the population's mean."""
    return None if z is None else Number(population.show(population.theta(z)), population.theta(z))


def _statistics(scale: ScaleAnalysis, analysis: Analysis) -> Table | None:
    """Return the table of the scale statistics whose `places` include "card", or None if there are none."""
    if scale.evidence is None:
        return None
    shown = [each for each in analysis.registry.scale_statistics.values() if "card" in each.places]
    rows = [[each.heading, each.printed(scale.evidence[each.name])] for each in shown]
    return Table([_("Statistic"), _("Value")], rows, _("From the responses")) if rows else None
