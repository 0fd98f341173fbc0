"""The chapter that turns totals into scores, and says how well each cut score classifies."""

from collections.abc import Iterator

from icc_report import Analysis, Block, Chapter, Heading, Number, Paragraph, ScaleAnalysis, Table
from icc_report.toolkit import ScoreRow, _, brief, decimal, rounded, scale_title, some_of


def chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = []
    for scale in analysis.scales:
        if scale.score_table and scale.needs_conversion:
            with analysis.speaking(scale.scale):
                if len(analysis.scales) > 1:
                    blocks.append(Heading(scale_title(scale)))
                blocks += conversion(scale)
    if blocks:
        intro = _(
            "For someone who was given every item, each total gives a θ, with its standard error. The percentile is "
            "the share of the population with a lower total, and half of those with the same."
        )
        blocks.insert(0, Paragraph(intro, "intro"))
    return Chapter("scores", _("From totals to scores"), blocks)


def opening(analysis: Analysis) -> str:
    """With several scales or cut scores, the chapter says it better."""
    scale = analysis.scales[0]
    if len(analysis.scales) > 1 or len(scale.cuts) != 1:
        return ""
    (name,) = scale.cuts
    indices = scale.classification(name)
    if indices is None:
        return ""
    accuracy = int(rounded(100 * indices[0], 0))
    totals = {each.test.passing[name].total for each in scale.tests_taken} or {scale.passing[name].total}
    if len(totals) > 1:
        return _(
            "The total that reaches “{name}” depends on the form, and puts about {accuracy} people in 100 on their "
            "true side of it.",
            name=name,
            accuracy=accuracy,
        )
    return _(
        "A total of {total} reaches “{name}”, and puts about {accuracy} people in 100 on their true side of it.",
        name=name,
        total=brief(totals.pop()),
        accuracy=accuracy,
    )


def conversion(scale: ScaleAnalysis, form: str = "") -> Iterator[Block]:
    """The table of a scale or a form, with what must be known to use it."""
    yield from cut_sentences(scale)
    slopes = {result.item.id: result.traits.discrimination for result in scale.counted}
    if opposed := [name for name, slope in slopes.items() if slope and slope.value < 0]:
        text = _(
            "A higher score on {items} goes with a lower θ, so a higher total need not be better. Put that right "
            "before you use this table.",
            items=some_of(opposed),
        )
        yield Paragraph(text, "alert")
    yield _table(scale, form)
    cuts = scale.scale.cut_scores
    if any(
        (row.total >= passing.total) != (row.theta >= cuts[name])
        for name, passing in scale.passing.items()
        for row in scale.score_table
    ):
        text = _(
            "A level’s total is the one expected of someone exactly at the cut score. The table’s θ is drawn towards "
            "the mean, so a row near a cut score can lie on its other side."
        )
        yield Paragraph(text, "note")


def cut_sentences(scale: ScaleAnalysis) -> Iterator[Paragraph]:
    """Yield a sentence on each cut score's total, and on how well that classifies people."""
    reported = scale.scale.reported
    for name, passing in scale.passing.items():
        theta = scale.scale.cut_scores[name]
        place = f"θ = {scale.scale.population.show(theta)}"
        text = _(
            "The cut score “{name}” ({place}) takes a total of {total}. Of 100 people, about {accuracy} end up on "
            "their true side of it, and {consistency} would get the same result from a second set of like items.",
            name=name,
            total=brief(passing.total),
            place=f"{_reported_name(scale)} {_reported(reported.of(theta), scale)}" if reported else place,
            accuracy=int(rounded(100 * passing.accuracy, 0)),
            consistency=int(rounded(100 * passing.consistency, 0)),
        )
        yield Paragraph(text)


def _table(scale: ScaleAnalysis, form: str) -> Table:
    """Its header names the form, as it may run over pages."""
    has_reported = scale.scale.reported is not None
    total = f"{_('Total')} ({form})" if form else _("Total")
    head = [total, "θ", _("Standard error"), *([_reported_name(scale)] if has_reported else []), _("Percentile")]
    rows: list[list[Number | str]] = [_row(row, scale) for row in scale.score_table]
    if scale.passing:
        head.append(_("Reaches"))
        rows = [[*cells, _level(row, scale)] for cells, row in zip(rows, scale.score_table, strict=True)]
    return Table(head, rows, text_columns=0, halves=True)


def _level(row: ScoreRow, scale: ScaleAnalysis) -> str:
    reached = {name for name, passing in scale.passing.items() if row.total >= passing.total}
    return next((name for name in reversed(scale.scale.rising_cuts) if name in reached), "")


def _row(row: ScoreRow, scale: ScaleAnalysis) -> list[Number | str]:
    show = scale.scale.population.show
    reported = [] if row.reported is None else [Number(_reported(row.reported, scale), row.reported)]
    rank = "<1" if row.percentile < 1 else ">99" if row.percentile > 99 else decimal(row.percentile, 0)
    return [
        Number(brief(rounded(row.total)), row.total),
        Number(show(row.theta), row.theta),
        Number(show(row.se), row.se),
        *reported,
        Number(rank, row.percentile),
    ]


def _reported_name(scale: ScaleAnalysis) -> str:
    return (scale.scale.reported and scale.scale.reported.name) or _("Score")


def _reported(value: float, scale: ScaleAnalysis) -> str:
    assert scale.scale.reported
    return decimal(value, scale.scale.reported.decimals(scale.scale.population))
