"""The chapter on the scales: each one's charts and tables."""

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

OF_A_TEST = ("scores", "information", "item-map")
OF_A_POOL = ("item-map", "discrimination")  # the chapter on the forms has the curves of what people took


def chapter(analysis: Analysis) -> Chapter:
    several = len(analysis.scales) > 1
    topics = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.is_retired:
            continue
        with analysis.speaking(scale.scale):
            said = ["" if scale.tests_taken else describe_precision(scale), describe_sample(scale)]
            if several:  # the opening gives the verdict on an only scale
                said = [describe_quality(scale), describe_weakness(scale), *said]
            blocks: list[Block] = [Paragraph(sentences(said), "intro")] if any(said) else []
            anchor = f"scale-{number}"
            charts = scale_charts(scale, analysis, anchor)
            blocks += _two_of(charts, scale, anchor) if scale.observed else charts
            blocks += _tables(scale, analysis)
            if not scale.needs_conversion:  # or else they stand above the table of totals
                blocks += cut_sentences(scale)
            topics.append(Topic(scale_title(scale) if several else scale.scale.name, blocks, anchor))
    return Chapter("scales", _("The scales") if several else _("The scale"), topics)


def every_chart(analysis: Analysis) -> list[Chart]:
    """Return each scale's charts, whether or not the report shows them."""
    numbered = enumerate(analysis.scales, 1)
    return [chart for number, scale in numbered for chart in scale_charts(scale, analysis, f"scale-{number}")]


def _two_of(charts: list[Chart], scale: ScaleAnalysis, anchor: str) -> list[Chart]:
    """Return the two charts that matter most to a reader who has responses."""
    by_name = {chart.name.removeprefix(f"{anchor}-"): chart for chart in charts}
    wanted = OF_A_POOL if scale.tests_taken else OF_A_TEST
    return [by_name[name] for name in wanted if name in by_name][:2]


def _tables(scale: ScaleAnalysis, analysis: Analysis) -> list[Table]:
    tables = [] if scale.observed else [_along_the_scale(scale)]
    if scale.cuts and not scale.is_part:
        tables.append(_at_cut_scores(scale))
    if scale.topics:
        tables.append(_by_topic(scale))
    if statistics := _statistics(scale, analysis):
        tables.append(statistics)
    return tables


def _along_the_scale(scale: ScaleAnalysis) -> Table:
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
            [units.name, *map(units.place, population.ticks)],
            [_("Standard error ({units})", units=units.name), *map(units.error, errors)],
        ]
    if scale.expected_score is not None:
        scores = [point.expected_score for point in scale.at_ticks]
        rows.append([_score_heading(scale), *(Number(decimal(value, 1), value) for value in scores)])
    return Table(["θ", *population.tick_labels], rows, _("Along the scale"))


def _score_heading(scale: ScaleAnalysis) -> str:
    return _("Expected score, of {maximum}", maximum=f"{scale.maximum_score:,}")


def _at_cut_scores(scale: ScaleAnalysis) -> Table:
    """Return the table of the cut scores. If people took forms, the chapter on those has each one's totals."""
    units, rates = Units(scale.scale), scale.pass_rates
    rows = []
    for name in scale.cuts:
        point, share = scale.at_cut(name), scale.share_above(name)
        cells: dict[str, str | Number] = {_("Cut score"): name}
        if rates:
            reached = rates.reached(name)
            cells[_("Observed at or above")] = f"{reached.passed:,}\xa0({share_of(reached.passed, reached.n)})"
        cells[units.name] = units.place(point.theta)
        error = _("Standard error on the forms") if scale.tests_taken else _("Standard error")
        cells[error] = units.error(point.standard_error)
        if not scale.tests_taken:
            cells[_score_heading(scale)] = Number(decimal(point.expected_score, 1), point.expected_score)
        cells[_("Predicted share with true θ at or above")] = Number(percent(share), share)
        rows.append(cells)
    return Table(list(rows[0]), [list(cells.values()) for cells in rows], _("At the cut scores"))


def _by_topic(scale: ScaleAnalysis) -> Table:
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
    return None if z is None else Number(population.show(population.at(z)), population.at(z))


def _statistics(scale: ScaleAnalysis, analysis: Analysis) -> Table | None:
    if scale.evidence is None:
        return None
    shown = [each for each in analysis.registry.scale_statistics.values() if "card" in each.places]
    rows = [[each.heading, each.printed(scale.evidence[each.name])] for each in shown]
    return Table([_("Statistic"), _("Value")], rows, _("From the responses")) if rows else None
